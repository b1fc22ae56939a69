package jsonedit

import (
	"encoding/json"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// Equal reports whether two standard JSON values mean the same, whatever their white space,
// escapes, order of keys and spelling of numbers.
func Equal(a, b string) bool {
	if a == b {
		return true
	}
	x, y := Value(a), Value(b)
	if x.Kind != y.Kind {
		return false
	}
	if x.Kind == String { // most list items are, and a list is searched once for each
		return x.Text() == y.Text()
	}
	var values [2]any
	for i, text := range []string{a, b} {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&values[i]) != nil {
			return false
		}
	}
	return cmp.Equal(values[0], values[1], cmp.Comparer(sameNumber))
}

// sameNumber tells apart integers too long for a float64, and takes 5.0 for 5.
func sameNumber(a, b json.Number) bool {
	if a == b || !strings.ContainsAny(string(a+b), ".eE") {
		return a == b
	}
	x, errX := a.Float64()
	y, errY := b.Float64()
	return errX == nil && errY == nil && x == y
}

// Quote returns text as a JSON string, with <, > and & as they are.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
