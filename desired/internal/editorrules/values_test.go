package editorrules

import (
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func TestAPositiveFieldTakesOnlyNumbersAboveZero(t *testing.T) {
	field := schemas.Field{Path: "limit", Type: "positive"}
	for object, want := range map[string]string{
		`{}`:            "",
		`{"limit":0.5}`: "",
		`{"limit":0}`:   "limit is a number above 0; here it is 0",
		`{"limit":"1"}`: `limit is a number above 0; here it is "1"`,
	} {
		if got := UnmetRequirement(field, []byte(object)); got != want {
			t.Errorf("%s: got %q, want %q", object, got, want)
		}
	}
}
