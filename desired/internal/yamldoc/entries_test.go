package yamldoc

import (
	"encoding/json"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

func TestAddEntries(t *testing.T) {
	for name, c := range map[string][2]string{
		"no such key":    {"a: 1", "a: 1\nhooks:\n  new:\n    run: x\n"},
		"no value":       {"hooks: # mine\na: 1\n", "hooks: # mine\n  new:\n    run: x\na: 1\n"},
		"a written null": {"hooks: ~ # mine\n", "hooks: # mine\n  new:\n    run: x\n"},
		"empty braces":   {"hooks: { }\n", "hooks:\n  new:\n    run: x\n"},
		"braces":         {"hooks: {old: {run: y}}\n", "hooks: {new: {run: x}, old: {run: y}}\n"},
		"all in braces":  {"{a: 1}", "{hooks: {new: {run: x}}, a: 1}"},
		"CRLF":           {"hooks:\r\n  old: {}\r\n", "hooks:\r\n  old: {}\r\n  new:\r\n    run: x\r\n"},
		"comments": {
			"hooks:\n    old: {}\n# margin\n    older: {}\n    # unused: {}\n\n# about a\na: 1\n",
			"hooks:\n    old: {}\n# margin\n    older: {}\n    # unused: {}\n    new:\n      run: x\n\n# about a\na: 1\n",
		},
		"a block of text at the end": {"hooks:\n  old:\n    run: |\n      y\n      # z\n", "hooks:\n  old:\n    run: |\n      y\n      # z\n  new:\n    run: x\n"},
		"an alias":                   {"a: &a {old: {}}\nhooks: *a\n", ""},
		"an anchor that is used":     {"hooks: &a\n  old: {}\nb: *a\n", ""},
	} {
		d, err := NewDraft("x7.yaml", []byte(c[0]), "")
		if err != nil {
			t.Fatal(err)
		}
		err = d.AddEntries("hooks", `{"new":{"run":"x"}}`)
		switch got := string(d.Bytes()); {
		case c[1] == "" && (err == nil || got != c[0]):
			t.Errorf("%s: want a refusal, got %q", name, got)
		case c[1] != "" && got != c[1]:
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c[1])
		}
	}
}

func TestAddedTextReadsBack(t *testing.T) {
	pieces := []string{"a", " ", "\n", "\r", "\t", "#", ": ", "'", `"`, `\`, "- ", "{", "]", ",", "yes", "1", "null", "*", "!", "é", "😀", "\u2028", "\x1b"}
	rapid.Check(t, func(t *rapid.T) {
		text := ""
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces") {
			text += piece
		}
		d, _ := NewDraft("x7.yaml", []byte(rapid.SampledFrom([]string{"", "hooks: {old: x}", "hooks:\r\n   old: x\r\n"}).Draw(t, "file")), "")
		object, _ := json.Marshal(map[string]string{"new": text})
		if err := d.AddEntries("hooks", string(object)); err != nil {
			t.Fatal(err)
		}
		var read map[string]map[string]any
		if err := yaml.Unmarshal(d.Bytes(), &read); err != nil || read["hooks"]["new"] != text {
			t.Fatalf("%q reads back as %q: %v", d.Bytes(), read, err)
		}
	})
}
