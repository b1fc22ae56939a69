package layers

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/problem"
)

// separator joins the parts of a Key. A dot would not do, since the names of settings hold dots.
const separator = "\x00"

// Key names a value at any depth of the configuration, such as hooks.beads.run.
type Key string

// Child returns the key of a value below this one.
func (k Key) Child(names ...string) Key {
	for _, name := range names {
		if k != "" {
			k += separator
		}
		k += Key(name)
	}
	return k
}

// Item returns the key of an item of this list.
func (k Key) Item(i int) Key { return k.Child(strconv.Itoa(i)) }

func (k Key) String() string { return strings.ReplaceAll(string(k), separator, ".") }

// origins remembers what koanf's maps forget.
type origins struct {
	lastSetAt  map[Key]problem.Position
	firstLayer map[Key]int
	rank       map[Key]int // rank numbers the keys in the order in which they first appeared.
}

func newOrigins() origins {
	return origins{lastSetAt: map[Key]problem.Position{}, firstLayer: map[Key]int{}, rank: map[Key]int{}}
}

func (o origins) record(key Key, at problem.Position) {
	o.lastSetAt[key] = at
	if _, seen := o.rank[key]; !seen {
		o.firstLayer[key] = at.Layer
		o.rank[key] = len(o.rank)
	}
}

// inDeclaredOrder returns the names of a map below parent, in the order in which the user wrote them.
func inDeclaredOrder[V any](o origins, parent Key, values map[string]V) []string {
	return slices.SortedFunc(maps.Keys(values), func(a, b string) int { return o.rank[parent.Child(a)] - o.rank[parent.Child(b)] })
}
