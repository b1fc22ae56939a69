package planner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/launcher"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

const (
	whyInstall   = "says which x7.yaml was applied"
	whyProjects  = "the repositories that are counted"
	whyHookState = "the settings that hooks read"
)

// planStateFile makes one of x7's own JSON files say doc.
func planStateFile[T state.Document](d *draft, file state.File[T], doc T, why string) error {
	steps, err := file.StepsToWrite(doc, why)
	d.add(steps...)
	return err
}

func ignoreFilePath(base *state.Base) string {
	return filepath.Join(base.StateDir, ".gitignore")
}

func planIgnoreFile(d *draft) {
	if path := ignoreFilePath(d.base); !disk.Exists(path) {
		d.add(journal.Rewrite(path, entry.Entry{}, []byte("*\n"), "keeps the state folder out of git"))
	}
}

// planRuntimeFiles makes the files that the runtime reads match the configuration. It writes
// install.json last, because hooks take the folder for a base as soon as that file is there.
func planRuntimeFiles(d *draft, found state.RuntimeFiles) error {
	config := d.request.Config
	if err := planProjects(d, found); err != nil {
		return err
	}
	if err := planHookState(d, found.HookState, hookStateDoc(config)); err != nil {
		return err
	}
	upToDate := found.Install.Valid && found.Install.Doc.Config == config.File && found.Install.Doc.Origin == d.base.Origin
	if upToDate && !d.request.Reinstall {
		return nil
	}
	return planStateFile(d, found.Install, installDoc(d.request), whyInstall)
}

// planProjects makes projects.json list the configuration's repositories, and no others.
func planProjects(d *draft, found state.RuntimeFiles) error {
	wanted := projectsDoc(d.base, nil, d.request.Config.Repos)
	return planStateFile(d, found.Projects, inOrderFound(wanted, found.Projects.Doc), whyProjects)
}

// planAddedProjects adds the configuration's repositories to the projects that are kept.
// It writes the runtime's other files only where the base lacks them.
func planAddedProjects(d *draft, found state.RuntimeFiles, kept []schemas.Project) error {
	config := d.request.Config
	if err := planStateFile(d, found.Projects, projectsDoc(d.base, kept, config.Repos), whyProjects); err != nil {
		return err
	}
	if !found.HookState.Valid {
		if err := planStateFile(d, found.HookState, hookStateDoc(config), whyHookState); err != nil {
			return err
		}
	}
	if found.Install.Exists() {
		return nil
	}
	return planStateFile(d, found.Install, installDoc(d.request), whyInstall)
}

// planEnabled sets whether commits get a trailer, and keeps the other settings as they were last applied.
func planEnabled(d *draft, found state.File[schemas.HookState]) error {
	doc := hookStateDoc(d.request.Config)
	if found.Valid {
		doc = found.Doc
		doc.GitHooksEnabled = d.request.Config.Enabled
		doc.Explicit = slices.DeleteFunc(slices.Clone(doc.Explicit), func(key string) bool { return key == "enabled" })
		if doc.GitHooksEnabled {
			doc.Explicit = slices.Sorted(slices.Values(append(doc.Explicit, "enabled")))
		}
	}
	return planHookState(d, found, doc)
}

// planHookState makes hook-state.json say doc. Setting a key to its default only overrides other bases,
// so where there are none, that alone is no change.
func planHookState(d *draft, found state.File[schemas.HookState], doc schemas.HookState) error {
	hasOtherBases := slices.ContainsFunc(d.base.List.Doc.Bases, func(dir string) bool { return dir != d.base.Dir })
	isAlone := !hasOtherBases && !disk.Exists(schemas.SystemConfig(d.request.Machine))
	withKeysFound := doc
	withKeysFound.Explicit = found.Doc.Explicit
	if found.Valid && isAlone && cmp.Equal(found.Doc, withKeysFound) {
		return nil
	}
	return planStateFile(d, found, doc, whyHookState)
}

func removeRuntimeFiles(d *draft, found state.RuntimeFiles) {
	d.add(found.HookState.StepsToRemove(whyHookState)...)
	d.add(found.Projects.StepsToRemove(whyProjects)...)
	d.add(found.Install.StepsToRemove(whyInstall)...)
}

// projectsDoc lists those of the kept projects that are not among the repositories, and then the repositories.
func projectsDoc(base *state.Base, kept []schemas.Project, repos []schemas.Repository) schemas.Projects {
	projects := []schemas.Project{}
	for _, project := range kept {
		declared := slices.ContainsFunc(repos, func(repo schemas.Repository) bool { return repo.CommonDir == project.GitDir })
		if !declared {
			projects = append(projects, project)
		}
	}
	for _, repo := range repos {
		projects = append(projects, schemas.Project{Path: repo.Root, GitDir: repo.CommonDir})
	}
	return schemas.Projects{FormatVersion: schemas.FormatVersion, Origin: base.Origin, Projects: projects}
}

// inOrderFound keeps the order of a file that lists the wanted projects already, since a join adds to its end.
func inOrderFound(wanted, found schemas.Projects) schemas.Projects {
	byGitDir := func(a, b schemas.Project) int { return strings.Compare(a.GitDir, b.GitDir) }
	sorted := func(doc schemas.Projects) []schemas.Project {
		return slices.SortedFunc(slices.Values(doc.Projects), byGitDir)
	}
	if len(wanted.Projects) > 0 && slices.Equal(sorted(wanted), sorted(found)) {
		wanted.Projects = found.Projects
	}
	return wanted
}

func hookStateDoc(config *desired.State) schemas.HookState {
	return schemas.HookState{
		FormatVersion:   schemas.FormatVersion,
		GitHooksEnabled: config.Enabled,
		Notes:           config.Notes,
		Ignore:          append([]string{}, config.Ignore...), // An empty list is written as [], not null.
		PushNotes:       config.PushNotes,
		Disclose:        config.Disclose,
		Explicit:        config.Explicit,
	}
}

func installDoc(request Request) schemas.Install {
	doc := schemas.Install{
		FormatVersion: schemas.FormatVersion,
		Config:        request.Config.File,
		Origin:        schemas.OriginOf(request.Machine, request.Config.Base),
		InstalledAt:   time.Now().UTC().Format("2006-01-02T15:04:05.000Z07:00"),
	}
	if binary := launcher.Binary(request.Machine, request.Executable); binary != "" {
		doc.ModuleRoot = filepath.Dir(binary)
	}
	return doc
}

// filesWithoutSteps lists what else lies in the state folders. A purge deletes those files outside
// the journal, since the journal is in one of them.
func filesWithoutSteps(stateDirs []string, steps []journal.Step) ([]string, error) {
	withSteps := journal.Paths(steps)
	var paths []string
	for _, dir := range stateDirs {
		files, err := os.ReadDir(dir)
		if err != nil && !disk.Missing(err) {
			return nil, err
		}
		for _, file := range files {
			path := filepath.Join(dir, file.Name())
			if !slices.Contains(withSteps, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}
