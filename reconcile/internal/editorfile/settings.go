package editorfile

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// otherSetting returns the first claim of another base that matches, or nil.
func (p *pass) otherSetting(matches func(settingClaim) bool) *settingClaim {
	for _, other := range p.others {
		if i := slices.IndexFunc(other.Settings, matches); i >= 0 {
			return &other.Settings[i]
		}
	}
	return nil
}

// abandoned reports whether no base wants a setting any more.
func (p *pass) abandoned(c settingClaim) bool {
	return !slices.ContainsFunc(p.want.settings, c.samePlace) &&
		p.otherSetting(func(other settingClaim) bool { return other.same(c.setting) }) == nil
}

// releaseSettings takes out the settings that have left x7.yaml. One that the user has changed is theirs.
func (p *pass) releaseSettings() {
	for _, c := range slices.Backward(p.old.Settings) {
		if !p.abandoned(c) {
			continue
		}
		switch node := p.peek(c.Path); {
		case c.Role == item && c.Old == "":
			if i := indexOf(node, c.Value); i >= 0 {
				p.remove(c.Path.Index(i))
			}
		case c.Role != scalar || !jsonedit.Equal(node.JSON, c.Value):
		case c.Old == "":
			p.remove(c.Path)
		case !jsonedit.Equal(c.Old, c.Value):
			p.set(c.Path, c.Old)
		}
	}
}

// releaseRequired takes out a key that the editor insists on, unless the user's entries now rely on it.
func (p *pass) releaseRequired() {
	leaving := slices.DeleteFunc(slices.Clone(p.old.Settings), func(c settingClaim) bool {
		return c.Role != required || c.Old != "" || !p.abandoned(c) || !jsonedit.Equal(p.peek(c.Path).JSON, c.Value)
	})
	for _, member := range p.doc.Root().Children() {
		if !p.hollow(member) && !slices.ContainsFunc(leaving, func(c settingClaim) bool { return c.Path[0] == member.Key }) {
			return
		}
	}
	for _, c := range leaving {
		p.remove(c.Path)
	}
}

func indexOf(list jsonedit.Node, value string) int {
	if list.Kind != jsonedit.List {
		return -1
	}
	return slices.IndexFunc(list.Children(), func(n jsonedit.Node) bool { return jsonedit.Equal(n.JSON, value) })
}

func (p *pass) claimSettings() {
	for _, s := range p.want.settings {
		c := settingClaim{setting: s}
		switch s.Role {
		case container:
			p.ensure(s.Path, jsonedit.Value(s.Value).Kind)
		case item:
			p.ensure(s.Path, jsonedit.List)
			if indexOf(p.find(s.Path), s.Value) < 0 {
				p.append(s.Path, s.Value)
			} else {
				c.Old = p.beforeX7(s, s.Value)
			}
		default:
			c.Old = p.claimScalar(s)
		}
		p.record.Settings = append(p.record.Settings, c)
	}
}

// claimScalar sets a scalar, and returns the value to restore when it leaves.
func (p *pass) claimScalar(s setting) (old string) {
	p.ensure(s.Path[:len(s.Path)-1], jsonedit.Object)
	node := p.find(s.Path)
	present := setting{s.Path, s.Role, node.JSON}
	switch {
	case node.Kind == jsonedit.Absent:
		p.set(s.Path, s.Value)
		return ""
	case s.Role == required, jsonedit.Equal(node.JSON, s.Value):
	case node.Kind == jsonedit.Object || node.Kind == jsonedit.List:
		p.err = p.doc.WrongType(s.Path, node, jsonedit.Value(s.Value).Kind)
	case p.otherSetting(func(other settingClaim) bool { return other.same(present) }) != nil:
		p.warn("another base sets %s to %s, which stays: make the two x7.yaml files agree", s.Path, node.JSON)
	default:
		p.set(s.Path, s.Value)
	}
	return p.beforeX7(s, node.JSON)
}

// beforeX7 looks behind a value that is in the file: if a base put it there, to what that base found.
func (p *pass) beforeX7(s setting, value string) string {
	s.Value = value
	wrote := func(c settingClaim) bool { return c.same(s) }
	if i := slices.IndexFunc(p.old.Settings, wrote); i >= 0 {
		return p.old.Settings[i].Old
	}
	if other := p.otherSetting(wrote); other != nil {
		return other.Old
	}
	return value
}
