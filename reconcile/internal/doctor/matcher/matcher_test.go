package matcher

import (
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func TestEachEditorsDialect(t *testing.T) {
	t.Parallel()
	const invalid Result = "invalid"
	for _, c := range []struct {
		editor, matcher, name string
		want                  Result
	}{
		{"codex", "", "Bash", Match},
		{"codex", "*", "Bash", Match},
		{"codex", "Edit|Bash", "Bash", Match},
		{"codex", "Bas", "Bash", NoMatch},
		{"codex", "Bas.", "xBashx", Match},
		{"codex", "Edit, Bash", "Bash", NoMatch},
		{"codex", "(?i)bash", "Bash", Match},
		{"codex", `\pL{4}`, "Bash", Match},
		{"codex", `\(?!a`, "(!a", Match},
		{"codex", `[(?!]`, "!", Match},
		{"codex", "^(?!Bash)", "Edit", invalid},
		{"codex", "(?<!a)b", "b", invalid},
		{"codex", `(a)\1`, "aa", invalid},
		{"codex", "*.py", "a.py", invalid},
		{"codex", "{a}", "{a}", invalid},
		{"codex", `\Qa\E`, "a", invalid},
		{"codex", "[z-a]", "a", invalid},
		{"codex", "(?x) a", "a", Uncertain},
		{"codex", "[a-z&&[^b]]", "a", Uncertain},
		{"codex", "a++", "a", Uncertain},
		{"codex", "a{1001}", "a", Uncertain},
		{"claude", "Edit, Bash", "Bash", Match},
		{"claude", "Edit", "MultiEdit", NoMatch},
		{"claude", "mcp__.*", "mcp__a__b", Match},
		{"claude", "^(?!Read)", "Bash", Uncertain},
		{"claude", `\ABash`, "Bash", Uncertain},
		{"claude", "(?i)bash", "Bash", invalid},
		{"gemini", "shell", "run_shell_command", Match},
		{"x-code", "(", "shell", Match},
	} {
		m := Read(schemas.EditorNamed(c.editor).Conduct().Matchers, c.matcher, true)
		got := m.Try(c.name)
		if m.Invalid != "" && got == NoMatch {
			got = invalid
		}
		if got != c.want {
			t.Errorf("%s: %q on %q is %s, want %s", c.editor, c.matcher, c.name, got, c.want)
		}
	}
}

func TestGeminiMatchesASourceExactly(t *testing.T) {
	t.Parallel()
	dialect := schemas.EditorNamed("gemini").Conduct().Matchers
	if Read(dialect, "startup|resume", false).Try("startup") != NoMatch || Read(dialect, "startup", false).Try("startup") != Match {
		t.Error("off a tool's event, a matcher must be one exact value")
	}
}
