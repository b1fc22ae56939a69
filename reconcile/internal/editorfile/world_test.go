package editorfile

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// TestMain makes the properties repeatable. -rapid.seed=0 -rapid.checks=N explores further.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "7", "rapid.checks": "150", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// declaration is an x7.yaml for one editor. The zero declaration stands for destroy.
type declaration struct {
	counted  bool
	binary   string
	hooks    []desired.Hook
	settings string
	scope    desired.Scope
	os       string
}

func (d declaration) render(editor string) ([]File, []string, error) {
	m := schemas.Machine{OS: "linux", Home: absolute("/home/dev")}
	if d.os != "" {
		m.OS = d.os
	}
	state := &desired.State{File: absolute("/home/dev/app/x7.yaml"), Base: absolute("/home/dev/app"), Hooks: d.hooks, Binary: d.binary}
	if d.counted {
		state.Repos = []schemas.Repository{{Root: state.Base}}
	}
	return Render(m, state, desired.Editor{Name: editor, Scope: d.scope, Settings: json.RawMessage(d.settings)})
}

// absolute gives a path the drive that Windows wants.
func absolute(path string) string {
	return filepath.VolumeName(os.TempDir()) + filepath.FromSlash(path)
}

func (d declaration) want(t tester, editor string) Want {
	t.Helper()
	files, _, err := d.render(editor)
	if err != nil {
		t.Fatalf("Render: %v", err)
	}
	if len(files) == 0 {
		return Want{}
	}
	return files[0].Want
}

// world is one editor's file, and the records of the two bases that may share it.
type world struct {
	t        tester
	editor   *schemas.Editor
	data     []byte
	records  []Record
	warnings []string
}

func newWorld(t tester, editor string, data []byte) *world {
	return &world{t: t, editor: schemas.EditorNamed(editor), data: data, records: make([]Record, 2)}
}

func (w *world) apply(d declaration) { w.t.Helper(); w.applyAs(0, d) }
func (w *world) destroy()            { w.t.Helper(); w.applyAs(0, declaration{}) }

// applyAs patches the file for one base, and demands that a second plan is empty.
func (w *world) applyAs(base int, d declaration) {
	w.t.Helper()
	want := d.want(w.t, w.editor.Name)
	if want.Empty() && w.records[base].Empty() {
		return // the planner leaves alone a file that is neither declared nor on record
	}
	result := w.patch(base, want)
	w.data, w.records[base], w.warnings = result.Data, result.Record, result.Warnings
	if want.Empty() {
		return
	}
	if again := w.patch(base, want); !bytes.Equal(again.Data, w.data) {
		w.t.Fatalf("a second plan is not empty:\n%s\nbecomes\n%s", w.data, again.Data)
	} else if first, second := stored(w.t, &result.Record), stored(w.t, &again.Record); first != second {
		w.t.Fatalf("a second plan changes the record:\n%s\nbecomes\n%s", first, second)
	}
}

func (w *world) patch(base int, want Want) Result {
	w.t.Helper()
	result, err := Patch(w.editor, "FILE", w.data, want, w.records[base], w.records[1-base])
	if err != nil {
		w.t.Fatalf("%v\n%s", err, w.data)
	}
	stored(w.t, &result.Record)
	return result
}

// stored takes a record through JSON, as the store does.
func stored(t tester, record *Record) string {
	data, err := json.Marshal(record)
	if *record = (Record{}); err != nil || json.Unmarshal(data, record) != nil {
		t.Fatalf("the record does not survive the store: %v", err)
	}
	return string(data)
}

// edit is the user's, or an editor's.
func (w *world) edit(change func(root *jsonedit.Node)) {
	w.t.Helper()
	doc := w.parse()
	doc.Begin()
	change(doc.Root())
	data, err := doc.Bytes()
	if w.data = data; err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w *world) parse() *jsonedit.Document {
	w.t.Helper()
	doc, err := jsonedit.Parse(w.data)
	if err != nil {
		w.t.Fatalf("%v\n%s", err, w.data)
	}
	return doc
}

func (w *world) holds(data []byte) {
	w.t.Helper()
	if !bytes.Equal(w.data, data) || (w.data == nil) != (data == nil) {
		w.t.Fatalf("got  %q\nwant %q", w.data, data)
	}
}

func (w *world) means(value string) {
	w.t.Helper()
	if !jsonedit.Equal(w.parse().Root().JSON(), value) {
		w.t.Fatalf("got  %s\nwant %s", w.data, value)
	}
}

func (w *world) warned(text string) bool {
	return slices.ContainsFunc(w.warnings, func(warning string) bool { return strings.Contains(warning, text) })
}

// placed is a handler as an editor sees it.
type placed struct {
	event, matcher, command string
	group, index            int
	node                    *jsonedit.Node
}

func (w *world) handlers() (found []placed) {
	events := w.parse().Root()
	if key := w.editor.Shape.HooksKey; key != "" {
		events = events.Member(key)
	}
	for _, event := range events.Children() {
		for group, holder := range event.Children() {
			nodes := []*jsonedit.Node{holder}
			if w.editor.Shape.Grouped {
				nodes = holder.Member("hooks").Children()
			}
			for index, node := range nodes {
				found = append(found, placed{event.Key(), holder.Member("matcher").Text(), node.Member("command").Text(), group, index, node})
			}
		}
	}
	return found
}

func (w *world) commands(event string) (commands []string) {
	for _, h := range w.handlers() {
		if h.event == event {
			commands = append(commands, h.command)
		}
	}
	return commands
}
