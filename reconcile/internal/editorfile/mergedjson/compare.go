package mergedjson

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// comparer compares handlers by what they mean to one editor.
type comparer struct{ editor *schemas.Editor }

// sameMatcher reports whether two handlers of one event run on the same occasions.
func (c comparer) sameMatcher(a, b format.Handler) bool {
	matchesAll := func(matcher string) bool { return matcher == "" || matcher == "*" || matcher == ".*" }
	return a.Matcher == b.Matcher || (matchesAll(a.Matcher) && matchesAll(b.Matcher)) ||
		slices.Contains(c.editor.Events.IgnoreMatcher, a.Event)
}

// sameHook reports whether two handlers are one hook, whatever their other fields.
func (c comparer) sameHook(a, b format.Handler) bool {
	return a.Event == b.Event && a.Call == b.Call && c.sameMatcher(a, b)
}

// supersedes reports whether a wanted handler leaves no place for an old one.
func (c comparer) supersedes(wanted, old format.Handler) bool {
	if wanted.Counting != "" {
		return old.Counting != ""
	}
	return wanted.Event == old.Event && (wanted.TakesOver(old.Command) || c.sameHook(wanted, old))
}

// disjoint reports whether two matchers are plain lists of names that cannot both match. One
// command under each is then two hooks, and not one hook doubled.
func (c comparer) disjoint(a, b string) bool {
	namesA, namesB := c.toolNames(a), c.toolNames(b)
	return namesA != nil && namesB != nil && !slices.ContainsFunc(namesA, func(x string) bool {
		// To most editors a name is a pattern that may match part of a longer one.
		return slices.ContainsFunc(namesB, func(y string) bool { return strings.Contains(x, y) || strings.Contains(y, x) })
	})
}

// toolNames returns the names that a matcher lists, with their aliases, or nil if it is more than a list.
func (c comparer) toolNames(matcher string) []string {
	list := strings.TrimSuffix(strings.TrimPrefix(matcher, "^("), ")$")
	if list == "" || strings.ContainsAny(list, `.*+?[](){}^$\`) {
		return nil
	}
	names := strings.Split(strings.NewReplacer(",", "|", " ", "").Replace(list), "|")
	for _, name := range names {
		names = append(names, c.editor.Tools.Aliases[name]...)
	}
	return names
}

// managedFields returns the fields that are removed from a handler when x7.yaml does not set them.
// Any other field that x7 did not write is the user's.
func (c comparer) managedFields() []string {
	shape := c.editor.Shape
	return slices.Concat(shape.Keys.Variants, []string{shape.Keys.Timeout}, slices.Collect(maps.Values(shape.CommandKeys)))
}

// satisfies reports whether a slot already is the wanted handler.
func (c comparer) satisfies(s *slot, wanted format.Handler) bool {
	fields := jsonedit.Value(wanted.Fields)
	differs := func(key string) bool { return !c.sameField(key, s.node, fields) }
	return c.sameMatcher(s.Handler, wanted) && !slices.ContainsFunc(append(fieldKeys(wanted), c.managedFields()...), differs)
}

// sameField reports whether a field means the same in two handlers. An editor may read a timeout in two units.
func (c comparer) sameField(key string, a, b *jsonedit.Node) bool {
	shape, first, second := c.editor.Shape, a.Member(key), b.Member(key)
	if key != shape.Keys.Timeout || first.Kind() != jsonedit.Number || second.Kind() != jsonedit.Number {
		return jsonedit.Equal(first.JSON(), second.JSON())
	}
	length := func(timeout *jsonedit.Node) float64 {
		units, _ := strconv.ParseFloat(timeout.JSON(), 64) // A number that is too large becomes infinity.
		return units * float64(shape.UnitOf(units))
	}
	return length(first) == length(second)
}

func fieldKeys(h format.Handler) (keys []string) {
	for _, member := range jsonedit.Value(h.Fields).Children() {
		keys = append(keys, member.Key())
	}
	return keys
}

// findClaimed returns the eligible slot that a claim was made on, or nil. It tries the surest sign first.
func (c comparer) findClaimed(claim format.Claim, slots []*slot, eligible func(*slot) bool) *slot {
	return firstWhere(slots,
		func(s *slot) bool { return c.sameHook(s.Handler, claim.Handler) && eligible(s) },
		func(s *slot) bool { return s.Command == claim.Command && !claim.CommandRepeats && eligible(s) },
		func(s *slot) bool { return claim.Counting != "" && s.Counting == claim.Counting && eligible(s) })
}

// firstWhere returns the first element that passes the earliest test that any passes, or nil.
func firstWhere[T any](elements []*T, tests ...func(*T) bool) *T {
	for _, test := range tests {
		if i := slices.IndexFunc(elements, test); i >= 0 {
			return elements[i]
		}
	}
	return nil
}
