package jsonedit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Begin gives a blank file an empty object, after its comments. It leaves any other file alone.
func (d *Document) Begin() {
	if d.Root().Kind != Absent {
		return
	}
	if body := strings.TrimPrefix(d.text, bom); strings.Trim(body, whiteSpace) == "" || strings.HasSuffix(body, "\n") {
		d.splice(len(d.text), len(d.text), "{}"+d.style.newline)
	} else {
		d.splice(len(d.text), len(d.text), d.style.newline+"{}")
	}
}

// Set replaces the value of an object's member, or adds the member at the end. value is standard JSON.
func (d *Document) Set(object Path, key, value string) error {
	if _, err := d.container(object, Object); err != nil {
		return err
	}
	old, err := d.Find(object.Key(key))
	if err != nil {
		return err
	}
	if old.Kind != Absent {
		return d.replace(object, old, value)
	}
	return d.add(object, Object, Quote(key)+d.style.colon, value)
}

// Append adds an item at the end of a list. value is standard JSON.
func (d *Document) Append(list Path, value string) error {
	return d.add(list, List, "", value)
}

func (d *Document) container(path Path, kind Kind) (Node, error) {
	node, err := d.Find(path)
	switch {
	case err != nil:
		return Node{}, err
	case node.Kind == Absent:
		return Node{}, &Error{Cause: path.String() + " is missing"}
	case node.Kind != kind:
		return Node{}, d.WrongType(path, node, kind)
	}
	return node, nil
}

func newValue(value string) (Node, error) {
	if !json.Valid([]byte(value)) {
		return Node{}, &Error{Cause: fmt.Sprintf("the new value %.80q is not JSON", value)}
	}
	return Value(value), nil
}

func (d *Document) add(path Path, kind Kind, label, json string) error {
	parent, err := d.container(path, kind)
	if err != nil {
		return err
	}
	value, err := newValue(json)
	if err != nil {
		return err
	}
	s, children, closing := d.style, parent.Children(), parent.end()-1
	if len(children) == 0 {
		d.fill(parent, len(path) == 0 || d.hasOwnLine(parent), label, value)
		return nil
	}
	last := children[len(children)-1]
	before, after := parent.start+1, d.gap(last.end(), closing)
	if len(children) > 1 {
		before = children[len(children)-2].end()
	}
	at, lead, where := after.settled, s.newline, layout{indent: d.indentAt(last.from)}
	switch {
	case d.startsLine(before, last):
		lead += where.indent
	case after.lineComment:
		where.indent = d.indentAt(parent.start) + s.unit
		lead += where.indent
	default:
		// It joins the line on which the last value ends, and spreads out only if that one does.
		lead, where = s.space, layout{oneLine: !strings.Contains(last.JSON, "\n"), indent: d.indentAt(last.end() - 1)}
	}
	text := lead + label + s.format(value, where)
	d.splice(at, at, text)
	if after.comma < 0 {
		d.splice(last.end(), last.end(), ",")
		return nil
	}
	end := at + len(text)
	d.text = d.text[:end] + "," + d.text[end:]
	d.mask = d.mask[:after.comma] + "," + d.mask[after.comma+1:end] + " " + d.mask[end:]
	return nil
}

// hasOwnLine reports whether a node, with its key, is the first thing on its line.
func (d *Document) hasOwnLine(n Node) bool {
	return strings.HasSuffix(strings.TrimRight(d.mask[:n.from], " \t"), "\n")
}

// fill puts the first value into an empty container.
func (d *Document) fill(parent Node, spread bool, label string, value Node) {
	s, closing := d.style, parent.end()-1
	inside, outer := d.gap(parent.start+1, closing), d.indentAt(parent.start)
	inner := layout{indent: outer + s.unit}
	switch {
	case strings.Contains(d.text[inside.settled:closing], "\n"):
		d.splice(inside.settled, inside.settled, s.newline+inner.indent+label+s.format(value, inner))
	case spread:
		d.splice(closing, closing, s.newline+inner.indent+label+s.format(value, inner)+s.newline+outer)
	default:
		d.splice(closing, closing, label+s.format(value, layout{oneLine: true}))
	}
}

func (d *Document) replace(object Path, old Node, json string) error {
	value, err := newValue(json)
	if err != nil {
		return err
	}
	text := d.style.format(value, layout{oneLine: !d.hasOwnLine(old), indent: d.indentAt(old.from)})
	parent, _ := d.Find(object)
	// sjson is safe only on standard JSON, with a key that its path syntax can spell.
	if source := d.text[parent.start:parent.end()]; source == parent.JSON && isWord(old.Key) {
		edited, err := sjson.SetRaw(source, gjson.Escape(old.Key), text)
		if err != nil {
			return &Error{d.Line(old), err.Error()}
		}
		d.splice(parent.start, parent.end(), edited)
		return nil
	}
	d.splice(old.start, old.end(), text)
	return nil
}

func isWord(key string) bool {
	return key != "" && strings.Trim(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.") == ""
}

// Remove takes out the member or item at path, with its comma and the white space that came with it.
// It does nothing if there is none.
func (d *Document) Remove(path Path) error {
	node, err := d.Find(path)
	if err != nil || node.Kind == Absent || len(path) == 0 {
		return err
	}
	parent, _ := d.Find(path[:len(path)-1])
	children := parent.Children()
	i := slices.IndexFunc(children, func(child Node) bool { return child.start == node.start })
	previous, next, isLast := parent.start+1, parent.end()-1, i == len(children)-1
	if i > 0 {
		previous = children[i-1].end()
	}
	if !isLast {
		next = children[i+1].from
	}
	before, after := d.gap(previous, node.from), d.gap(node.end(), next)
	switch {
	case len(children) == 1 && !before.comment && !after.comment:
		d.splice(previous, next, "")
		return nil
	case !isLast && !after.comment:
		d.splice(node.from, next, "")
		return nil
	}

	// Going from the end backwards keeps the offsets good.
	if after.comma >= 0 {
		d.splice(after.comma, after.comma+1, "")
	}
	from := before.settled
	restOfLine, _, _ := strings.Cut(d.text[node.end():], "\n")
	if strings.Trim(restOfLine, whiteSpace) != "" && (before.lineComment || after.comment && d.startsLine(from, node)) {
		from = node.from // what follows needs the line break, or reads better with it
	}
	d.splice(from, node.end(), "")
	if isLast && before.comma >= 0 {
		if after.comma < 0 {
			d.splice(before.comma, before.comma+1, "")
		} else {
			d.mask = d.mask[:before.comma] + " " + d.mask[before.comma+1:] // it is the trailing comma now
		}
	}
	return nil
}

// splice puts standard JSON text in the place of a span.
func (d *Document) splice(from, to int, text string) {
	d.text = d.text[:from] + text + d.text[to:]
	d.mask = d.mask[:from] + text + d.mask[to:]
}
