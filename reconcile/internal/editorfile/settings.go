package editorfile

import (
	"cmp"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// setting is one leaf of a JSON object that is merged into a file.
type setting struct {
	Path  jsonedit.Path `json:"path"`
	Role  role          `json:"role"`
	Value string        `json:"value"` // JSON
}

type role string

const (
	scalar    role = "scalar"    // Path has this value
	item      role = "item"      // the list at Path holds this value
	container role = "container" // Path is an object or a list, as Value is
	required  role = "required"  // Path has some value, or the editor ignores the file
)

// flatten returns the leaves of a value at path, in their declared order, each once.
func flatten(path jsonedit.Path, value *jsonedit.Node) []setting {
	switch {
	case !value.IsContainer():
		return []setting{{path, scalar, value.JSON()}}
	case value.Last() == nil && len(path) > 0:
		return []setting{{path, container, value.JSON()}}
	}
	var leaves []setting
	seen := index[bool]{}
	for _, child := range value.Children() {
		if value.Kind() == jsonedit.Object {
			leaves = append(leaves, flatten(path.Key(child.Key()), child)...)
		} else if leaf := (setting{path, item, child.JSON()}); !seen.find(leaf) {
			seen.add(leaf, true)
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

// index finds what goes with a setting, among any number of them.
type index[T any] map[string][]indexed[T]

type indexed[T any] struct {
	value string
	with  T
}

func (s setting) key() string { return string(s.Role) + id(s.Path) + jsonedit.Fingerprint(s.Value) }

func (x index[T]) add(s setting, with T) {
	key := s.key()
	x[key] = append(x[key], indexed[T]{s.Value, with})
}

// find returns what was first added with a setting that means the same as s, or the zero T.
func (x index[T]) find(s setting) (with T) {
	for _, entry := range x[s.key()] {
		if jsonedit.Equal(entry.value, s.Value) {
			return entry.with
		}
	}
	return with
}

func claimsOf(records ...Record) index[*settingClaim] {
	claims := index[*settingClaim]{}
	for _, record := range records {
		for i, c := range record.Settings {
			claims.add(c.setting, &record.Settings[i])
		}
	}
	return claims
}

// settingEdits merges settings into a file, and takes them out again.
type settingEdits struct {
	*pass
	ours, theirs index[*settingClaim]
	wanted       index[bool]
	lists        map[*jsonedit.Node]index[*jsonedit.Node]
}

func newSettingEdits(p *pass) *settingEdits {
	e := &settingEdits{p, claimsOf(p.old), claimsOf(p.others...), index[bool]{}, map[*jsonedit.Node]index[*jsonedit.Node]{}}
	for _, s := range p.want.settings {
		e.wanted.add(s.place(), true)
	}
	return e
}

// place returns what a setting speaks of: for all but an item, its path with any value.
func (s setting) place() setting {
	if s.Role != item {
		s.Value = ""
	}
	return s
}

// abandoned reports whether no base wants a setting any more.
func (e *settingEdits) abandoned(c settingClaim) bool {
	return !e.wanted.find(c.place()) && e.theirs.find(c.setting) == nil
}

// item returns the first item of a list that has a setting's value, as the list was when first asked.
func (e *settingEdits) item(list *jsonedit.Node, s setting) *jsonedit.Node {
	if e.lists[list] == nil && list.Kind() == jsonedit.List {
		e.lists[list] = index[*jsonedit.Node]{}
		for _, node := range list.Children() {
			e.lists[list].add(setting{Value: node.JSON()}, node)
		}
	}
	return e.lists[list].find(setting{Value: s.Value})
}

// release takes out the settings that have left x7.yaml. One that the user has changed is theirs.
func (e *settingEdits) release() {
	for _, c := range slices.Backward(e.old.Settings) {
		if !e.abandoned(c) {
			continue
		}
		parent, key := c.Path[:len(c.Path)-1], c.Path[len(c.Path)-1]
		switch node := e.doc.Root().Unique(c.Path...); {
		case c.Role == item && c.Old == "":
			e.remove(c.Path, e.item(node, c.setting))
		case c.Role != scalar || !jsonedit.Equal(node.JSON(), c.Value):
		case c.Old == "":
			e.remove(parent, node)
		case !jsonedit.Equal(c.Old, c.Value):
			e.peek(parent).Set(key, c.Old)
		}
	}
}

// releaseRequired takes out a key that the editor insists on, unless the user's entries now rely on it.
func (e *settingEdits) releaseRequired() {
	var leaving []*jsonedit.Node
	for _, c := range e.old.Settings {
		if c.Role == required && c.Old == "" && e.abandoned(c) && jsonedit.Equal(e.peek(c.Path).JSON(), c.Value) {
			leaving = append(leaving, e.peek(c.Path))
		}
	}
	if slices.ContainsFunc(e.doc.Root().Children(), func(n *jsonedit.Node) bool { return !hollow(n) && !slices.Contains(leaving, n) }) {
		return
	}
	for _, node := range leaving {
		e.remove(nil, node)
	}
}

// claim puts the wanted settings into the file.
func (e *settingEdits) claim() {
	for _, s := range e.want.settings {
		c := settingClaim{setting: s}
		switch s.Role {
		case container:
			e.ensure(s.Path, jsonedit.Value(s.Value).Kind())
		case item:
			if list := e.ensure(s.Path, jsonedit.List); e.item(list, s) == nil {
				list.Append(s.Value)
			} else {
				c.Old = e.beforeX7(s)
			}
		default:
			c.Old = e.claimScalar(s)
		}
		e.record.Settings = append(e.record.Settings, c)
	}
}

// claimScalar sets a scalar, and returns the value to restore when it leaves.
func (e *settingEdits) claimScalar(s setting) (old string) {
	parent, key := e.ensure(s.Path[:len(s.Path)-1], jsonedit.Object), s.Path[len(s.Path)-1]
	node := parent.Unique(key)
	present := setting{s.Path, s.Role, node.JSON()}
	switch {
	case node == nil:
		parent.Set(key, s.Value)
		return ""
	case s.Role == required, jsonedit.Equal(present.Value, s.Value):
	case node.IsContainer():
		node.Expect(jsonedit.Value(s.Value).Kind())
	case e.theirs.find(present) != nil:
		e.warn("another base sets %s to %s, which stays: make the two x7.yaml files agree", s.Path, present.Value)
	default:
		parent.Set(key, s.Value)
	}
	return e.beforeX7(present)
}

// beforeX7 looks behind a value that is in the file: if a base put it there, to what that base found.
func (e *settingEdits) beforeX7(present setting) string {
	if c := cmp.Or(e.ours.find(present), e.theirs.find(present)); c != nil {
		return c.Old
	}
	return present.Value
}
