package configblock

import (
	"bytes"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

var hooksPin = schemas.Pin{Table: "features", Key: "hooks"}

func sameFile(a, b []byte) bool {
	return bytes.Equal(a, b) && (a == nil) == (b == nil)
}

func TestPinIsTakenOutWithoutTrace(t *testing.T) {
	for name, original := range map[string][]byte{
		"no file":          nil,
		"empty":            {},
		"another table":    []byte("a = 1\n[mcp]\nb = 2\n"),
		"no final newline": []byte("a = 1"),
		"header last":      []byte("[features]"),
		"has the table":    []byte("[ features ] # ours\r\nweb = false\r\n[mcp]\r\nb = 2\r\n"),
		"dotted keys":      []byte("\uFEFFfeatures.web = false\n[mcp]\n"),
		"in a string":      []byte("note = '''\n[features]\n'''\n[features]\nweb = false\n"),
	} {
		t.Run(name, func(t *testing.T) {
			pinned, err := SetPin(original, hooksPin)
			if err != nil {
				t.Fatal(err)
			}
			values, _ := parseTOML(pinned)
			if features, _ := values["features"].(map[string]any); features["hooks"] != true {
				t.Fatalf("hooks are not pinned in:\n%s", pinned)
			}
			if again, _ := SetPin(pinned, hooksPin); !sameFile(again, pinned) {
				t.Errorf("a second pin gives:\n%s", again)
			}
			if restored, err := RemovePin(pinned, hooksPin); err != nil || !sameFile(restored, original) {
				t.Errorf("restored %q (%v), want %q", restored, err, original)
			}
		})
	}
}

func TestPinLeavesWhatItCannotAddTo(t *testing.T) {
	for text, cause := range map[string]string{
		"[features]\nhooks = false\n": "sets features.hooks to false",
		"features = {web = true}\n":   "inline table",
		"features = 1\n":              "not a table",
		"a = 1\nb =\n":                "line 2",
	} {
		if _, err := SetPin([]byte(text), hooksPin); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func TestHeaderStaysForKeysAddedUnderIt(t *testing.T) {
	pinned, _ := SetPin([]byte("a = 1\n"), hooksPin)
	got, err := RemovePin(append(pinned, "web = false\n"...), hooksPin)
	if want := "a = 1\n[features]\nweb = false\n"; err != nil || string(got) != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestBlocksLeaveInEitherOrder(t *testing.T) {
	for _, original := range [][]byte{nil, {}, []byte("[user]\n\tname = A"), []byte("\uFEFF[user]\r\n")} {
		for _, leaving := range [][]string{{"one", "two"}, {"two", "one"}} {
			data, _ := Prepend(original, "one", "[a]\n")
			data, _ = Prepend(data, "two", "[b]\n")
			data, _ = Prepend(data, "one", "[c]\n")
			if text := string(data); strings.Contains(text, "[a]") || !strings.Contains(text, "[b]") || !strings.Contains(text, "[c]") {
				t.Fatalf("wrong blocks in %q", text)
			}
			for _, name := range leaving {
				data, _ = Prepend(data, name, "")
			}
			if !sameFile(data, original) {
				t.Errorf("after %v left: got %q, want %q", leaving, data, original)
			}
		}
	}
}
