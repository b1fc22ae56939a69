package survey

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

func TestHashesAreCodexs(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("../../../../schemas/testdata/payloads/codex-trust-hashes.json")
	if err != nil {
		t.Fatal(err)
	}
	var vectors []struct {
		Event, Hash      string
		Matcher, Handler json.RawMessage
	}
	if err := json.Unmarshal(data, &vectors); err != nil || len(vectors) == 0 {
		t.Fatalf("%d vectors: %v", len(vectors), err)
	}
	w := newWorkspace(schemas.Machine{OS: "linux", Dir: t.TempDir()}, schemas.EditorNamed("codex"))
	for _, v := range vectors {
		h := &Hook{Workspace: w, Event: v.Event, Type: CommandType, Group: jsonedit.Value(`{"matcher":` + string(v.Matcher) + "}"), Handler: jsonedit.Value(string(v.Handler))}
		h.Command = h.Field("command").Text()
		if got := reviewHash(h); got != v.Hash {
			t.Errorf("%s, matcher %s, %s: got %s, want %s", v.Event, v.Matcher, v.Handler, got, v.Hash)
		}
	}
}
