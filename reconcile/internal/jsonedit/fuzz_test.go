package jsonedit

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

// FuzzEdit checks the guarantees in the package comment. hujson is the second opinion on syntax and meaning.
func FuzzEdit(f *testing.F) {
	for i, seed := range []string{
		"", "{}", "[ ]", "7", "\uFEFF{\r\n\t\"a\": [1, 2],\r\n\t\"b\": {}\r\n}\r\n", `{"a":{"b":[{"c":null}]},"\u0064":1.50}`,
		"// top\n{\n  \"a\": 1, // one\n  /* two */ \"b\": [ // open\n  ],\n} // end",
		"{ \"a\": [1 // one\n , 2 /* two */ , ] , \"b\" /* key */ : { /* none */ } }",
		"[{\n  \"a\": \"//\"\n}, {\n}]", `{"a":1,"a":{"b":2}}`, `{"a": "cut`, "{\"a\":\"\xff\"}", "[1/*\n*/,2]",
	} {
		for pick := range uint8(4) {
			f.Add([]byte(seed), pick+uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, pick uint8) {
		d, err := Parse(data)
		if err != nil {
			var refusal *Error
			if !errors.As(err, &refusal) || refusal.Line > 1+bytes.Count(data, []byte("\n")) {
				t.Fatalf("a refusal that points nowhere: %#v", err)
			}
			if _, ok := standard(data); ok && !strings.Contains(refusal.Cause, "limit") {
				t.Fatalf("valid input was refused: %v", err)
			}
			return
		}
		checkMeaning(t, d, data)
		checkAdding(t, data, pick)
		checkRemoving(t, data, pick)
	})
}

// standard returns hujson's reading of a file, where that can be compared: to hujson a lone CR does not
// end a comment, and a comment must be UTF-8 with no U+2028.
func standard(data []byte) (string, bool) {
	if bytes.Count(data, []byte("\r")) != bytes.Count(data, []byte("\r\n")) {
		return "", false
	}
	out, err := hujson.Standardize([]byte(strings.TrimPrefix(string(data), bom) + "\n"))
	return string(out), err == nil
}

func checkMeaning(t *testing.T, d *Document, data []byte) {
	if theirs, ok := standard(data); ok && !Equal(theirs, d.Root().JSON()) {
		t.Fatalf("%q was read as %s", data, d.Root().JSON())
	}
}

// choose parses data and returns its pick-th value among those that fit.
func choose(t *testing.T, data []byte, pick uint8, fits func(*Node) bool) (*Document, *Node) {
	d, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	var found []*Node
	for queue := []*Node{d.Root()}; len(queue) > 0; queue = append(queue[1:], queue[0].Children()...) {
		if queue[0] != nil && fits(queue[0]) {
			found = append(found, queue[0])
		}
	}
	if len(found) == 0 {
		return d, nil
	}
	return d, found[int(pick)%len(found)]
}

// written returns the edited file, or nil if it was rightly refused.
func written(t *testing.T, d *Document) []byte {
	data, err := d.Bytes()
	if err != nil && !strings.Contains(err.Error(), "duplicate key") && !strings.Contains(err.Error(), "limit") {
		t.Fatalf("editing %q: %v", d.source, err)
	}
	if err == nil {
		checkMeaning(t, d, data)
	}
	return data
}

func checkAdding(t *testing.T, data []byte, pick uint8) {
	const key, value = "new key", `{"a":["b",1]}`
	d, container := choose(t, data, pick, func(n *Node) bool { return n.IsContainer() && n.Member(key) == nil })
	space, blank := container.Blank()
	var child *Node
	if container.Kind() == Object {
		child = container.Set(key, value)
	} else {
		child = container.Append(value)
	}
	grown := written(t, d)
	if child == nil || grown == nil {
		return
	}
	rest := grown
	for _, c := range data {
		i := bytes.IndexByte(rest, c)
		if i < 0 {
			t.Fatalf("%q is not %q with bytes inserted", grown, data)
		}
		rest = rest[i+1:]
	}
	if !Equal(container.Last().JSON(), value) {
		t.Fatalf("%q does not end in the new value", container.source())
	}
	child.Remove()
	if blank {
		container.Pad(space)
	}
	if back := written(t, d); !bytes.Equal(back, data) {
		t.Fatalf("%q became %q and then %q", data, grown, back)
	}
}

func checkRemoving(t *testing.T, data []byte, pick uint8) {
	d, child := choose(t, data, pick, func(n *Node) bool { return n.parent != nil })
	if child == nil {
		return
	}
	parent, lost := child.parent, strings.Count(child.spelledKey+child.colon+child.text, "/")
	siblings := len(parent.Children()) - 1
	child.Remove()
	shrunk := written(t, d)
	if shrunk != nil && (len(parent.Children()) != siblings || bytes.Count(shrunk, []byte("/")) != bytes.Count(data, []byte("/"))-lost) {
		t.Fatalf("%q lost more than one value: %q", data, shrunk)
	}
}
