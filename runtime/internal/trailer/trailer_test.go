package trailer

import (
	"os/exec"
	"strings"
	"testing"
)

// usual returns what git does by default, with and without an editor.
func usual(edited bool) Cleanup { return Cleanup{Comment: "#", DropsComments: edited, Edited: edited} }

func rewritten(text string, edited bool, count int) string {
	m := ParseDraft(text, usual(edited))
	m.Remove(edited)
	m.Add(count)
	return m.String()
}

const scissors = "# ------------------------ >8 ------------------------\n"

var examples = []struct {
	name, text string
	edited     bool
	want       string
}{
	{"a subject", "s\n", false, "s\n\nx7-ai-lines: 3\n"},
	{"no final newline", "s", false, "s\n\nx7-ai-lines: 3\n"},
	{"a subject like a trailer", "fix: s\n", false, "fix: s\n\nx7-ai-lines: 3\n"},
	{"a subject like a comment", "#12 s\n", false, "#12 s\n\nx7-ai-lines: 3\n"},
	{"CRLF", "s\r\n\r\nb\r\n", false, "s\r\n\r\nb\r\n\r\nx7-ai-lines: 3\r\n"},
	{"other trailers", "s\n\nA-b: c\n  more\n", false, "s\n\nA-b: c\n  more\nx7-ai-lines: 3\n"},
	{"an old count, in any case", "s\n\nX7-AI-Lines : 9\nA: b\n", false, "s\n\nA: b\nx7-ai-lines: 3\n"},
	{"prose with a colon", "s\n\nNote: this\nand that\n", false, "s\n\nNote: this\nand that\n\nx7-ai-lines: 3\n"},
	{"prose beside a sign-off", "s\n\n[fixed up]\nSigned-off-by: A\n", false, "s\n\n[fixed up]\nx7-ai-lines: 3\nSigned-off-by: A\n"},
	{"closing sign-offs", "s\n\nA: b\nSigned-off-by: A\nsigned-off-by: B", false, "s\n\nA: b\nx7-ai-lines: 3\nSigned-off-by: A\nsigned-off-by: B"},
	{"a sign-off that does not close", "s\n\nSigned-off-by: A\nA: b\n", false, "s\n\nSigned-off-by: A\nA: b\nx7-ai-lines: 3\n"},
	{"a subject with the key", "x7-ai-lines: count blanks\n", true, "x7-ai-lines: count blanks\n\nx7-ai-lines: 3\n"},
	{"Latin-1 and Shift JIS", "caf\xe9\n\n\x83\x5c\xa0\x85\n", true, "caf\xe9\n\n\x83\x5c\xa0\x85\n\nx7-ai-lines: 3\n"},
	{"a quoted count", "s\n\nx7-ai-lines: 9\n\nb\n", false, "s\n\nx7-ai-lines: 9\n\nb\n\nx7-ai-lines: 3\n"},
	{"a divider", "s\n\nb\n---\nc\n", false, "s\n\nb\n---\nc\n\nx7-ai-lines: 3\n"},
	{"comments and a diff", "s\n\n# c\n" + scissors + "+A: b\n", true, "s\n\nx7-ai-lines: 3\n\n# c\n" + scissors + "+A: b\n"},
	{
		"a squash", "# two commits\n\nfix: s\n\nx7-ai-lines: 1\n\n# second\n\nt\n\nx7-ai-lines: 2\n", true,
		"# two commits\n\nfix: s\n\n# second\n\nt\n\nx7-ai-lines: 3\n",
	},
	{"a subject like a heading", "# s\n", false, "# s\n\nx7-ai-lines: 3\n"},
	{"a fixup", "# two commits\n\nfix: s\n\n# skipped\n", true, "# two commits\n\nfix: s\n\nx7-ai-lines: 3\n\n# skipped\n"},
	{"text typed under the count", "s\n\nx7-ai-lines: 3\nmore text\n", true, "s\n\nmore text\n\nx7-ai-lines: 3\n"},
}

func TestTheCountEndsAMessage(t *testing.T) {
	for _, c := range examples {
		t.Run(c.name, func(t *testing.T) {
			got := rewritten(c.text, c.edited, 3)
			if got != c.want {
				t.Fatalf("got %q, want %q", got, c.want)
			}
			git := exec.Command("git", "interpret-trailers", "--parse", "--no-divider")
			git.Dir, git.Env, git.Stdin = t.TempDir(), []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + t.TempDir()}, strings.NewReader(got)
			if out, err := git.Output(); err != nil || strings.Count(string(out), Key) != 1 || !strings.Contains(string(out), Line(3)) {
				t.Errorf("git reads %q (%v)", out, err)
			}
		})
	}
}

func TestWhatGitAbortsOnHasNoText(t *testing.T) {
	for _, text := range []string{"", "\n\n# c\n#c\n", "\nSigned-off-by: A\n", "\n\nx7-ai-lines: 3\n", scissors + "+code\n"} {
		if got := ParseDraft(text, usual(true)).Text(); got != "" {
			t.Errorf("%q has the text %q", text, got)
		}
	}
}

func TestProseAfterTheKeyIsNeitherLostNorRepeated(t *testing.T) {
	const text = "s\n\nx7-ai-lines: 2 [ABC-12]\n"
	if got := rewritten(text, true, 3); got != text {
		t.Errorf("got %q", got)
	}
}

func TestABuriedCountIsRemoved(t *testing.T) {
	for text, want := range map[string]string{
		"s\n\nx7-ai-lines: 3\n\nRefs: 1\n":                "s\n\nRefs: 1\n",
		"s\n\nx7-ai-lines: 3\nsee the ticket\n":           "s\n\nsee the ticket\n",
		"s\n\nx7-ai-lines: 9\n\nx7-ai-lines: 3\n\nmore\n": "s\n\nx7-ai-lines: 9\n\nmore\n",
	} {
		m := ParseDraft(text, usual(false))
		m.RemoveBuried(3)
		if m.String() != want {
			t.Errorf("%q became %q", text, m)
		}
	}
}

func FuzzRewriting(f *testing.F) {
	for _, c := range examples {
		f.Add(c.text, c.edited)
	}
	f.Fuzz(func(t *testing.T, text string, edited bool) {
		before := ParseDraft(text, usual(edited))
		if before.String() != text {
			t.Fatalf("parsing changed it to %q", before)
		}
		if before.Text() == "" {
			return
		}
		after := ParseDraft(rewritten(text, edited, 3), usual(edited))
		keyHasProse := strings.Contains(strings.ToLower(before.Text()), Key)
		if count, found := after.Count(); !keyHasProse && (!found || count != 3) {
			t.Errorf("%q has the count %d, %v", after, count, found)
		}
		if after.Text() != before.Text() || after.below != before.below {
			t.Errorf("the author's text changed: %q", after)
		}
	})
}
