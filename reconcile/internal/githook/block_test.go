package githook

import (
	"strings"
	"testing"

	"github.com/x7-code-line/x7/desired"
	"mvdan.cc/sh/v3/syntax"
)

// FuzzScriptEditor checks that any script comes back byte for byte, that no declared command can
// leave its block, and that a script which parsed still does.
func FuzzScriptEditor(f *testing.F) {
	for _, script := range []string{
		"", "\n", "#!/bin/sh", "#!/bin/sh\n", "#!/bin/sh\r\nlint\r\n", bom + "#!/bin/sh\nlint", bom + "lint\n", bom + "#!/bin/sh",
		"#!/bin/sh\n. \"$(dirname -- \"$0\")/_/husky.sh\"\n\nlint\n", "if a; then\n  lint # why\nfi\n", "a &&\nlint\n", "a |\nlint\n",
		"cat <<END\nlint\nEND\n", "a \\\nlint\n", "lint &\n", "x=`\nlint\n`\n", "npx --no-install x7-code-line git-pre-commit\n",
	} {
		f.Add(script, "lint")
		f.Add(script, "it's\n"+endMark+" <<<\n "+beginMark+" >>>\nX7_INPUT\nexit # \\")
	}
	parses := func(script string) bool {
		_, err := syntax.NewParser().Parse(strings.NewReader(script), "")
		return err == nil
	}
	f.Fuzz(func(t *testing.T, script, run string) {
		withoutLegacyLines(script)
		if _, found, err := cutBlock(script); found != nil || err != nil || strings.Contains(script, switchedOffPrefix) || !isShell(script) {
			t.Skip("not a script that is free of x7")
		}
		p := part{hook: "pre-push", counts: true, declared: []declared{{Hook: desired.Hook{Name: "n"}, command: run}}}
		body := p.shell("", "/base")
		edited := insertBlock(switchOff(script, []string{run}), block{body: body})
		rest, found, err := cutBlock(edited)
		if err != nil || found == nil || found.body != body || switchBackOn(rest) != script {
			t.Fatalf("%q became %q, and then %q (%v)", script, edited, switchBackOn(rest), err)
		}
		if parses(script) && parses(body) && !parses(edited) {
			t.Fatalf("%q became %q, which does not parse", script, edited)
		}
	})
}

func TestIsShell(t *testing.T) {
	for script, want := range map[string]bool{
		"#!/bin/sh\r\n": true, "#! /bin/bash -e\n": true, "#!/usr/bin/env zsh\n": true, "echo\n": true, "": true,
		"#!/usr/bin/env -S LC_ALL=C bash -eu\n": true, "#!/bin/busybox sh\n": true,
		"#!/usr/bin/env python3\n": false, "#!/usr/bin/fish\n": false, "#!/usr/bin/env pwsh\n": false, "#!\n": false,
		"\x7fELF\x00": false, bom + "#!/usr/bin/perl\n": false, "#!/bin/sh\nexit\n\x00archive": false,
	} {
		if got := isShell(script); got != want {
			t.Errorf("isShell(%q) = %v", script, got)
		}
	}
}

func TestTheBlockFollowsHusky8sFirstCommand(t *testing.T) {
	const start = "#!/bin/sh\n. \"$(dirname -- \"$0\")/_/husky.sh\"\n"
	b := block{body: "x7\n"}
	if got := insertBlock(start+"npm test\n", b); got != start+b.String()+"npm test\n" {
		t.Errorf("got %q", got)
	}
}

func TestRereadsItself(t *testing.T) {
	for line, want := range map[string]bool{
		`'''exec' "$(dirname "$x")/python" "$0" "$@"`: true, `exec tclsh "$0" ${1+"$@"}`: true, `":" //; exec node "${0}"`: true,
		`[ -n "$BASH" ] || exec bash $0 "$@"`: true, `exec "$(dirname "$0")/check"`: false, `exec "$(dirname "$0" )/check"`: false,
		`exec sh "$0.d/check"`: false, `# exec perl "$0"`: false, `echo "executing $0"`: false, `exec lint "$@"`: false,
	} {
		if got := rereadsItself("#!/bin/sh\n" + line + "\n"); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
