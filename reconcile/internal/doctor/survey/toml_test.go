package survey

import (
	"strings"
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

const inline = `# hooks
[[hooks.Stop]]
[[hooks.Stop.hooks]]
command = """
one"""

[[hooks.Stop]]
hooks = [
  { command = "two" },
  { command = "three", timeout = 30.0 },
]
[[hooks.PreToolUse]]
when = 2020-01-01
limit = inf
`

func TestTOMLKeepsItsLinesOrderAndTypes(t *testing.T) {
	t.Parallel()
	for _, text := range []string{inline, "\uFEFF" + strings.ReplaceAll(inline, "\n", "\r\n")} {
		data, lines, err := tomlAsJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		document, err := jsonedit.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		source, events := &Source{Path: "config.toml", tomlLines: lines}, document.Root().Member("hooks").Children()
		groups := events[0].Children()
		one, three := groups[0].Member("hooks").Children()[0], groups[1].Member("hooks").Children()[1]
		got := [...]int{source.Line(one), source.Line(one.Member("command")), source.Line(groups[1]), source.Line(three), source.Line(events[1])}
		if want := [...]int{3, 4, 7, 10, 12}; got != want {
			t.Errorf("lines %v, want %v", got, want)
		}
		if timeout := three.Member("timeout").JSON(); timeout != "30.0" {
			t.Errorf("30.0 became %s", timeout)
		}
	}
}
