package yamldoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/desired/internal/textfile"
)

// Draft is a YAML file that is being edited. An edit changes the value of one top-level key, and keeps
// every comment and every other byte. The result is parsed again, and refused if anything else changed.
type Draft struct {
	Original []byte // Original is nil if the file does not exist.
	doc      *Document
}

// NewDraft starts from a file's bytes. If original is nil, it starts a new file with the header.
func NewDraft(path string, original []byte, header string) (*Draft, error) {
	data := original
	if data == nil {
		data = []byte(header)
	}
	doc, err := Parse(path, data)
	if err != nil {
		return nil, err
	}
	if doc.Root != nil && doc.Root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: %s", path, doc.Root.Line, NotAMapping(doc.Root, "the file", ""))
	}
	return &Draft{Original: original, doc: doc}, nil
}

// Bytes returns the edited text in the encoding that the file had.
func (d *Draft) Bytes() []byte { return textfile.EncodeLike(d.Original, string(d.doc.text)) }

// SetBool sets a key to true or false. It leaves alone a value that already means the same.
func (d *Draft) SetBool(key string, on bool) error {
	if _, value := d.doc.entry(key); value != nil {
		current, isBool := ParseBool(FollowAlias(value).Value)
		if isBool && current == on {
			return nil
		}
	}
	word := strconv.FormatBool(on)
	return d.apply(key, []string{word}, d.doc.setValue(key, word))
}

// EditList drops the items of a list that keep refuses, and appends those in add. The caller passes
// the current items, because a merge key or a default may have supplied them.
func (d *Draft) EditList(key string, current []string, keep func(string) bool, add []string) error {
	want := slices.DeleteFunc(slices.Clone(current), func(item string) bool { return !keep(item) })
	want = append(want, add...)
	_, list := d.doc.entry(key)
	switch {
	case list != nil && slices.Equal(want, current):
		return nil
	case list == nil && (d.doc.Root == nil || !isFlow(d.doc.Root)):
		return d.apply(key, want, d.doc.addEntry(key+":\n  - "+joinScalars(want, "\n  - ")))
	case list == nil || list.Kind != yaml.SequenceNode:
		return d.apply(key, want, d.doc.setValue(key, "["+joinScalars(want, ", ")+"]"))
	}
	// Appending comes first, since a block list cannot be empty.
	if len(add) > 0 {
		if err := d.apply(key, slices.Concat(current, add), d.doc.appendItems(list, add)); err != nil {
			return err
		}
	}
	_, list = d.doc.entry(key)
	shouldRemove := func(i int) bool { return i < len(current) && !keep(current[i]) }
	return d.apply(key, want, d.doc.removeItems(list, shouldRemove))
}

// apply makes the splices if key then has the items in want, and all other keys mean what they did.
func (d *Draft) apply(key string, want []string, splices []splice) error {
	edited, err := Parse(d.doc.Path, []byte(d.doc.text.apply(splices)))
	if err == nil {
		_, othersBefore := flatten(d.doc, key)
		items, othersAfter := flatten(edited, key)
		if cmp.Equal(items, want) && cmp.Equal(othersAfter, othersBefore) {
			d.doc = edited
			return nil
		}
	}
	at := problem.Position{Origin: d.doc.Path}
	if name, _ := d.doc.entry(key); name != nil {
		at.Line = name.Line
	}
	return fmt.Errorf("%s: %s cannot be edited as it is written without changing something else: "+
		"set it to %s yourself, then run `x7 apply`", at, key, joinScalars(want, ", "))
}

// flatten lists what a document says, for comparison: the items of one key, and everything else.
func flatten(doc *Document, key string) (items, others []string) {
	for i := 0; doc.Root != nil && i+1 < len(doc.Root.Content); i += 2 {
		name, value := doc.Root.Content[i], doc.Root.Content[i+1]
		if name.Value != key {
			others = slices.Concat(others, meaning(name), meaning(value))
			continue
		}
		for _, item := range Items(value) {
			items = append(items, strings.TrimRight(FollowAlias(item).Value, "\n"))
		}
	}
	return items, others
}

// meaning lists what a node says, however it is laid out.
func meaning(node *yaml.Node) []string {
	node = FollowAlias(node)
	says := []string{fmt.Sprint(node.Kind, len(node.Content)), strings.TrimRight(node.Value, "\n")}
	for _, child := range node.Content {
		says = append(says, meaning(child)...)
	}
	return says
}
