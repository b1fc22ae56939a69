package main

import (
	"fmt"
	"path/filepath"
)

// gitSteps lists the likelier steps more than once.
var gitSteps = []func(*day){
	(*day).commit, (*day).commit, commitOneFile, amendCommit, undoCommit, renameFile, stashAndPop, discardChanges, squashCommit,
	squashDivergedBranch, resolveConflict, resolveConflict, workInWorktree,
}

// eitherRuns has the human or the agent run a command. The agent's goes on to a build, so it may write anything.
func (d *day) eitherRuns(command string) {
	if d.oneIn(2) {
		d.log(command)
		inShell(d.workplace, command)
		return
	}
	d.log("the agent runs", command)
	d.during(d.shellCall(command+" && make"), func() { inShell(d.workplace, command, d.shellEnv()...) })
}

// commitWith stages a path, and checks the commit that a command then makes.
func (d *day) commitWith(path, command string) {
	d.steps++
	d.git("add", "-A", path)
	d.eitherRuns(command)
	verifyTrailer(d)
}

const commitCommand = "git commit -q --allow-empty -m change"

func (d *day) commit() { d.commitWith(".", commitCommand) }

func commitOneFile(d *day) { d.commitWith(d.anyFile(), commitCommand+" --no-verify") }

func isAtFirstCommit(d *day) bool { return d.git("rev-list", "--count", "HEAD") == "1" }

func amendCommit(d *day) {
	if !isAtFirstCommit(d) {
		d.commitWith(".", commitCommand+" --amend")
	}
}

func undoCommit(d *day) {
	if !isAtFirstCommit(d) {
		d.eitherRuns("git reset -q HEAD~ " + pick(d, "--soft", "--mixed"))
	}
}

func renameFile(d *day) {
	d.git("add", "-A")
	d.eitherRuns(fmt.Sprintf("git mv %s %s.go", d.anyFile(), d.newName(human)))
}

func stashAndPop(d *day) {
	if d.git("status", "--porcelain") == "" {
		return
	}
	d.git("add", "-A")
	d.eitherRuns("git stash -q")
	d.takeCheckpoint()
	d.eitherRuns("git stash pop -q")
}

func discardChanges(d *day) {
	d.eitherRuns("git checkout -q -- .")
	d.takeCheckpoint()
}

func squashCommit(d *day) {
	d.commit()
	d.eitherRuns("git switch -q --detach HEAD~")
	d.eitherRuns("git merge -q --squash @{-1}")
	d.commit()
	d.git("switch", "-qC", "main")
}

// squashDivergedBranch squashes a new function into a file in which another has been moved meanwhile.
func squashDivergedBranch(d *day) {
	d.commit()
	file := d.anyFile()
	d.git("switch", "-qC", "side")
	e := newEdit(d)
	insertAnywhere(d, &e.open(file).functions, d.newFunction(e.author))
	e.save("add")
	d.commit()
	d.git("switch", "-q", "-")
	e = newEdit(d)
	functions := &e.open(file).functions
	insertAnywhere(d, functions, removeAny(d, functions))
	e.save("move")
	d.commit()
	d.eitherRuns("git merge -q --squash side || git reset -q --hard")
	if merged := d.read(file); parseSource(merged).String() != merged {
		d.git("reset", "-q", "--hard") // Git has interleaved the functions, so the oracle cannot tell whose lines are whose.
	}
	d.commit()
}

// A conflictKind is a way to bring the branch "side" and the current one together.
type conflictKind struct {
	begin, finish string
	// stashes is set if the side's change is in the stash, and not in a commit.
	stashes bool
}

var conflictKinds = []conflictKind{
	{begin: "git merge side", finish: commitCommand},
	{begin: "git merge --squash side", finish: commitCommand},
	{begin: "git cherry-pick side", finish: "git cherry-pick --continue"},
	{begin: "git rebase --merge HEAD side", finish: "git rebase --continue"},
	{begin: "git stash pop", finish: commitCommand, stashes: true},
}

// resolveConflict adds to the end of one file on two branches, and keeps both sides of the conflict.
func resolveConflict(d *day) {
	d.commit()
	kind, file, addsFunctions := pick(d, conflictKinds...), d.anyFile(), d.oneIn(2)
	addToEnd := func() *source {
		e := newEdit(d)
		s := e.open(file)
		s.shortLines = append(s.shortLines, d.newShortLine(e.author))
		if addsFunctions {
			s.functions = append(s.functions, d.newFunction(e.author))
		}
		e.save("add to the end")
		return s
	}
	d.git("switch", "-qC", "side")
	side := addToEnd()
	if kind.stashes {
		d.eitherRuns("git stash -q")
		d.takeCheckpoint() // Unseen, the next function may as well be the stashed one, changed.
	} else {
		d.commit()
	}
	d.git("switch", "-q", "-")
	resolved := addToEnd()
	d.commit()

	d.eitherRuns("! " + kind.begin)
	resolved.shortLines = append(resolved.shortLines, side.shortLines[len(side.shortLines)-1])
	if addsFunctions {
		resolved.functions = append(resolved.functions, side.functions[len(side.functions)-1])
	}
	e := newEdit(d)
	e.sources[file] = resolved
	e.save("keep both sides")
	d.commitWith(".", kind.finish)
	d.git("switch", "-qC", "main")
}

// workInWorktree commits in a new worktree, while another conversation's command runs in the main one.
func workInWorktree(d *day) {
	other := *d.workplace
	other.conversation = "other"
	folder := filepath.Join(pick(d, "..", ".worktrees"), d.newName(human))
	d.write(".git/info/exclude", ".worktrees\n")
	d.log("work in", folder)
	d.git("worktree", "add", "-q", "--detach", folder)
	faultsBefore := d.faults
	other.during(other.shellCall("make test"), func() {
		d.dir = filepath.Join(other.dir, folder)
		for range 3 {
			editAtRandom(d)
		}
		pick(d, stashAndPop, commitOneFile)(d)
		d.commit()
		d.dir = other.dir
	})
	d.log("leave", folder)
	if d.faults > faultsBefore {
		// A payload that cannot be read may have been the end of the other conversation's command.
		noteTouched(d, committedSources(d))
	}
}
