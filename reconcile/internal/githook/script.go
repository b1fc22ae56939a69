package githook

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
)

// putInScript puts a part at the start of the script at path, making the script if need be.
func (p *planner) putInScript(f folder, path string, whole *part) {
	if f.husky && !huskyRuns(whole.hook) {
		p.fail(fmt.Errorf("%s: husky does not run %s hooks: %s", f.dir, whole.hook, upgradeGit))
		return
	}
	part, replaced := whole, []string(nil)
	switch {
	case p.takesBlock(f, path):
		part, replaced = p.against(whole, p.text(path))
	case f.reach == private:
		p.wrap(path)
	default:
		p.fail(fmt.Errorf("%s is not an executable shell script, and x7 moves no file of the working tree: %s; "+
			"or rename the hook, and call it from a shell script of this name", path, upgradeGit))
		return
	}
	base := p.State.Base
	if f.reach == inTree {
		base = ""
		p.checkPortable(path, part)
	}
	b, script := block{body: part.shell(p.State.Binary, base)}, mask(p.text(path), replaced)
	if b.body == "" && script == p.text(path) {
		return
	}
	if p.linkedTo(path) {
		b.body = "case ${0##*/} in " + part.hook + "*)\n" + b.body + ";; esac\n"
	}
	isNew := p.get(path).Kind == entry.Absent
	if isNew {
		script = shebang
	}
	if found := p.taken[path]; isNew || found != nil && found.origin == created {
		b.origin = created
	}
	p.write(path, insertBlock(script, b), 0o755, part.why())
	if after := &p.at(path).After; isNew && !p.runnable(*after) && !f.husky {
		after.Mode = 0o755
	}
	p.placed[path] = true
	p.remember(f)
	if f.reach == inTree {
		p.noteInTree(path, part)
	}
}

func (part *part) why() string {
	var jobs []string
	if part.counts || part.standsIn {
		jobs = append(jobs, "count agents' lines")
	}
	for _, d := range part.declared {
		jobs = append(jobs, "run "+d.Name)
	}
	return "git hook " + part.hook + ": " + strings.Join(jobs, ", ")
}

// checkPortable keeps the paths of this machine out of a file that others may get.
func (p *planner) checkPortable(path string, part *part) {
	usesX7 := part.counts || part.standsIn
	for _, d := range part.declared {
		usesX7 = usesX7 || d.Script != ""
		for _, dir := range []string{p.Machine.Home, p.State.Base, p.Repo.Root} {
			if dir != filepath.Dir(dir) && namesFolder(d.command, filepath.ToSlash(dir)) {
				p.fail(fmt.Errorf("%s is meant to be committed, and hook %s names %s, a path of this machine: "+
					"start the path at the repository's root, or at $HOME", path, d.Name, dir))
			}
		}
	}
	if usesX7 && command.IsLocalPath(p.State.Binary) {
		p.fail(fmt.Errorf("%s is meant to be committed, and `binary: %s` is a path of this machine: "+
			"leave `binary` out, or give a name on PATH or a path under ~", path, p.State.Binary))
	}
}

// namesFolder reports whether a command holds a path that starts with dir.
func namesFolder(text, dir string) bool {
	const breaks = " \t\n\"'=:;&|()<>"
	for at := 0; ; at++ {
		i := strings.Index(text[at:], dir)
		if i < 0 {
			return false
		}
		at += i
		end := at + len(dir)
		if (at == 0 || strings.IndexByte(breaks, text[at-1]) >= 0) && (end == len(text) || strings.IndexByte(breaks+"/", text[end]) >= 0) {
			return true
		}
	}
}

func (p *planner) noteInTree(path string, part *part) {
	if !p.team[path] {
		p.result.Record.Added = append(p.result.Record.Added, p.relative(path))
	}
	if !p.changed(path) {
		return
	}
	// With core.autocrlf, git checks the block out with CRLF, which the shell of Git for Windows takes.
	if change := p.at(path); p.Machine.OS == "windows" && lf(string(change.Before.Data)) == lf(string(change.After.Data)) {
		change.After = change.Before
		return
	}
	p.warn("%s is in the working tree: commit x7's part, so that other branches and worktrees have it", filepath.Dir(path))
	for _, d := range part.declared {
		if d.oneOS {
			p.warn("%s is meant to be committed, and gets hook %s's command for %s alone", path, d.Name, p.Machine.OS)
		}
	}
}
