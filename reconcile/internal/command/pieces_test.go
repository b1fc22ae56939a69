package command

import (
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func TestAWordReadsAsTheShellLibraryReadsIt(t *testing.T) {
	for _, text := range []string{`a\ b`, `a\\b`, `\a\*`, `\é`, `"a\ b"`, `"\$a\"\\"`, `'a\ b'`, `'it'\''s'`, "a\\\nb", "\"a\\\nb\"", `"C:\x7"`} {
		file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
		if err != nil {
			t.Fatal(err)
		}
		word := file.Stmts[0].Cmd.(*syntax.CallExpr).Args[0]
		want, err := expand.Fields(nil, word)
		if got, ok := wordText(word); err != nil || !ok || len(want) != 1 || got != want[0] {
			t.Errorf("%s: got %q, want %q (%v)", text, got, want, err)
		}
	}
}
