package editorfile

import (
	"maps"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// origin is what x7 must know of an object or a list to leave it as it was. One that held
// something of the user's needs none.
type origin struct {
	Path jsonedit.Path `json:"path"`
	// Made is set if x7 made it. Otherwise it was there, and held nothing but Space.
	Made  bool   `json:"made,omitempty"`
	Space string `json:"space,omitempty"`
}

// id makes a path a key for a map.
func id(path jsonedit.Path) (key string) {
	for _, step := range path {
		key += jsonedit.Quote(step)
	}
	return key
}

// peek returns the value at a path as an editor would read it.
func (p *pass) peek(path jsonedit.Path) *jsonedit.Node { return p.doc.Root().Member(path...) }

// ensure returns the container at path, making it and the objects above it where there is none.
func (p *pass) ensure(path jsonedit.Path, kind jsonedit.Kind) *jsonedit.Node {
	node := p.doc.Root()
	if len(path) > 0 {
		parent := p.ensure(path[:len(path)-1], jsonedit.Object)
		if node = parent.Unique(path[len(path)-1]); node == nil {
			return p.create(parent, path, kind)
		}
	}
	if _, known := p.origins[id(path)]; !known {
		if space, blank := node.Blank(); blank {
			p.origins[id(path)] = origin{Path: path, Space: space}
		}
	}
	return node.Expect(kind)
}

func (p *pass) create(parent *jsonedit.Node, path jsonedit.Path, kind jsonedit.Kind) *jsonedit.Node {
	empty := "{}"
	if kind == jsonedit.List {
		empty = "[]"
	}
	p.markMade(path)
	return parent.Set(path[len(path)-1], empty)
}

func (p *pass) markMade(path jsonedit.Path) { p.origins[id(path)] = origin{Path: path, Made: true} }

// remove takes a value out, and notes its container as one that x7 may have emptied.
func (p *pass) remove(from jsonedit.Path, node *jsonedit.Node) {
	if node != nil {
		node.Remove()
		p.thinned[id(from)] = true
	}
}

// hollow reports whether a node is a container that can go without taking anything with it.
func hollow(n *jsonedit.Node) bool {
	_, blank := n.Blank()
	return blank
}

// prune deals with the containers that are now empty: one that x7 made goes, unless a base needs
// it, and one that x7 found empty gets its white space back.
func (p *pass) prune() {
	needed := p.needed()
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(p.origins))) { // each before those above it
		o := p.origins[key]
		switch node := p.peek(o.Path); {
		case !node.IsContainer():
			delete(p.origins, key)
		case !hollow(node):
		case !o.Made && p.thinned[key]:
			node.Pad(o.Space)
		case o.Made && needed[key] != node.Kind():
			p.remove(o.Path[:len(o.Path)-1], node)
			delete(p.origins, key)
		}
	}
}

// needed returns the containers that must stay even if they are empty, with the kind of each.
func (p *pass) needed() map[string]jsonedit.Kind {
	kinds := map[string]jsonedit.Kind{}
	need := func(s setting) {
		for depth := range s.Path {
			kinds[id(s.Path[:depth])] = jsonedit.Object
		}
		switch s.Role {
		case item:
			kinds[id(s.Path)] = jsonedit.List
		case container:
			kinds[id(s.Path)] = jsonedit.Value(s.Value).Kind()
		}
	}
	for _, other := range p.others {
		for _, c := range other.Settings {
			if c.Role == container {
				need(c.setting)
			}
		}
	}
	for _, s := range p.want.settings {
		need(s)
	}
	for _, h := range p.want.handlers {
		need(setting{Path: p.hooksPath().Key(h.Event), Role: item})
	}
	return kinds
}
