package ownedfile

import (
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/schemas"
)

func plugin(command string) string { return "// A plugin.\nrun(" + command + ")\n" }

func TestPatch(t *testing.T) {
	plugins := Format{Generate: func(_ *schemas.Editor, want format.Want) ([]byte, error) {
		return []byte(plugin(want.Hooks[0].Command)), nil
	}}
	wanting := func(command string) format.Want { return format.Want{Hooks: []format.Hook{{Command: command}}} }
	patch := func(request format.Request) format.Result {
		result, err := plugins.Patch(request)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	first := patch(format.Request{Want: wanting("a")})
	written, record, others := first.Data, first.Record, []format.Record{first.Record}
	found := patch(format.Request{Current: written, Want: wanting("a")}).Record
	joined := patch(format.Request{Current: written, Want: wanting("a"), Others: others}).Record
	edited, withCRLF := plugin("a")+"mine()\n", "\uFEFF// A plugin.\r\nrun(a)\r\n"

	for name, c := range map[string]struct {
		request format.Request
		want    string
		warns   bool
	}{
		"a deleted file comes back":       {format.Request{Want: wanting("a"), Record: record}, plugin("a"), false},
		"x7's file is replaced":           {format.Request{Current: written, Want: wanting("b"), Record: record}, plugin("b"), false},
		"x7's file is deleted":            {format.Request{Current: written, Record: record}, "", false},
		"other line ends are no edit":     {format.Request{Current: []byte(withCRLF), Want: wanting("a"), Record: record}, withCRLF, false},
		"an edited file is not replaced":  {format.Request{Current: []byte(edited), Want: wanting("b"), Record: record}, edited, true},
		"an edited file is not deleted":   {format.Request{Current: []byte(edited), Record: record}, edited, true},
		"an unknown file is not replaced": {format.Request{Current: []byte(edited), Want: wanting("a")}, edited, true},
		"a teammate's file stays":         {format.Request{Current: written, Record: found}, plugin("a"), false},
		"another base's version prevails": {format.Request{Current: written, Want: wanting("b"), Others: others}, plugin("a"), true},
		"a shared file stays":             {format.Request{Current: written, Record: record, Others: others}, plugin("a"), false},
		"the last base deletes the file":  {format.Request{Current: written, Record: joined}, "", false},
	} {
		got := patch(c.request)
		if string(got.Data) != c.want || (got.Data == nil) != (c.want == "") || (len(got.Warnings) > 0) != c.warns {
			t.Errorf("%s: got %q with the warnings %q", name, got.Data, got.Warnings)
		}
	}
}
