package githook

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
)

// A scriptWriter puts parts into hook scripts, as blocks.
type scriptWriter struct {
	request Request
	hooks   *repoHooks
	files   *draft
	mover   *hookMover
	removed removedBlocks
	result  *Result
}

// addBlock puts a part at the start of the script at path, making the script if need be.
// It reports whether the script now has a block.
func (w *scriptWriter) addBlock(f folder, path string, wanted *part) bool {
	if f.husky && !huskyRuns(wanted.hook) {
		w.files.fail(fmt.Errorf("%s: husky does not run %s hooks: %s", f.dir, wanted.hook, upgradeGit))
		return false
	}
	part, replaced := wanted, []string(nil)
	switch {
	case w.hooks.takesBlock(f, path):
		part, replaced = w.withoutCommandsAlreadyIn(wanted, w.files.text(path))
	case f.reach == private:
		w.mover.moveAway(path, w.removed.blocks[path] != nil)
	default:
		w.files.fail(fmt.Errorf("%s is not an executable shell script, and x7 moves no file of the working tree: %s; "+
			"or rename the hook, and call it from a shell script of this name", path, upgradeGit))
		return false
	}
	base := w.request.State.Base
	if f.reach == inTree {
		base = ""
		w.rejectLocalPaths(path, part)
	}
	script := switchOff(w.files.text(path), replaced)
	body := part.shellForScript(w.request.State.Binary, base, f.husky || afterHuskyCommand(script) > 0)
	if body == "" && script == w.files.text(path) {
		return false
	}
	if w.mover.isLinkedTo(path) {
		body = "case ${0##*/} in " + part.hook + "*)\n" + body + ";; esac\n"
	}
	w.writeScript(f, path, script, body, part.why())
	w.result.Record.addFolder(w.request.Repo, f)
	if f.reach == inTree {
		w.noteBlockInTree(path, part)
	}
	return true
}

// writeScript writes script to path, with a block that holds body.
func (w *scriptWriter) writeScript(f folder, path, script, body, why string) {
	b := block{body: body}
	isNew := w.files.get(path).Kind == entry.Absent
	if isNew {
		script = shebang
	}
	if isNew || w.removed.blocks[path].createdFile() {
		b.insertion = createdFile
	}
	w.files.write(path, insertBlock(script, b), 0o755, why)
	written := &w.files.at(path).After
	if isNew && !w.hooks.isRunnable(*written) && !f.husky {
		written.Mode = 0o755
	}
}

// takeOverCommands prepares a script for a part that runs from somewhere else. It switches off the
// lines that the part replaces, and returns the part without the commands that the script still runs.
func (w *scriptWriter) takeOverCommands(f folder, path string, wanted *part) *part {
	if !w.hooks.takesBlock(f, path) || w.files.get(path).Kind != entry.File {
		return wanted
	}
	rest, replaced := w.withoutCommandsAlreadyIn(wanted, w.files.text(path))
	w.files.write(path, switchOff(w.files.text(path), replaced), 0, "switch off the lines that x7.yaml replaces")
	if strings.Contains(w.files.text(path), switchedOffPrefix) {
		w.result.Record.addFolder(w.request.Repo, f)
	}
	return rest
}

// withoutCommandsAlreadyIn returns a part without the declared hooks that a script runs already, which
// it notes in the record. It also returns the commands that the part takes over from the script.
func (w *scriptWriter) withoutCommandsAlreadyIn(wanted *part, script string) (rest *part, replaced []string) {
	rest = &part{
		hook: wanted.hook, counts: wanted.counts,
		replacesPostCommit: wanted.replacesPostCommit, replacesPrePush: wanted.replacesPrePush,
	}
	for _, d := range wanted.declared {
		key := wanted.hook + " " + d.Name
		found := w.request.Record.Found[key]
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
			w.result.Record.addFound(key, found)
		}
	}
	return rest, replaced
}

// rejectLocalPaths keeps the paths of this machine out of a file that others may get.
func (w *scriptWriter) rejectLocalPaths(path string, part *part) {
	state := w.request.State
	usesX7 := part.counts || part.replacesPostCommit || part.replacesPrePush
	for _, d := range part.declared {
		usesX7 = usesX7 || d.Script != ""
		for _, dir := range []string{w.request.Machine.Home, state.Base, w.request.Repo.Root} {
			if dir != filepath.Dir(dir) && namesFolder(d.command, filepath.ToSlash(dir)) {
				w.files.fail(fmt.Errorf("%s is meant to be committed, and hook %s names %s, a path of this machine: "+
					"start the path at the repository's root, or at $HOME", path, d.Name, dir))
			}
		}
	}
	if usesX7 && command.IsLocalPath(state.Binary) {
		w.files.fail(fmt.Errorf("%s is meant to be committed, and `binary: %s` is a path of this machine: "+
			"leave `binary` out, or give a name on PATH or a path under ~", path, state.Binary))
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
		startsWord := at == 0 || strings.IndexByte(breaks, text[at-1]) >= 0
		endsName := end == len(text) || strings.IndexByte(breaks+"/", text[end]) >= 0
		if startsWord && endsName {
			return true
		}
	}
}

// noteBlockInTree records who added a block to the working tree, and asks the user to commit a changed one.
func (w *scriptWriter) noteBlockInTree(path string, part *part) {
	if !w.removed.fromTeam[path] {
		w.result.Record.Added = append(w.result.Record.Added, fromRoot(w.request.Repo, path))
	}
	if !w.files.changed(path) {
		return
	}
	// With core.autocrlf, git checks the block out with CRLF, which the shell of Git for Windows takes.
	system, change := w.request.Machine.OS, w.files.at(path)
	if system == "windows" && withLF(string(change.Before.Data)) == withLF(string(change.After.Data)) {
		change.After = change.Before
		return
	}
	w.result.warn("%s is in the working tree: commit x7's part, so that other branches and worktrees have it", filepath.Dir(path))
	for _, d := range part.declared {
		if d.isForOneOS {
			w.result.warn("%s is meant to be committed, and gets hook %s's command for %s alone", path, d.Name, system)
		}
	}
}
