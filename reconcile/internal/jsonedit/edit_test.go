package jsonedit

import (
	"strings"
	"testing"
)

func edited(t *testing.T, text string, edit func(root *Node)) string {
	t.Helper()
	d, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	d.Begin()
	edit(d.Root())
	data, err := d.Bytes()
	if err != nil {
		t.Fatalf("editing %q: %v", text, err)
	}
	return string(data)
}

func TestAddingFollowsTheFilesStyle(t *testing.T) {
	for name, c := range map[string]struct{ in, want string }{
		"two spaces":       {"{\n  \"a\": 1\n}\n", "{\n  \"a\": 1,\n  \"k\": [\n    1,\n    2\n  ]\n}\n"},
		"tabs and CRLF":    {"{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"a\": 1,\r\n\t\"k\": [\r\n\t\t1,\r\n\t\t2\r\n\t]\r\n}"},
		"no indentation":   {"{\n\"a\": 1\n}", "{\n\"a\": 1,\n\"k\": [\n1,\n2\n]\n}"},
		"all indented":     {"  {\n   \"a\": 1\n  }", "  {\n   \"a\": 1,\n   \"k\": [\n    1,\n    2\n   ]\n  }"},
		"minified":         {`{"a":1}`, `{"a":1,"k":[1,2]}`},
		"one line":         {`{ "a": 1 }`, `{ "a": 1, "k": [1, 2] }`},
		"Xcode's colon":    {`{"a" : 1}`, `{"a" : 1, "k" : [1, 2]}`},
		"aligned values":   {`{"a":   1}`, `{"a":   1, "k": [1, 2]}`},
		"a BOM":            {"\uFEFF{\"a\":1}", "\uFEFF{\"a\":1,\"k\":[1,2]}"},
		"empty":            {"{}\n", "{\n  \"k\": [\n    1,\n    2\n  ]\n}\n"},
		"a trailing comma": {"{\n \"a\": 1,\n}", "{\n \"a\": 1,\n \"k\": [\n  1,\n  2\n ],\n}"},
		"a line comment":   {"{\n \"a\": 1 // a, }\n}", "{\n \"a\": 1, // a, }\n \"k\": [\n  1,\n  2\n ]\n}"},
		"a block comment":  {`{"a":1/* "k": 0 */}`, `{"a":1,/* "k": 0 */"k":[1,2]}`},
		"only a comment":   {"{\n\t// none\n}", "{\n\t// none\n\t\"k\": [\n\t\t1,\n\t\t2\n\t]\n}"},
		"odd spellings":    {`{"\u0061":1.50e+3,"é":"\/"}`, `{"\u0061":1.50e+3,"é":"\/","k":[1,2]}`},
		"Latin-1":          {"{\"a\":\"caf\xe9\"}", "{\"a\":\"caf\xe9\",\"k\":[1,2]}"},
	} {
		t.Run(name, func(t *testing.T) {
			got := edited(t, c.in, func(root *Node) { root.Set("k", "[1,2]") })
			if got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
			if back := edited(t, got, func(root *Node) { root.Member("k").Remove() }); back != c.in {
				t.Errorf("removing gave %q, want %q", back, c.in)
			}
		})
	}
}

func TestAppendingFollowsTheList(t *testing.T) {
	for in, want := range map[string]string{
		"{\n  \"l\": [\"a\"]\n}":              "{\n  \"l\": [\"a\", {\"b\": 1}]\n}",
		"{\n  \"l\": []\n}":                   "{\n  \"l\": [\n    {\n      \"b\": 1\n    }\n  ]\n}",
		"{\n  \"l\": [\n  ]\n}":               "{\n  \"l\": [\n    {\n      \"b\": 1\n    }\n  ]\n}",
		"{\n  \"l\": [{\n    \"a\": 1\n  }]}": "{\n  \"l\": [{\n    \"a\": 1\n  }, {\n    \"b\": 1\n  }]}",
		`{"l": [ ]}`:                          `{"l": [ {"b": 1} ]}`,
	} {
		if got := edited(t, in, func(root *Node) { root.Member("l").Append(`{"b":1}`) }); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", in, got, want)
		}
	}
}

func TestABlankFileGetsAnObject(t *testing.T) {
	for in, want := range map[string]string{
		"": "{}\n", "\uFEFF": "\uFEFF{}\n", "\r\n": "\r\n{}\r\n", "// mine\n": "// mine\n{}\n", "// mine": "// mine\n{}",
	} {
		if got := edited(t, in, func(*Node) {}); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestRemovingKeepsWhatIsAround(t *testing.T) {
	for in, want := range map[string]string{
		`{"k":1}`:                             `{}`,
		`{"k": 1, "b": 2}`:                    `{"b": 2}`,
		`{"a": 0, "k": {/* goes */}, "b": 2}`: `{"a": 0, "b": 2}`,
		"{\n \"a\": 0, // a\n \"k\": 1,\n \"b\": 2\n}": "{\n \"a\": 0, // a\n \"b\": 2\n}",
		"{\n \"a\": 0,\n \"k\": 1, // k\n \"b\": 2\n}": "{\n \"a\": 0,\n // k\n \"b\": 2\n}",
		"{\n \"a\": 0,\n \"k\": 1,\n // b\n \"b\": 2}": "{\n \"a\": 0,\n // b\n \"b\": 2}",
		"{\n \"a\": 0, // a\n \"k\": 1}":               "{\n \"a\": 0 // a\n }",
		"{\n // all\n \"k\": 1\n}":                     "{\n // all\n}",
		"{\n  \"k\": 1\n, \"b\": 2\n}":                 "{\n  \"b\": 2\n}",
	} {
		if got := edited(t, in, func(root *Node) { root.Member("k").Remove() }); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", in, got, want)
		}
	}
}

func TestBecomeTouchesOnlyWhatDiffers(t *testing.T) {
	got := edited(t, `{ "same": 5.0, "\u0073et" /* c */ : "old", "gone": 1, "deep": {"b":2,"a":1} }`, func(root *Node) {
		root.Become(`{"deep":{"a":1,"b":2},"same":5,"set":"new","added":true}`)
	})
	if want := `{ "same": 5.0, "\u0073et" /* c */ : "new", "deep": {"b":2,"a":1}, "added": true }`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnUnsafeEditFailsTheDocument(t *testing.T) {
	const text = "{\n\"a\": {\"b\": [7]},\n\"twice\": {\"k\": 1},\n\"tw\\u0069ce\": {\"k\": 2}\n}"
	for want, edit := range map[string]func(*Node){
		`line 2: "a.b" is a list, where an object is needed`:  func(root *Node) { root.Member("a", "b").Set("k", "1") },
		`line 2: "a.b.0" is a number, where a list is needed`: func(root *Node) { root.Member("a", "b").Last().Append("1") },
		`line 1: the top level is an object, where a list`:    func(root *Node) { root.Append("1") },
		`line 4: duplicate key "twice", also on line 3`:       func(root *Node) { root.Set("twice", "1") },
		`line 4: duplicate key "twice", also`:                 func(root *Node) { root.Member("twice", "k").Remove() },
		`line 4: duplicate key`:                               func(root *Node) { root.Member("twice").Remove() },
		`the new value "{" is not JSON`:                       func(root *Node) { root.Set("k", "{") },
		`after the change, the file is larger than the limit`: func(root *Node) { root.Set("k", Quote(strings.Repeat("x", MaxSize))) },
	} {
		d, err := Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		// Lines are those of the file as it was read, whatever has been added above them since.
		d.Root().Member("a").Set("early", "[1,2,3]")
		edit(d.Root())
		if data, err := d.Bytes(); data != nil || err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARepeatedKeyOffThePathIsLeftAlone(t *testing.T) {
	got := edited(t, `{"a":1,"a":2}`, func(root *Node) { root.Set("k", root.Member("a").JSON()) })
	if want := `{"a":1,"a":2,"k":2}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[true]}`, ` { "b": [ true ], "\u0061": 1.0 } `, true},
		{`"<é>"`, `"\u003c\u00e9\u003e"`, true},
		{`5e3`, `5000`, true},
		{`12345678901234567891`, `12345678901234567892`, false},
		{`[1,2]`, `[2,1]`, false},
		{`"1"`, `1`, false},
		{`null`, ``, false},
		{`{"a":null}`, `{}`, false},
	} {
		if got := Equal(c.a, c.b); got != c.want {
			t.Errorf("Equal(%s, %s) = %v", c.a, c.b, got)
		}
		if c.want && Fingerprint(c.a) != Fingerprint(c.b) {
			t.Errorf("%s and %s have different fingerprints", c.a, c.b)
		}
	}
}
