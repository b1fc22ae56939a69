package mergedjson

import (
	"cmp"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// settingIndex finds what goes with a setting, among any number of them.
type settingIndex[T any] map[string][]indexed[T]

type indexed[T any] struct {
	value string
	with  T
}

func indexKey(s format.Setting) string {
	return string(s.Role) + pathID(s.Path) + jsonedit.Fingerprint(s.Value)
}

func (x settingIndex[T]) add(s format.Setting, with T) {
	key := indexKey(s)
	x[key] = append(x[key], indexed[T]{s.Value, with})
}

// find returns what was first added with a setting that means the same as s, or the zero T.
func (x settingIndex[T]) find(s format.Setting) (with T) {
	for _, entry := range x[indexKey(s)] {
		if jsonedit.Equal(entry.value, s.Value) {
			return entry.with
		}
	}
	return with
}

func claimsOf(records ...format.Record) settingIndex[*format.SettingClaim] {
	claims := settingIndex[*format.SettingClaim]{}
	for _, record := range records {
		for i, c := range record.Settings {
			claims.add(c.Setting, &record.Settings[i])
		}
	}
	return claims
}

// settingEdits merges settings into a file, and takes them out again.
type settingEdits struct {
	file     *tree
	warnings *warnings
	wanted   []format.Setting
	old      []format.SettingClaim

	ownClaims, otherClaims settingIndex[*format.SettingClaim]
	wantedTargets          settingIndex[bool]
	// items indexes each list that findItem has looked into.
	items map[*jsonedit.Node]settingIndex[*jsonedit.Node]
}

func newSettingEdits(request format.Request, wanted []format.Setting, file *tree, warnings *warnings) *settingEdits {
	e := &settingEdits{
		file: file, warnings: warnings, wanted: wanted, old: request.Record.Settings,
		ownClaims: claimsOf(request.Record), otherClaims: claimsOf(request.Others...),
		wantedTargets: settingIndex[bool]{}, items: map[*jsonedit.Node]settingIndex[*jsonedit.Node]{},
	}
	for _, s := range wanted {
		e.wantedTargets.add(targetOf(s), true)
	}
	return e
}

// targetOf returns what a setting is about: an item's value in its list, or any other setting's path with any value.
func targetOf(s format.Setting) format.Setting {
	if s.Role != format.Item {
		s.Value = ""
	}
	return s
}

// isAbandoned reports whether no base wants a setting any more.
func (e *settingEdits) isAbandoned(c format.SettingClaim) bool {
	return !e.wantedTargets.find(targetOf(c.Setting)) && e.otherClaims.find(c.Setting) == nil
}

// findItem returns the first item of a list that has a setting's value, as the list was when first asked.
func (e *settingEdits) findItem(list *jsonedit.Node, s format.Setting) *jsonedit.Node {
	if e.items[list] == nil && list.Kind() == jsonedit.List {
		e.items[list] = settingIndex[*jsonedit.Node]{}
		for _, node := range list.Children() {
			e.items[list].add(format.Setting{Value: node.JSON()}, node)
		}
	}
	return e.items[list].find(format.Setting{Value: s.Value})
}

// releaseAbandoned takes out the settings that have left x7.yaml. One that the user has changed is theirs.
func (e *settingEdits) releaseAbandoned() {
	for _, c := range slices.Backward(e.old) {
		if !e.isAbandoned(c) {
			continue
		}
		parent, key := c.Path[:len(c.Path)-1], c.Path[len(c.Path)-1]
		switch node := e.file.uniqueAt(c.Path); {
		case c.Role == format.Item && c.Old == "":
			e.file.remove(c.Path, e.findItem(node, c.Setting))
		case c.Role != format.Scalar || !jsonedit.Equal(node.JSON(), c.Value):
		case c.Old == "":
			e.file.remove(parent, node)
		case !jsonedit.Equal(c.Old, c.Value):
			e.file.at(parent).Set(key, c.Old)
		}
	}
}

// releaseRequired takes out a key that the editor insists on, unless the user's entries now rely on it.
func (e *settingEdits) releaseRequired() {
	var leaving []*jsonedit.Node
	for _, c := range e.old {
		if c.Role == format.Required && c.Old == "" && e.isAbandoned(c) && jsonedit.Equal(e.file.at(c.Path).JSON(), c.Value) {
			leaving = append(leaving, e.file.at(c.Path))
		}
	}
	if slices.ContainsFunc(e.file.doc.Root().Children(), func(n *jsonedit.Node) bool { return !isBlank(n) && !slices.Contains(leaving, n) }) {
		return
	}
	for _, node := range leaving {
		e.file.remove(nil, node)
	}
}

// claimWanted puts the wanted settings into the file, and returns the claims on them.
func (e *settingEdits) claimWanted() []format.SettingClaim {
	var claims []format.SettingClaim
	for _, s := range e.wanted {
		c := format.SettingClaim{Setting: s}
		switch s.Role {
		case format.EmptyContainer:
			e.file.ensure(s.Path, jsonedit.Value(s.Value).Kind())
		case format.Item:
			list := e.file.ensure(s.Path, jsonedit.List)
			if e.findItem(list, s) == nil {
				list.Append(s.Value)
			} else {
				c.Old = e.beforeX7(s)
			}
		default:
			c.Old = e.claimScalar(s)
		}
		claims = append(claims, c)
	}
	return claims
}

// claimScalar sets a scalar, and returns the value to restore when it leaves.
func (e *settingEdits) claimScalar(s format.Setting) (old string) {
	parent, key := e.file.ensure(s.Path[:len(s.Path)-1], jsonedit.Object), s.Path[len(s.Path)-1]
	node := parent.Unique(key)
	present := format.Setting{Path: s.Path, Role: s.Role, Value: node.JSON()}
	switch {
	case node == nil:
		parent.Set(key, s.Value)
		return ""
	case s.Role == format.Required, jsonedit.Equal(present.Value, s.Value):
	case node.IsContainer():
		node.Expect(jsonedit.Value(s.Value).Kind())
	case e.otherClaims.find(present) != nil:
		e.warnings.addf("another x7.yaml sets %s to %s, which stays: make the two files agree", s.Path, present.Value)
	default:
		parent.Set(key, s.Value)
	}
	return e.beforeX7(present)
}

// beforeX7 returns what a setting in the file was before x7 came. If a base put it there, that is what the base found.
func (e *settingEdits) beforeX7(present format.Setting) string {
	if c := cmp.Or(e.ownClaims.find(present), e.otherClaims.find(present)); c != nil {
		return c.Old
	}
	return present.Value
}
