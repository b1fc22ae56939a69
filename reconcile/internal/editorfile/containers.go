package editorfile

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// find returns the value at a path that is being edited, and fails the pass if that is unsafe.
func (p *pass) find(path jsonedit.Path) (node jsonedit.Node) {
	if p.err == nil {
		node, p.err = p.doc.Find(path)
	}
	return node
}

// peek returns the value at a path of keys as an editor would read it, and never fails.
func (p *pass) peek(path jsonedit.Path) jsonedit.Node {
	node := p.doc.Root()
	for _, key := range path {
		node = node.Member(key)
	}
	return node
}

func (p *pass) set(path jsonedit.Path, value string) {
	if p.err == nil {
		p.err = p.doc.Set(path[:len(path)-1], path[len(path)-1], value)
	}
}

func (p *pass) append(list jsonedit.Path, value string) {
	if p.err == nil {
		p.err = p.doc.Append(list, value)
	}
}

func (p *pass) remove(path jsonedit.Path) {
	if p.err == nil {
		p.err = p.doc.Remove(path)
	}
}

// ensure makes a container at path, and the objects above it, where there is none.
func (p *pass) ensure(path jsonedit.Path, kind jsonedit.Kind) {
	if len(path) == 0 {
		return
	}
	p.ensure(path[:len(path)-1], jsonedit.Object)
	switch node := p.find(path); node.Kind {
	case kind:
	case jsonedit.Absent:
		p.create(path, kind)
	default:
		p.err = p.doc.WrongType(path, node, kind)
	}
}

func (p *pass) create(path jsonedit.Path, kind jsonedit.Kind) {
	empty := "{}"
	if kind == jsonedit.List {
		empty = "[]"
	}
	p.set(path, empty)
	p.markCreated(path)
}

func (p *pass) markCreated(path jsonedit.Path) {
	if !slices.ContainsFunc(p.record.Created, func(made jsonedit.Path) bool { return slices.Equal(made, path) }) {
		p.record.Created = append(p.record.Created, path)
	}
}

// hollow reports whether a node is a container that can go without taking anything with it.
func (p *pass) hollow(n jsonedit.Node) bool {
	return (n.Kind == jsonedit.Object || n.Kind == jsonedit.List) && len(n.Children()) == 0 && !p.doc.HasComment(n)
}

// prune removes the containers that x7 made, once they are empty and no base needs them.
func (p *pass) prune() {
	deepestFirst := slices.Clone(p.record.Created)
	slices.SortStableFunc(deepestFirst, func(a, b jsonedit.Path) int { return len(b) - len(a) })
	for _, path := range deepestFirst {
		if node := p.peek(path); p.hollow(node) && !p.needed(path, node.Kind) {
			p.remove(path)
		}
	}
	p.record.Created = slices.DeleteFunc(p.record.Created, func(path jsonedit.Path) bool {
		kind := p.peek(path).Kind
		return kind != jsonedit.Object && kind != jsonedit.List
	})
}

func (p *pass) needed(path jsonedit.Path, kind jsonedit.Kind) bool {
	return slices.ContainsFunc(p.want.settings, func(s setting) bool { return s.needs(path, kind) }) ||
		slices.ContainsFunc(p.want.handlers, func(h handler) bool {
			return setting{Path: p.hooksPath().Key(h.Event), Role: item}.needs(path, kind)
		}) ||
		p.otherSetting(func(c settingClaim) bool { return c.Role == container && c.needs(path, kind) }) != nil
}
