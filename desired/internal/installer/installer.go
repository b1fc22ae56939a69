// Package installer turns the arguments of install and addDir into drafted edits of x7.yaml. It writes nothing.
package installer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/bases"
	"github.com/x7-code-line/x7/desired/internal/edits"
	"github.com/x7-code-line/x7/desired/internal/git"
	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/legacy"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/repos"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/schemas"
)

// Header starts an x7.yaml that install writes.
const Header = `# x7 counts the lines that coding agents write in these repositories.
# After an edit, "x7 plan" shows what would change and "x7 apply" changes it.
`

// Installer is one run of install or addDir.
type Installer struct {
	Source  source.Source
	Request legacy.Request
	Edits   *edits.Pending

	machine  schemas.Machine
	isAddDir bool
}

// New reads what the user asks for and finds the file to edit, which it starts if there is none.
func New(m schemas.Machine, fileFlag string, flags legacy.Flags, isAddDir bool) (*Installer, error) {
	request, err := legacy.ReadRequest(m, flags)
	if err != nil {
		return nil, err
	}
	find := source.FindForInstall
	if isAddDir {
		find = source.FindForAddDir
	}
	src, err := find(m, fileFlag)
	if err != nil {
		return nil, err
	}
	pending := edits.New(m, src)
	pending.Warn(request.Warnings...)
	if _, err := pending.Draft(src.File, Header); err != nil {
		return nil, err
	}
	return &Installer{Source: src, Request: request, Edits: pending, machine: m, isAddDir: isAddDir}, nil
}

// EditRepositories drafts the changes to `gitDirs` and `repos` in the configuration that resolver reads.
// It returns the folders of the repositories that the user has chosen, now or in an earlier run.
func (in *Installer) EditRepositories(resolver repos.Resolver, base string) (chosenFolders []string, err error) {
	merged := resolver.Merged
	dirs := in.Request.Dirs
	if in.isAddDir {
		earlier, err := in.projectsToCarryOver(merged, base)
		if err != nil {
			return nil, err
		}
		dirs = slices.Concat(earlier, dirs)
	}

	// The entries of `repos` are resolved below with the git folders that will be in force.
	merged.Config.GitDirs, err = in.editGitDirs(merged)
	if err != nil {
		return nil, err
	}
	if err := in.Request.CheckProjects(in.machine, merged.Config.GitDirs); err != nil {
		return nil, err
	}
	chosenFolders, err = in.editRepos(resolver, dirs)
	if err != nil {
		return nil, err
	}
	if bases.IsTrusted(in.machine, base) {
		for _, project := range bases.Projects(in.machine, base) {
			chosenFolders = append(chosenFolders, project.Path, project.GitDir)
		}
	}
	return chosenFolders, nil
}

// projectsToCarryOver returns the folders that a base counts although `repos` may not list them, so
// that addDir does not drop them.
func (in *Installer) projectsToCarryOver(merged *layers.Merged, base string) ([]string, error) {
	isLegacy := legacy.IsInstalled(base)
	if !isLegacy && !bases.IsInstalled(in.machine, base) {
		return nil, notInstalledError(in.machine, base)
	}
	dirs, warnings := legacy.CountedProjects(in.machine, base, merged)
	in.Edits.Warn(warnings...)
	// The repository around the base is counted by default, and writing a list ends that default.
	if repo, inRepo := schemas.FindRepository(base); inRepo && !isLegacy && !merged.IsSet("repos") {
		dirs = append([]string{repo.Root}, dirs...)
	}
	return dirs, nil
}

func notInstalledError(m schemas.Machine, base string) error {
	hint := ""
	if listed := schemas.ListedBases(m); len(listed) > 0 {
		hint = ", or run addDir where it is installed: " + strings.Join(listed, ", ")
	}
	return fmt.Errorf("x7 is not installed in %s: run `x7 init --user && x7 apply` or `x7 install PATH...` first%s", base, hint)
}

// fileToSet returns the file in which a new value of a key takes effect. That is never an extended file,
// which others may rely on, nor one that the user cannot write.
func (in *Installer) fileToSet(merged *layers.Merged, key layers.Key) string {
	if in.Source.UserDir != "" {
		return in.Source.LocalFile()
	}
	if file := merged.FileThatSets(key); file != nil {
		return file.Top().Path
	}
	return in.Source.File
}

// editGitDirs makes `gitDirs` hold the requested git folders, and returns those that will be in force.
func (in *Installer) editGitDirs(merged *layers.Merged) ([]string, error) {
	current, requested := merged.Config.GitDirs, in.Request.GitDirs
	if !merged.IsSet("gitDirs") {
		current = repos.GitDirsOrDefault(nil)
	}
	keep := func(dir string) bool { return in.isAddDir || len(requested) == 0 || slices.Contains(requested, dir) }
	kept := slices.DeleteFunc(slices.Clone(current), func(dir string) bool { return !keep(dir) })
	added := slices.DeleteFunc(slices.Clone(requested), func(dir string) bool { return slices.Contains(current, dir) })
	edited := slices.Concat(kept, added)
	if slices.Equal(edited, current) {
		return repos.GitDirsOrDefault(current), nil
	}
	draft, err := in.Edits.Draft(in.fileToSet(merged, "gitDirs"), edits.LocalHeader)
	if err != nil {
		return nil, err
	}
	return edited, draft.EditList("gitDirs", current, keep, added)
}

// editRepos makes `repos` cover the project folders in dirs. Install also drops every other entry.
// It returns the folders of those projects' repositories.
func (in *Installer) editRepos(resolver repos.Resolver, dirs []string) (folders []string, err error) {
	merged := resolver.Merged
	isRequested := map[string]bool{}
	for _, dir := range dirs {
		isRequested[schemas.RealPath(dir)] = true
	}
	keep := func(entry string) bool {
		return in.isAddDir || isRequested[schemas.RealPath(paths.Absolute(in.machine, in.Source.Dir, entry))]
	}

	// isCovered holds the repositories that already have an entry, by their shared git folder.
	isCovered := map[string]bool{}
	current := merged.Config.Repos
	for i, entry := range current {
		if keep(entry) {
			for _, repo := range resolver.Entry(i) {
				isCovered[repo.CommonDir] = true
			}
		}
	}
	var added []string
	for _, dir := range dirs {
		found, _ := repos.InProject(in.machine, dir, merged.Config.GitDirs) // The requested folders have been checked.
		if slices.ContainsFunc(found, func(repo schemas.Repository) bool { return !isCovered[repo.CommonDir] }) {
			added = append(added, paths.Shorten(in.machine, in.Source.Dir, dir))
		}
		for _, repo := range found {
			isCovered[repo.CommonDir] = true
		}
		folders = append(folders, repos.Folders(found...)...)
	}

	file := in.fileToSet(merged, "repos")
	if slices.ContainsFunc(added, paths.DependsOnMachine) && in.isSharedThroughGit(file) {
		in.Edits.Warn(fmt.Sprintf("git tracks %s, so this machine's paths go into %s", file, schemas.LocalConfigFile))
		file = in.Source.LocalFile()
	}
	draft, err := in.Edits.Draft(file, edits.LocalHeader)
	if err != nil {
		return nil, err
	}
	return folders, draft.EditList("repos", current, keep, added)
}

// isSharedThroughGit reports whether a file is a project's x7.yaml that other people get with a clone.
func (in *Installer) isSharedThroughGit(file string) bool {
	return file == in.Source.File && !source.IsPersonalFile(in.machine, file) && git.MayBeTracked(in.machine, file)
}
