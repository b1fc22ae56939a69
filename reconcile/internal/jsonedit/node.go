package jsonedit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Path leads from the top of a document to a value, by keys and by indexes in decimal.
type Path []string

// Key returns the path of a member of the object at p.
func (p Path) Key(key string) Path { return append(slices.Clip(p), key) }

func (p Path) String() string {
	if len(p) == 0 {
		return "the top level"
	}
	return strconv.Quote(strings.Join(p, "."))
}

// Kind is the type of a value, worded for a message.
type Kind string

// The kinds of value.
const (
	Absent Kind = ""
	Null   Kind = "null"
	Bool   Kind = "a boolean"
	Number Kind = "a number"
	String Kind = "a string"
	List   Kind = "a list"
	Object Kind = "an object"
)

// added is the offset of a value that the file did not hold.
const added = -1

// Node is a value in a document, and stays good through edits. The nil Node is a value that is
// absent: it reads as empty, and an edit to it does nothing.
type Node struct {
	doc                *Document
	parent, prev, next *Node

	before     string // the comma, comments and white space since the previous value or the bracket
	key        string
	spelledKey string // key as the file has it, in quotes
	colon      string // all that lies between the key and the value
	text, mask string // the value as it was read, and the same as standard JSON
	offset     int    // of text in the source
	indent     string // of the line on which it starts

	inside *contents // nil until a container is looked into
	edited bool      // something inside has changed, so text and mask are out of date
}

// contents is what lies between a container's brackets.
type contents struct {
	first, last *Node
	members     map[string][]*Node
	tail        string // the text after last
}

// Value returns standard JSON as a Node that belongs to no document and cannot be edited.
func Value(json string) *Node {
	if json = strings.Trim(json, whiteSpace); json == "" {
		return nil
	}
	return &Node{text: json, mask: json, offset: added}
}

// Kind returns the type of the value.
func (n *Node) Kind() Kind {
	if n == nil {
		return Absent
	}
	switch n.mask[0] {
	case '{':
		return Object
	case '[':
		return List
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	}
	return Number
}

// IsContainer reports whether the value is an object or a list.
func (n *Node) IsContainer() bool { return n.Kind() == Object || n.Kind() == List }

// Key returns the key of an object's member.
func (n *Node) Key() string { return n.key }

// Text returns a string's value, and "" for any other kind.
func (n *Node) Text() string {
	if n.Kind() != String {
		return ""
	}
	return gjson.Parse(n.mask).Str
}

// JSON returns the value as standard JSON, with its keys and scalars spelled as in the file.
func (n *Node) JSON() string {
	if n == nil {
		return ""
	}
	if !n.edited {
		return n.mask
	}
	var parts []string
	for _, child := range n.Children() {
		if n.Kind() == Object {
			parts = append(parts, child.spelledKey+":"+child.JSON())
		} else {
			parts = append(parts, child.JSON())
		}
	}
	return n.mask[:1] + strings.Join(parts, ",") + n.mask[len(n.mask)-1:]
}

// source returns the value as the file has it.
func (n *Node) source() string {
	if n == nil {
		return ""
	}
	if !n.edited {
		return n.text
	}
	parts := []string{n.mask[:1]}
	for _, child := range n.Children() {
		parts = append(parts, child.before, child.spelledKey, child.colon, child.source())
	}
	return strings.Join(append(parts, n.inside.tail, n.mask[len(n.mask)-1:]), "")
}

// open splits a container into its values, once. Any other value has none.
func (n *Node) open() *contents {
	if !n.IsContainer() {
		return &contents{}
	}
	if n.inside != nil {
		return n.inside
	}
	n.inside = &contents{}
	end := 1
	gjson.Parse(n.mask).ForEach(func(key, value gjson.Result) bool {
		child := &Node{before: n.text[end:value.Index], mask: value.Raw, offset: added}
		if n.Kind() == Object {
			child.before, child.colon = n.text[end:key.Index], n.text[key.Index+len(key.Raw):value.Index]
			child.key, child.spelledKey = key.Str, key.Raw
		}
		if n.offset != added {
			child.offset = n.offset + value.Index
		}
		end = value.Index + len(value.Raw)
		child.text = n.text[value.Index:end]
		n.link(child)
		return true
	})
	n.inside.tail = n.text[end : len(n.text)-1]
	return n.inside
}

// link makes child the last value of an open container.
func (n *Node) link(child *Node) {
	in := n.inside
	child.doc, child.parent, child.prev = n.doc, n, in.last
	if in.last == nil {
		in.first = child
	} else {
		in.last.next = child
	}
	in.last = child
	child.findIndent()
	if n.Kind() == Object {
		if in.members == nil {
			in.members = map[string][]*Node{}
		}
		in.members[child.key] = append(in.members[child.key], child)
	}
}

// Children returns the members of an object, repeated keys included, or the items of a list.
func (n *Node) Children() (children []*Node) {
	for child := n.open().first; child != nil; child = child.next {
		children = append(children, child)
	}
	return children
}

// Last returns the last of Children.
func (n *Node) Last() *Node { return n.open().last }

// Next returns the value that follows in the same container.
func (n *Node) Next() *Node { return n.next }

// Member follows keys as most editors do: of repeated ones, the last counts.
func (n *Node) Member(keys ...string) *Node {
	for _, key := range keys {
		members := n.open().members[key]
		if len(members) == 0 {
			return nil
		}
		n = members[len(members)-1]
	}
	return n
}

// Unique is Member for a path that is being edited: a repeated key on it fails the document.
func (n *Node) Unique(keys ...string) *Node {
	for _, key := range keys {
		if members := n.open().members[key]; len(members) > 1 && n.doc.err == nil {
			n.doc.err = &Error{members[1].Line(), fmt.Sprintf("duplicate key %s, also on line %d", members[1].path(), members[0].Line())}
		}
		n = n.Member(key)
	}
	return n
}

// Expect returns the value if it is of this kind. One that is there and of another fails the document.
func (n *Node) Expect(kind Kind) *Node {
	if n == nil || n.Kind() == kind {
		return n
	}
	if n.doc.err == nil {
		n.doc.err = &Error{n.Line(), fmt.Sprintf("%s is %s, where %s is needed", n.path(), n.Kind(), kind)}
	}
	return nil
}

// Line returns the line of the parsed file on which the value or its key starts; 0 for one added since.
func (n *Node) Line() int {
	if n.offset == added {
		return 0
	}
	return n.doc.lineAt(n.offset - len(n.colon) - len(n.spelledKey))
}

func (n *Node) path() Path {
	switch n.parent.Kind() {
	case Absent:
		return nil
	case List:
		return n.parent.path().Key(strconv.Itoa(slices.Index(n.parent.Children(), n)))
	}
	return n.parent.path().Key(n.key)
}

// HasComment reports whether a comment lies directly between a container's brackets.
func (n *Node) HasComment() bool {
	return strings.Contains(n.open().tail, "/") ||
		slices.ContainsFunc(n.Children(), func(child *Node) bool { return strings.Contains(child.before+child.colon, "/") })
}

// Blank returns the white space in a container that holds neither a value nor a comment.
func (n *Node) Blank() (space string, ok bool) {
	if !n.IsContainer() || n.Last() != nil || n.HasComment() {
		return "", false
	}
	return n.inside.tail, true
}
