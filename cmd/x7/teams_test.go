package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestTeams plays a team whose forge is a bare repository.
func TestTeams(t *testing.T) { runTeamScripts(t, "teams") }

// TestTeamsUnderEachGit holds the stories that depend on how git fetches and pushes.
func TestTeamsUnderEachGit(t *testing.T) { runTeamScripts(t, "teams/git") }

func runTeamScripts(t *testing.T, dir string) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not installed")
	}
	runScripts(t, dir, map[string]func(*testscript.TestScript, bool, []string){
		"sh":   func(ts *testscript.TestScript, _ bool, args []string) { forgeShell(ts, strings.Join(args, "\n")) },
		"team": startTeam, "on": switchMachine, "agent": agentRuns, "json": jsonHolds, "authors": authorsAre,
	})
}

// forgeShell is reportShell with more functions:
//
//   - `edit SCRIPT FILE` runs sed on a file.
//   - `open N` pushes HEAD as pull request N, and syncs the notes.
//   - `forge CODE` runs code in a clone with no hooks, and pushes its main.
//   - `squash N MESSAGE` has the forge squash a request.
func forgeShell(ts *testscript.TestScript, code string) {
	reportShell(ts, `
		edit() { sed "$1" "$2" >"$WORK/edited"; cat "$WORK/edited" >"$2"; }
		open() { git push -qf origin "HEAD:${REQUESTS:-refs/pull}/$1/head"; x7 notes sync >/dev/null; }
		forge() (
			cd "$WORK/merger"; export GIT_COMMITTER_NAME=Forge
			git fetch -q origin "+${REQUESTS:-refs/pull}/*:refs/pull/*" +main:refs/latest; git reset -q --hard refs/latest
			eval "$1" >/dev/null; git push -q origin main
		)
		squash() { forge "git merge -q --squash pull/$1/head 2>/dev/null; commit '$2'"; }
	`+code)
}

// startTeam is countedProject, with the bare repository $WORK/forge as origin.
func startTeam(ts *testscript.TestScript, negated bool, config []string) {
	countedProject(ts, negated, config)
	reportShell(ts, `git branch -M main; git clone -q --bare . ../forge; git clone -q ../forge ../merger
		git remote add origin "file://$WORK/forge"; git fetch -q origin`)
}

// switchMachine goes to a machine: on NAME [OPTION...]. The first is called repo. Any other has a home in
// which x7 was never applied, and a clone that is made with the options on the first visit.
func switchMachine(ts *testscript.TestScript, _ bool, args []string) {
	work, name := ts.Getenv("WORK"), args[0]
	home := work + "/home"
	if name != "repo" {
		home += "-" + name
		reportShell(ts, `cd "$WORK"; [ ! -d `+name+` ] || exit 0; mkdir home-`+name+`; cp home/.gitconfig home-`+name+`
			git clone -q `+strings.Join(args[1:], " ")+` "file://$WORK/forge" `+name)
	}
	ts.Setenv("HOME", home)
	ts.Check(ts.Chdir(work + "/" + name))
}

// authorsAre checks a file's blame: authors FILE LETTERS. An agent's line is A, and any other a dot.
func authorsAre(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("x7", "blame", "--json", args[0]))
	spelled := strings.NewReplacer("A", "true,", ".", "false,").Replace(args[1])
	jsonHolds(ts, false, []string{"lines.#.ai", "[" + strings.TrimSuffix(spelled, ",") + "]"})
}
