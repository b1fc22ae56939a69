package trailer

import (
	"slices"
	"testing"
)

const assistedBy Disclosure = "Assisted-by: {editor}:{model} (x7)"

func TestADisclosureIsOneLineThatIsKnownAgain(t *testing.T) {
	matches := assistedBy.Matcher([]string{"claude"})
	for agent, want := range map[[2]string]string{
		{"claude", "model-1"}:                 "Assisted-by: claude:model-1 (x7)",
		{"", ""}:                              "Assisted-by: unknown:unknown (x7)",
		{"claude", "a\nSigned-off-by: B\x1b"}: "Assisted-by: claude:a-Signed-off-by:-B (x7)",
		{"claude", "{editor}"}:                "Assisted-by: claude:{editor} (x7)",
	} {
		got := assistedBy.Line(agent[0], agent[1])
		if got != want || !matches(got) {
			t.Errorf("%q gives %q, which matches: %v", agent, got, matches(got))
		}
	}
	for _, typed := range []string{"Assisted-by: Ann:ideas (x7)", "Assisted-by: claude:model-1 and a linter (x7)"} {
		if matches(typed) {
			t.Errorf("%q is taken for x7's", typed)
		}
	}
}

func TestOnlyDisclosuresBesideACountAreRemoved(t *testing.T) {
	const line = "Assisted-by: claude:m (x7)\n"
	for text, want := range map[string]string{
		"s\n\n" + line:                                    "s\n\n" + line,
		"s\n\n" + line + "x7-ai-lines: 0\n":               "s\n\n" + line + "x7-ai-lines: 0\n",
		"s\n\n" + line + "x7-ai-lines: 2\n":               "s\n\nx7-ai-lines: 2\n",
		"s\n\n" + line + "x7-ai-lines: 2\n\nt\n\n" + line: "s\n\nx7-ai-lines: 2\n\nt\n\n" + line,
	} {
		m := ParseDraft(text, usual(true))
		m.RemoveDisclosures(assistedBy.Matcher([]string{"claude"}), true)
		if m.String() != want {
			t.Errorf("%q became %q", text, m)
		}
	}
}

func TestDiscloseAddsEachLineOnceAndCanBeUndone(t *testing.T) {
	for text, want := range map[string]string{
		"s\n":                           "s\n\nA: one\nA: two\n",
		"s\r\n\r\nSigned-off-by: B\r\n": "s\r\n\r\nA: one\r\nA: two\r\nSigned-off-by: B\r\n",
		"s\n\nA: two\n":                 "s\n\nA: two\nA: one\n",
	} {
		m := ParseDraft(text, usual(false))
		added := m.Disclose([]string{"A: one", "A: two", "A: one"})
		if m.String() != want || !slices.Contains(added, "A: one") {
			t.Errorf("%q became %q", text, m)
		}
		m.RemoveLines(added)
		if m.String() != text {
			t.Errorf("%q came back as %q", text, m)
		}
	}
}
