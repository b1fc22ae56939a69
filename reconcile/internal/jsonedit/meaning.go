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

// Fingerprint returns a key under which to look for a value among many. Equal values have the same one.
func Fingerprint(value string) string {
	var decoded any
	_ = json.Unmarshal([]byte(value), &decoded) // a number out of range becomes nil, and Equal still decides
	encoded, _ := json.Marshal(decoded)
	return string(encoded)
}

// Quote returns text as a JSON string, with <, > and & as they are.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
