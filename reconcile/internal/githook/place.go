package githook

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

const upgradeGit = "upgrade to git 2.54 or later, where x7 needs no hook file"

// placeAll puts each wanted part in its place. coming is the folder of a husky yet to be installed.
func (p *planner) placeAll(coming string) {
	var next *folder
	if coming != "" && !p.active.husky {
		if f := folderAt(p.Repo, coming); f.reach == inTree && f.dir != p.active.dir {
			f.husky = true
			next = &f
		}
	}
	parts := p.wantedParts()
	p.avoidLFS(parts)
	for _, hook := range slices.Sorted(maps.Keys(parts)) {
		if p.err == nil {
			p.place(parts[hook], next)
		}
	}
	if p.active.reach == private {
		p.mirror(p.active.dir)
	}
}

// avoidLFS lets reference-transaction stand in for a post-commit hook that has to be left to git-lfs.
func (p *planner) avoidLFS(parts map[string]*part) {
	const standIn = "reference-transaction"
	after := parts["post-commit"]
	if after == nil || !after.counts || p.active.reach == shared ||
		p.toolAt(p.active, after.hook) != gitLFS || p.version().HasConfigHooks() {
		return
	}
	if after.counts = false; len(after.declared) == 0 {
		delete(parts, after.hook)
	}
	if parts[standIn] == nil {
		parts[standIn] = &part{hook: standIn}
	}
	parts[standIn].standsIn = true
}

func (p *planner) version() git.Version {
	version, err := git.InstalledVersion(p.Machine)
	if err != nil {
		p.fail(err)
	}
	return version
}

// toolAt returns the tool that writes a hook, or "".
func (p *planner) toolAt(f folder, hook string) string {
	if f.husky {
		return ""
	}
	if tool := writer(p.text(filepath.Join(f.dir, hook))); tool != "" {
		return tool
	}
	return p.expectedWriter(f, hook)
}

// userScript returns the path of the user's own script for a hook.
func (p *planner) userScript(f folder, hook string) string {
	path := filepath.Join(f.dir, hook)
	if !f.husky && writer(p.text(path)) == preCommit {
		return path + ".legacy"
	}
	return path
}

// takesBlock reports whether a block at path would run, and leave the rest as it was.
func (p *planner) takesBlock(f folder, path string) bool {
	e := p.get(path)
	if f.husky && e.Kind == entry.File {
		return !strings.Contains(string(e.Data), "\x00")
	}
	return e.Kind == entry.Absent || e.Kind == entry.File && p.runnable(e) && isShell(string(e.Data)) && !rereadsItself(string(e.Data))
}

// hasRoom reports whether a block can go into a hook with nothing moved, and will outlast its tool.
func (p *planner) hasRoom(f folder, hook string) bool {
	tool := p.toolAt(f, hook)
	return (tool == "" || tool == preCommit) && p.takesBlock(f, p.userScript(f, hook))
}

func (p *planner) place(part *part, next *folder) {
	f := p.active
	if f.reach == shared {
		p.placeBesideShared(part)
		return
	}
	path, tool := p.userScript(f, part.hook), p.toolAt(f, part.hook)
	// The pre-commit framework takes along a block that was there before it.
	ordinary := f.reach == private && next == nil && p.hasRoom(f, part.hook) && (tool == "" || p.taken[path] != nil) &&
		!p.usesLefthook()
	if !ordinary && p.version().HasConfigHooks() && !p.staysInFile(f, part, next) {
		// A script that only this clone has can give up the lines that the part takes over.
		if p.takesBlock(f, path) && p.get(path).Kind == entry.File {
			var replaced []string
			part, replaced = p.against(part, p.text(path))
			p.write(path, mask(p.text(path), replaced), 0, "switch off the lines that x7.yaml replaces")
			if strings.Contains(p.text(path), maskPrefix) {
				p.remember(f)
			}
		}
		p.configs = append(p.configs, part)
		return
	}
	if next != nil && (!part.idle() || p.hasRoom(*next, part.hook)) {
		p.putInScript(*next, filepath.Join(next.dir, part.hook), part)
	}
	switch {
	case part.idle() && !p.hasRoom(f, part.hook):
	case tool == gitLFS:
		p.fail(fmt.Errorf("%s belongs to git-lfs, whose install fails once that hook is edited: %s; "+
			"or take the hook over by writing it with a line of your own, such as a comment, after git-lfs's", path, upgradeGit))
	case tool == lefthook:
		p.jobs = append(p.jobs, part)
		if writer(p.text(path)) != lefthook { // until `lefthook install`
			p.putInScript(f, path, part)
		}
	default:
		p.putInScript(f, path, part)
		if tool != "" && tool != preCommit && p.changed(path) {
			p.warn("%s overwrites %s when it installs its hook: run `x7 apply` after that, or %s", tool, path, upgradeGit)
		}
	}
}

// staysInFile reports whether a part belongs in the working tree although git has hooks in its
// configuration: teammates may rely on the block that is there, or would lose a line that it replaces.
func (p *planner) staysInFile(f folder, part *part, next *folder) bool {
	if next != nil {
		f = *next
	}
	path := p.userScript(f, part.hook)
	if f.reach != inTree || !p.takesBlock(f, path) {
		return false
	}
	_, replaced := p.against(part, p.text(path))
	return p.taken[path] != nil || mask(p.text(path), replaced) != p.text(path)
}

func (p *planner) placeBesideShared(part *part) {
	if p.version().HasConfigHooks() {
		part, _ = p.against(part, peek(filepath.Join(p.dir, part.hook)))
		p.configs = append(p.configs, part)
		return
	}
	cause := fmt.Sprintf("%s is a link to %s, outside the repository", defaultDir(p.Repo), p.dir)
	way := "replace the link with a folder of links to the shared hooks"
	if p.hooksPath != nil {
		cause = fmt.Sprintf("the %s setting core.hooksPath=%q takes git's hooks from a folder that is not this repository's own",
			p.hooksPath.Scope, p.hooksPath.Value)
		way = fmt.Sprintf("run `git config core.hooksPath %s` in the repository, and link the shared hooks that it needs into that folder",
			command.Quote(schemas.POSIX, filepath.ToSlash(defaultDir(p.Repo))))
	}
	p.fail(fmt.Errorf("%s: %s. x7 never writes there, and git %s has no other place for a hook: %s; or %s; or leave the repository out of `repos`",
		p.Repo.Root, cause, p.version(), upgradeGit, way))
}

// against returns a part without the declared hooks that a script runs already, and the commands
// that the part takes over from the script.
func (p *planner) against(whole *part, script string) (rest *part, replaced []string) {
	rest = &part{hook: whole.hook, counts: whole.counts, standsIn: whole.standsIn}
	for _, d := range whole.declared {
		key := whole.hook + " " + d.Name
		found := p.Record.Found[key]
		if hasCommand(script, d.command) {
			found = d.command
		} else {
			rest.declared = append(rest.declared, d)
		}
		for _, older := range append([]string{found}, d.Replaces...) {
			if strings.TrimSpace(older) != "" && older != d.command {
				replaced = append(replaced, older)
			}
		}
		if found != "" {
			if p.result.Record.Found == nil {
				p.result.Record.Found = map[string]string{}
			}
			p.result.Record.Found[key] = found
		}
	}
	return rest, replaced
}

func (p *planner) remember(f folder) {
	if dir := p.relative(f.dir); f.dir != defaultDir(p.Repo) && !slices.Contains(p.result.Record.Folders, dir) {
		p.result.Record.Folders = append(p.result.Record.Folders, dir)
	}
}
