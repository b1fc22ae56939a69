package main

import (
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

// BenchmarkPortable times a portable guard beside x7's prompt hook and the guard by itself, all through sh.
// The ratio is the portable hook's time to the sum of the other two.
func BenchmarkPortable(b *testing.B) {
	c := newCourse(b, 1000)
	const guard = "sh ./guard"
	c.write("guard", "read -r call\ncase $call in *'rm -rf'*) exit 2 ;; esac\n")
	portable := []string{"portable", "pre-tool", "--editor", c.editor.Name, "--name", "guard", "--timeout", "1m0s", "--run", `"` + guard + `"`}
	for b.Loop() {
		c.timeHook("prompt", schemas.Prompt, toolCall{})
		for step, command := range map[string]string{
			"script":   guard,
			"portable": `eval '~/.x7/bin/x7 ` + strings.Join(portable, " ") + ` || exit' $(exit $FISH_VERSION)`,
		} {
			cmd := c.command("sh", "-c", command)
			cmd.Stdin = c.hookCommand(schemas.PreTool, c.shellCall("make")).Stdin
			c.time(step, cmd)
		}
	}
	c.report()
	b.ReportMetric(c.median("portable")/(c.median("prompt")+c.median("script")), "ratio")
}
