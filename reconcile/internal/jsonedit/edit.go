package jsonedit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Set replaces the value of an object's member, or adds the member at the end, and returns it.
// value is standard JSON.
func (n *Node) Set(key, value string) *Node {
	if !n.takes(Object, value) {
		return nil
	}
	member := n.Unique(key)
	if member == nil {
		return n.add(&Node{key: key, spelledKey: Quote(key), colon: n.doc.style.colon}, value)
	}
	member.fill(value, layout{oneLine: !member.startsLine(), indent: member.indent})
	return member
}

// Append adds an item at the end of a list, and returns it. value is standard JSON.
func (n *Node) Append(value string) *Node {
	if !n.takes(List, value) {
		return nil
	}
	return n.add(&Node{}, value)
}

// Become makes an object mean the same as another, given as standard JSON, and leaves alone each
// member that already does.
func (n *Node) Become(object string) {
	if !n.takes(Object, object) {
		return
	}
	target := Value(object)
	for _, member := range target.Children() {
		if !Equal(n.Unique(member.key).JSON(), member.JSON()) {
			n.Set(member.key, member.JSON())
		}
	}
	for _, member := range slices.Backward(n.Children()) {
		if target.Member(member.key) == nil {
			member.Remove()
		}
	}
}

// Pad gives a Blank container this white space.
func (n *Node) Pad(space string) {
	if old, ok := n.Blank(); ok && old != space {
		n.inside.tail = space
		n.touch()
	}
}

func (n *Node) takes(kind Kind, value string) bool {
	if n.Expect(kind) != nil && n.doc.err == nil && !json.Valid([]byte(value)) {
		n.doc.err = &Error{Cause: fmt.Sprintf("the new value %.80q is not JSON", value)}
	}
	return n != nil && n.doc.err == nil
}

// touch marks a container and those above it as edited. It refuses a place that is ambiguous.
func (n *Node) touch() {
	for ; n != nil; n = n.parent {
		n.edited = true
		n.parent.Unique(n.key)
	}
}

// fill gives a node a new value.
func (n *Node) fill(value string, at layout) {
	n.text = n.doc.style.format(Value(value), at)
	n.mask, n.offset, n.inside, n.edited = n.text, added, nil, false
	n.parent.touch()
}

func (n *Node) add(child *Node, value string) *Node {
	in, s := n.open(), n.doc.style
	end := scan(in.tail)
	kept, rest := in.tail[:end.settled], in.tail[end.settled:]
	at := layout{indent: n.indent + s.unit}
	lead := s.newline + at.indent
	switch last := in.last; {
	case last != nil && last.startsLine():
		at.indent, lead = last.indent, s.newline+last.indent
	case end.lineComment, last == nil && strings.Contains(rest, "\n"):
	case last == nil && !end.comment && (n.parent == nil || n.startsLine()):
		kept, rest = in.tail, s.newline+n.indent
	case last == nil && !end.comment:
		at.oneLine, lead = true, rest
	default:
		// It joins the line on which the last value ends, and spreads out only if that one does.
		at, lead = layout{oneLine: !strings.Contains(last.source(), "\n")}, s.space
		if last != nil {
			at.indent = last.indent
		}
	}
	if end.comma >= 0 {
		rest = "," + rest
	} else if in.last != nil {
		kept = "," + kept
	}
	child.before, in.tail = kept+lead, rest
	n.link(child)
	child.fill(value, at)
	return child
}

// Remove takes a member or an item out, with its comma and the white space that came with it.
func (n *Node) Remove() {
	if n == nil || n.parent == nil {
		return
	}
	n.parent.Unique(n.key)
	n.parent.touch()
	in := n.parent.inside
	delete(in.members, n.key)
	if n.prev == nil {
		in.first = n.next
	} else {
		n.prev.next = n.next
	}
	if n.next == nil {
		in.tail, in.last = n.closeGap(in.tail), n.prev
	} else {
		n.next.before, n.next.prev = n.closeGap(n.next.before), n.prev
		n.next.findIndent()
	}
	n.parent = nil
}

// closeGap returns what takes the place of a value and of the text on both sides of it.
func (n *Node) closeGap(following string) string {
	before, after := scan(n.before), scan(following)
	switch {
	case n.prev == nil && n.next == nil && !before.comment && !after.comment:
		return ""
	case n.next != nil && !after.comment:
		return n.before
	}
	following = without(following, after.comma)
	kept := n.before[:before.settled]
	restOfLine, _, endsLine := strings.Cut(following, "\n")
	crowded := !endsLine || strings.Trim(restOfLine, whiteSpace) != ""
	if crowded && (before.lineComment || after.comment && strings.Contains(n.before[before.settled:], "\n")) {
		// What follows needs the line break, or reads better with it.
		kept, following = n.before, strings.TrimLeft(following, " \t")
	}
	if after.comma < 0 {
		kept = without(kept, before.comma)
	}
	return kept + following
}

// without returns text less the byte at an offset, if that is not negative.
func without(text string, offset int) string {
	if offset < 0 {
		return text
	}
	return text[:offset] + text[offset+1:]
}

// gap describes the text between two values, or between a value and a bracket.
type gap struct {
	comma       int  // its offset; -1 if there is none
	settled     int  // the end of its last comma or comment: only white space follows
	comment     bool // it holds one
	lineComment bool // what ends at settled is a comment that runs to the end of its line
}

func scan(text string) gap {
	g := gap{comma: -1}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ',':
			g.comma, g.settled, g.lineComment = i, i+1, false
		case '/':
			g.comment, g.lineComment = true, text[i+1] == '/'
			g.settled = i + commentLength(text[i:])
			i = g.settled - 1
		}
	}
	return g
}
