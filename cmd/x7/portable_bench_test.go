package main

import (
	"fmt"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

// BenchmarkPortable times portable hooks beside x7's prompt hook and the script by itself, all through sh.
// The ratio is a guard's time to the sum of those two. After an edit, x7 also records what the script changes.
func BenchmarkPortable(b *testing.B) {
	c := newCourse(b, 10_000)
	const script = "sh ./guard"
	c.write("guard", "read -r call\ncase $call in *'rm -rf'*) exit 2 ;; esac\n")
	timeCommand := func(step, command string, event schemas.Event, call toolCall) {
		cmd := c.command("sh", "-c", command)
		cmd.Stdin = c.hookCommand(event, call).Stdin
		c.time(step, cmd)
	}
	timePortable := func(step, run string, event schemas.Event, call toolCall) {
		const installed = `eval '~/.x7/bin/x7 portable %s --editor %s --name test --timeout 1m0s --run "%s" || exit' "#\$(exit)"`
		timeCommand(step, fmt.Sprintf(installed, event, c.editor.Name, run), event, call)
	}
	for b.Loop() {
		c.timeHook("prompt", schemas.Prompt, toolCall{})
		timeCommand("script", script, schemas.PreTool, c.shellCall("make"))
		timePortable("guard", script, schemas.PreTool, c.shellCall("make"))
		name, text := c.nextEdit()
		edit := c.writeCall(name, text)
		c.during(edit, func() { c.write(name, text) })
		timePortable("formatter", script+` \$X7_FILE`, schemas.PostTool, edit)
		timePortable("any-file", script, schemas.PostTool, edit)
	}
	c.report()
	b.ReportMetric(c.median("guard")/(c.median("prompt")+c.median("script")), "ratio")
}
