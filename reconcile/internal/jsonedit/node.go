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

// Index returns the path of an item of the list at p.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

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

// Node is a value in a document. It is good until the next edit.
type Node struct {
	Kind Kind
	Key  string // its key, if it is a member of an object
	JSON string // standard JSON, with white space where comments were

	from  int // where its key starts; start if it has none
	start int
}

func (n Node) end() int { return n.start + len(n.JSON) }

// Text returns a string's value, and "" for any other kind.
func (n Node) Text() string {
	if n.Kind != String {
		return ""
	}
	return gjson.Parse(n.JSON).Str
}

// Children returns the members of an object, repeated keys included, or the items of a list.
func (n Node) Children() []Node {
	if n.Kind != Object && n.Kind != List {
		return nil
	}
	var children []Node
	gjson.Parse(n.JSON).ForEach(func(key, value gjson.Result) bool {
		child := newNode(value.Raw, n.start+value.Index)
		if n.Kind == Object {
			child.Key, child.from = key.Str, n.start+key.Index
		}
		children = append(children, child)
		return true
	})
	return children
}

// Member returns an object's member as most editors read it: of repeated keys, the last.
func (n Node) Member(key string) Node {
	for _, child := range slices.Backward(n.Children()) {
		if n.Kind == Object && child.Key == key {
			return child
		}
	}
	return Node{}
}

// Value returns standard JSON as a Node that belongs to no document.
func Value(json string) Node {
	return newNode(strings.Trim(json, whiteSpace), 0)
}

func newNode(json string, start int) Node {
	n := Node{JSON: json, from: start, start: start}
	if json == "" {
		return n
	}
	switch json[0] {
	case '{':
		n.Kind = Object
	case '[':
		n.Kind = List
	case '"':
		n.Kind = String
	case 't', 'f':
		n.Kind = Bool
	case 'n':
		n.Kind = Null
	default:
		n.Kind = Number
	}
	return n
}

// Root returns the top value, which is Absent in a blank file.
func (d *Document) Root() Node {
	rest := strings.TrimLeft(d.mask, whiteSpace)
	return newNode(strings.TrimRight(rest, whiteSpace), len(d.mask)-len(rest))
}

// Line returns the line on which a node, or its key, starts.
func (d *Document) Line(n Node) int { return d.lineAt(n.from) }

// HasComment reports whether a comment lies inside a node.
func (d *Document) HasComment(n Node) bool {
	for i := n.start; i < n.end(); i++ {
		if d.text[i] == '/' && d.mask[i] == ' ' {
			return true
		}
	}
	return false
}

// Find returns the value at path, or an Absent one. It refuses a path that is ambiguous because a
// key on it is repeated, or that leads through a value of the wrong type.
func (d *Document) Find(path Path) (Node, error) {
	node := d.Root()
	for depth, step := range path {
		index, err := strconv.Atoi(step)
		switch children := node.Children(); {
		case node.Kind == Absent:
			return Node{}, nil
		case node.Kind == List && err == nil:
			if index < 0 || index >= len(children) {
				return Node{}, nil
			}
			node = children[index]
		case node.Kind == Object:
			node = Node{}
			for _, child := range children {
				if child.Key != step {
					continue
				}
				if node.Kind != Absent {
					return Node{}, &Error{d.Line(child), fmt.Sprintf("duplicate key %s, also on line %d", path[:depth+1], d.Line(node))}
				}
				node = child
			}
		default:
			return Node{}, d.WrongType(path[:depth], node, Object)
		}
	}
	return node, nil
}

// WrongType returns the error for a node at path that is not of the kind needed.
func (d *Document) WrongType(path Path, n Node, needed Kind) error {
	return &Error{d.Line(n), fmt.Sprintf("%s is %s, where %s is needed", path, n.Kind, needed)}
}
