package desired

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/x7-code-line/x7/schemas"
)

// draft is a YAML file being edited. An edit changes the value of one top-level key and keeps
// every comment and every other byte. The result is parsed again, and refused unless it says
// exactly that.
type draft struct {
	before []byte // nil if the file does not exist
	doc    *document
}

// openDraft starts a missing file with a header.
func openDraft(path, header string) (*draft, error) {
	before, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return newDraft(path, before, header)
}

func newDraft(path string, before []byte, header string) (*draft, error) {
	data := before
	if data == nil {
		data = []byte(header)
	}
	doc, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	if doc.root != nil && doc.root.Kind != yaml.MappingNode {
		var r report
		(&layer{report: &r, doc: doc}).notMapping(doc.root, "")
		return nil, r.err()
	}
	return &draft{before: before, doc: doc}, nil
}

// bytes returns the text in the encoding that the file had.
func (d *draft) bytes() []byte {
	encoding := unicode.UTF8
	switch {
	case bytes.HasPrefix(d.before, []byte("\xef\xbb\xbf")):
		encoding = unicode.UTF8BOM
	case bytes.HasPrefix(d.before, []byte("\xff\xfe")):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(d.before, []byte("\xfe\xff")):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	data, _ := encoding.NewEncoder().Bytes([]byte(d.doc.text)) // parse has checked that it is UTF-8
	return data
}

func (d *draft) edits() []Edit {
	if after := d.bytes(); !bytes.Equal(after, d.before) {
		return []Edit{{Path: schemas.RealPath(d.doc.path), Before: d.before, After: after}}
	}
	return nil
}

// setSwitch leaves a value alone that already means the same.
func (d *draft) setSwitch(key string, on bool) error {
	if _, value := d.doc.entry(key); value != nil {
		if was, ok := parseSwitch(follow(value).Value); ok && was == on {
			return nil
		}
	}
	text := strconv.FormatBool(on)
	return d.change(key, []string{text}, d.doc.setValue(key, text))
}

// editList drops the items of a list that keep refuses, and appends others. Current is the list
// as the loader read it, which a merge key or a default may have supplied.
func (d *draft) editList(key string, current []string, keep func(string) bool, add []string) error {
	want := append(slices.DeleteFunc(slices.Clone(current), func(item string) bool { return !keep(item) }), add...)
	_, list := d.doc.entry(key)
	switch {
	case list != nil && slices.Equal(want, current):
		return nil
	case list == nil && (d.doc.root == nil || !isFlow(d.doc.root)):
		return d.change(key, want, d.doc.addEntry(key+":\n  - "+strings.Join(scalars(want), "\n  - ")))
	case list == nil || list.Kind != yaml.SequenceNode:
		return d.change(key, want, d.doc.setValue(key, "["+strings.Join(scalars(want), ", ")+"]"))
	}
	// Appending comes first, since a block list cannot be empty.
	if len(add) > 0 {
		if err := d.change(key, slices.Concat(current, add), d.doc.appendItems(list, scalars(add))); err != nil {
			return err
		}
	}
	_, list = d.doc.entry(key)
	return d.change(key, want, d.doc.removeItems(list, func(i int) bool { return i < len(current) && !keep(current[i]) }))
}

func (d *draft) change(key string, want []string, splices []splice) error {
	doc, err := parse(d.doc.path, []byte(spliced(d.doc.text, splices)))
	if err == nil {
		wasOthers, _ := d.doc.outline(key)
		if others, value := doc.outline(key); cmp.Equal(others, wasOthers) && cmp.Equal(value, want) {
			d.doc = doc
			return nil
		}
	}
	at := position{source: d.doc.path}
	if name, _ := d.doc.entry(key); name != nil {
		at.line = name.Line
	}
	return fmt.Errorf("%s: %s cannot be edited as it is written without changing something else: "+
		"set it to %s yourself, then run `x7 apply`", at, key, strings.Join(scalars(want), ", "))
}

// outline flattens what a document says: everything but one key, and that key's items.
func (d *document) outline(key string) (others, value []string) {
	var walk func(*yaml.Node)
	walk = func(node *yaml.Node) {
		node = follow(node)
		others = append(others, fmt.Sprint(node.Kind, len(node.Content)), strings.TrimRight(node.Value, "\n"))
		for _, child := range node.Content {
			walk(child)
		}
	}
	for i := 0; d.root != nil && i+1 < len(d.root.Content); i += 2 {
		if name, node := d.root.Content[i], d.root.Content[i+1]; name.Value == key {
			for _, item := range items(node) {
				value = append(value, strings.TrimRight(follow(item).Value, "\n"))
			}
		} else {
			walk(name)
			walk(node)
		}
	}
	return others, value
}

// scalars spells each text so that YAML reads it back, in a block or between brackets.
func scalars(texts []string) []string {
	spelled := make([]string, len(texts))
	for i, text := range texts {
		spelled[i] = text
		const plain = "abcdefghijklmnopqrstuvwxyz0123456789/._-~"
		if lower := strings.ToLower(text); strings.Trim(lower, plain) != "" || slices.Contains([]string{"", "~", "-", "null"}, lower) {
			spelled[i] = strconv.Quote(text)
		}
	}
	return spelled
}
