package editorfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Each apply in these properties also demands an empty second plan: see world.applyAs.

func TestApplyOnlyInsertsAndDestroyRestores(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		editor := anyEditor(t)
		original, d := anyBytes(t, editor, false), anyDeclaration(t, editor)
		w := newWorld(t, editor.Name, original)
		before := w.parse().Root()
		w.apply(d)
		w.fulfils(d)
		rest := w.data
		for _, c := range original {
			i := bytes.IndexByte(rest, c)
			if i < 0 {
				t.Fatalf("bytes were changed:\n%s\nbecame\n%s", original, w.data)
			}
			rest = rest[i+1:]
		}
		if !extends(w.parse().Root(), before) {
			t.Fatalf("values were changed or moved:\n%s\nbecame\n%s", original, w.data)
		}
		w.destroy()
		w.holds(original)
	})
}

func TestDestroyRestoresAfterAnyDeclarations(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		editor := anyEditor(t)
		original := anyBytes(t, editor, true)
		w := newWorld(t, editor.Name, original)
		for range rapid.IntRange(1, 4).Draw(t, "applies") {
			d := anyDeclaration(t, editor)
			w.apply(d)
			w.fulfils(d)
		}
		w.destroy()
		w.holds(original)
	})
}

// This is what lets filter and apply take turns on one file, and a teammate's clone start converged.
func TestAPatchedFileNeedsNoRecordToBeLeftAlone(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		editor := anyEditor(t)
		w := newWorld(t, editor.Name, anyBytes(t, editor, true))
		w.apply(anyDeclaration(t, editor))
		d := anyDeclaration(t, editor)
		w.apply(d)
		clone := newWorld(t, editor.Name, w.data)
		clone.apply(d)
		clone.holds(w.data)
	})
}

func TestAReformattedFileHasNotDrifted(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		editor := anyEditor(t)
		w, d := newWorld(t, editor.Name, []byte(anyFile(t, editor, true))), anyDeclaration(t, editor)
		w.apply(d)
		decoder := json.NewDecoder(bytes.NewReader(w.data))
		decoder.UseNumber()
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatal(err)
		}
		sorted, err := json.Marshal(value) // which also escapes < and >
		if err != nil {
			t.Fatal(err)
		}
		reformatted := []byte(anyFormatting(t, string(sorted)))
		w.data = reformatted
		w.apply(d)
		w.holds(reformatted)
	})
}

// The user makes each edit twice: in the file, and in a twin that x7 never sees.
func TestDestroyKeepsEveryByteOfEditsMadeElsewhere(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		editor := anyEditor(t)
		original := []byte(anyFormatting(t, anyFile(t, editor, false)))
		w, twin := newWorld(t, editor.Name, original), newWorld(t, editor.Name, original)
		if editor.Shape.Version > 0 && w.parse().Root().Member("version") == nil {
			t.Skip("the version that x7 adds stays for the sake of the user's hooks")
		}
		for i := range rapid.IntRange(1, 3).Draw(t, "applies") {
			w.apply(anyDeclaration(t, editor))
			for _, file := range []*world{w, twin} {
				file.data = fmt.Appendf(bytes.Replace(file.data, []byte(`"unedited"`), []byte(`[ "edited" ]`), 1), "\n// edit %d", i)
			}
		}
		w.destroy()
		w.holds(twin.data)
	})
}

func TestTheUsersHooksSurviveAndCodexsKeepTheirPlaces(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		editor := anyEditor(t)
		w := newWorld(t, editor.Name, anyBytes(t, editor, false))
		foreign := func() (list []string) {
			for _, h := range w.handlers() {
				if slices.Contains(foreignCommands, h.command) {
					if !editor.Shape.Positional {
						h.group = 0
					}
					list = append(list, fmt.Sprint(h.event, h.matcher, h.group, h.index, h.node.JSON()))
				}
			}
			return list
		}
		for _, d := range []declaration{anyDeclaration(t, editor), anyDeclaration(t, editor), anyDeclaration(t, editor), {}} {
			before := foreign()
			w.apply(d)
			w.fulfils(d)
			if after := foreign(); !slices.Equal(before, after) {
				t.Fatalf("the user's hooks\n%q\nbecame\n%q", before, after)
			}
			if event := editor.Events.Portable[oneOf(t, "event", testEvents...)][0]; !w.records[0].Empty() {
				w.addEntry(event, anyEntry(t, editor, foreignCommands))
			}
		}
		for _, h := range w.handlers() {
			if h.command != "" && h.event != "Odd" && h.event != "other" && !slices.Contains(foreignCommands, h.command) {
				t.Fatalf("destroy left %q in\n%s", h.command, w.data)
			}
		}
	})
}

func TestTheLastOfTwoBasesToLeaveRestoresTheFile(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		editor := anyEditor(t)
		original := anyBytes(t, editor, false)
		w := newWorld(t, editor.Name, original)
		// Go 1.26.8 miscompiles an array here. It works out the address of current[1-leaving] once for both
		// reads, and marks the array as dead from then on (see -gcflags=-live), so a collection between
		// the reads frees the hooks. With an array, GOGC=1 GODEBUG=clobberfree=1 makes this test crash.
		current := make([]declaration, 2)
		for range rapid.IntRange(2, 5).Draw(t, "applies") {
			base := oneOf(t, "base", 0, 1)
			current[base] = anyDeclaration(t, editor)
			w.applyAs(base, current[base])
		}
		// Where they disagreed one has yielded, and may now have its way. After that neither undoes the other.
		w.applyAs(0, current[0])
		w.applyAs(1, current[1])
		settled := w.data
		w.applyAs(0, current[0])
		w.applyAs(1, current[1])
		w.holds(settled)

		leaving := oneOf(t, "first to leave", 0, 1)
		w.applyAs(leaving, declaration{})
		if maybe(t, "the other applies again") {
			w.applyAs(1-leaving, current[1-leaving])
			w.fulfils(current[1-leaving])
		}
		w.applyAs(1-leaving, declaration{})
		w.holds(original)
	})
}

func (w *world) addEntry(event, entry string) {
	w.edit(func(node *jsonedit.Node) {
		if key := w.editor.Shape.HooksKey; key != "" {
			if node.Member(key) == nil {
				node.Set(key, "{}")
			}
			node = node.Member(key)
		}
		if node.Member(event) == nil {
			node.Set(event, "[]")
		}
		node.Member(event).Append(entry)
	})
}

// fulfils demands that the file holds each declared setting, and each declared hook once.
func (w *world) fulfils(d declaration) {
	w.t.Helper()
	want, handlers := d.want(w.t, w.editor.Name), w.handlers()
	shape := w.editor.Shape
	for _, h := range want.Hooks {
		copies := 0
		for _, found := range handlers {
			sameMatcher := found.matcher == h.Matcher || slices.Contains(w.editor.Events.IgnoreMatcher, h.Event)
			call := format.NewCall(shape.Keys, found.command, func(key string) string { return found.node.Member(key).JSON() })
			if found.event == h.Event && call == h.Call(shape.Keys) && sameMatcher {
				copies++
				if !spells(shape, found.node, h) {
					w.t.Fatalf("%s is not %+v", found.node.JSON(), h)
				}
			}
		}
		if copies != 1 {
			w.t.Fatalf("%d copies of %q on %s in\n%s", copies, h.Command, h.Event, w.data)
		}
	}
	if settings := jsonedit.Value(d.settings); settings.Last() != nil && !covers(w.parse().Root(), settings) {
		w.t.Fatalf("%s is not in\n%s", d.settings, w.data)
	}
}

// spells reports whether a handler has all that a hook asks for.
func spells(shape schemas.Shape, handler *jsonedit.Node, h format.Hook) bool {
	fields := append([]format.Field{{Key: "command", Value: jsonedit.Quote(h.Command)}}, h.Fields...)
	if shape.Typed {
		fields = append(fields, format.Field{Key: "type", Value: `"command"`})
	}
	if h.Timeout > 0 {
		fields = append(fields, format.Field{Key: shape.Keys.Timeout, Value: fmt.Sprint(int64(h.Timeout / shape.TimeoutUnit))})
	}
	for _, override := range h.Overrides {
		fields = append(fields, format.Field{Key: shape.CommandKeys[override.OS], Value: jsonedit.Quote(override.Command)})
	}
	return !slices.ContainsFunc(fields, func(f format.Field) bool { return !covers(handler.Member(f.Key), jsonedit.Value(f.Value)) })
}

// covers reports whether part is merged into whole.
func covers(whole, part *jsonedit.Node) bool {
	if !part.IsContainer() || whole.Kind() != part.Kind() {
		return jsonedit.Equal(whole.JSON(), part.JSON())
	}
	return !slices.ContainsFunc(part.Children(), func(p *jsonedit.Node) bool {
		return !slices.ContainsFunc(whole.Children(), func(n *jsonedit.Node) bool { return n.Key() == p.Key() && covers(n, p) })
	})
}

// extends reports whether grown has each value of old in the same place, spelled the same.
func extends(grown, old *jsonedit.Node) bool {
	if !old.IsContainer() {
		return old == nil || grown.JSON() == old.JSON()
	}
	children := grown.Children()
	for i, child := range old.Children() {
		if i >= len(children) || children[i].Key() != child.Key() || !extends(children[i], child) {
			return false
		}
	}
	return grown.Kind() == old.Kind()
}
