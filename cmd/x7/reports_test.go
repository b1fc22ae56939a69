package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func TestReportsUnderGit(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not installed")
	}
	verbs := applyVerbs()
	verbs["sh"] = func(ts *testscript.TestScript, _ bool, args []string) { reportShell(ts, args[0]) }
	verbs["counted"], verbs["agent"], verbs["json"] = countedProject, agentRuns, jsonHolds
	// elsewhere DIR goes to a clone in DIR, on a machine that x7 never saw.
	verbs["elsewhere"] = func(ts *testscript.TestScript, _ bool, args []string) {
		reportShell(ts, `mkdir -p "$WORK/other"; cp "$WORK/home/.gitconfig" "$WORK/other"; git clone -q . "$WORK/`+args[0]+`"`)
		ts.Setenv("HOME", ts.Getenv("WORK")+"/other")
		ts.Check(ts.Chdir(ts.Getenv("WORK") + "/" + args[0]))
	}
	runScripts(t, "reports", verbs)
}

// reportShell runs sh code that can use these: `lines TAG N` prints distinct lines, `commit MESSAGE`
// commits everything, and `unhooked MESSAGE` does so as on a machine without x7. A message is printf's %b.
func reportShell(ts *testscript.TestScript, code string) {
	const prelude = `
		lines() { i=1; while [ $i -le $2 ]; do echo "$1_$i = compute(\"the item of $1\", $i)"; i=$((i + 1)); done; }
		commit() { git add -A; git commit -qm "$(printf %b "$1")"; }
		unhooked() { git add -A; git -c core.hooksPath=/dev/null commit -qm "$(printf %b "$1")"; }
	`
	ts.Check(ts.Exec("sh", "-ec", prelude+code))
}

// countedProject goes to a new counted repository with a.txt and b.txt, of ten lines each, committed
// with no count. Its arguments are more lines of x7.yaml.
func countedProject(ts *testscript.TestScript, _ bool, config []string) {
	ts.Setenv("MORE", strings.Join(config, "\n"))
	reportShell(ts, `git init -q repo; cd repo; git symbolic-ref HEAD refs/heads/main
		lines a 10 >a.txt; lines b 10 >b.txt; commit start; cd ..
		printf 'repos: [repo*]\neditors: []\n%s\n' "$MORE" >x7.yaml; x7 apply -f x7.yaml`)
	ts.Check(ts.Chdir("repo"))
}

// agentRuns plays an editor's shell tool: agent EDITOR MODEL CODE.
func agentRuns(ts *testscript.TestScript, _ bool, args []string) {
	payload, err := json.Marshal(map[string]any{
		"session_id": "one", "cwd": ts.MkAbs("."), "model": args[1], "tool_name": "Bash", "tool_use_id": "call",
		"tool_input": map[string]string{"command": args[2]},
	})
	ts.Check(err)
	ts.Setenv("PAYLOAD", string(payload))
	hook := func(name string) string {
		return `printf %s "$PAYLOAD" | x7 ` + name + " --editor " + args[0] + " >/dev/null\n"
	}
	reportShell(ts, hook("pre-tool")+args[2]+"\n"+hook("post-tool"))
}

// jsonHolds takes pairs of a gjson path into the last output, and the compact JSON that must be there.
func jsonHolds(ts *testscript.TestScript, _ bool, args []string) {
	document := ts.ReadFile("stdout")
	for ; len(args) > 0; args = args[2:] {
		if got := gjson.Get(document, args[0]+"|@ugly").Raw; got != args[1] {
			ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
		}
	}
}
