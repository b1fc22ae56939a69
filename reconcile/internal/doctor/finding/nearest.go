package finding

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that word is a slip for, or "". It is strict, since an unknown name
// may simply be new: only letter case, separators and a typo or two are passed over.
func Nearest(word string, names []string) string {
	if len(word) > 64 {
		return ""
	}
	fold := func(name string) string {
		return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
	}
	best, least := "", min(2, len(word)/3)+1
	for _, name := range names {
		if distance := levenshtein.ComputeDistance(fold(word), fold(name)); distance < least {
			best, least = name, distance
		}
	}
	return best
}
