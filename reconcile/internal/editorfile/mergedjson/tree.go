package mergedjson

import (
	"cmp"
	"maps"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// tree is a document under edit. It remembers which objects and lists x7 created or found empty, so
// that it can leave them as they were.
type tree struct {
	doc *jsonedit.Document
	// The keys of both maps come from pathID.
	containers map[string]format.Container
	lostAValue map[string]bool
	// err is the first failure to build an object.
	err error
}

// openTree parses the file and gathers what every base knows of its containers, so that whichever
// base leaves last can restore them.
func openTree(request format.Request) (*tree, error) {
	doc, err := jsonedit.Parse(request.Current)
	if err != nil {
		return nil, err
	}
	if !request.Want.Empty() {
		doc.Begin()
	}
	doc.Root().Expect(jsonedit.Object)
	t := &tree{doc: doc, containers: map[string]format.Container{}, lostAValue: map[string]bool{}}
	if request.Current == nil {
		return t, nil
	}
	for _, record := range append(slices.Clone(request.Others), request.Record) {
		for _, container := range record.Containers {
			t.containers[pathID(container.Path)] = container
		}
	}
	return t, nil
}

// pathID makes a path a key for a map. A container's key sorts before those of the containers in it.
func pathID(path jsonedit.Path) (key string) {
	for _, step := range path {
		key += jsonedit.Quote(step)
	}
	return key
}

// at returns the value at a path as an editor would read it.
func (t *tree) at(path jsonedit.Path) *jsonedit.Node { return t.doc.Root().Member(path...) }

// uniqueAt returns the value at a path that is being edited. A repeated key on the path fails the document.
func (t *tree) uniqueAt(path jsonedit.Path) *jsonedit.Node { return t.doc.Root().Unique(path...) }

// ensure returns the container at path, making it and the objects above it where there is none.
func (t *tree) ensure(path jsonedit.Path, kind jsonedit.Kind) *jsonedit.Node {
	node := t.doc.Root()
	if len(path) > 0 {
		parent := t.ensure(path[:len(path)-1], jsonedit.Object)
		node = parent.Unique(path[len(path)-1])
		if node == nil {
			return t.create(parent, path, kind)
		}
	}
	if !t.knows(path) {
		if space, blank := node.Blank(); blank {
			t.containers[pathID(path)] = format.Container{Path: path, Space: space}
		}
	}
	return node.Expect(kind)
}

func (t *tree) create(parent *jsonedit.Node, path jsonedit.Path, kind jsonedit.Kind) *jsonedit.Node {
	empty := "{}"
	if kind == jsonedit.List {
		empty = "[]"
	}
	t.markCreated(path)
	return parent.Set(path[len(path)-1], empty)
}

// knows reports whether x7 created the container at path or found it empty.
func (t *tree) knows(path jsonedit.Path) bool {
	_, known := t.containers[pathID(path)]
	return known
}

// markCreated has prune remove the container at path once it is empty.
func (t *tree) markCreated(path jsonedit.Path) {
	t.containers[pathID(path)] = format.Container{Path: path, Created: true}
}

// markLostAValue notes that x7 may have emptied the container at path.
func (t *tree) markLostAValue(path jsonedit.Path) { t.lostAValue[pathID(path)] = true }

// remove takes a value out of the container at the path from.
func (t *tree) remove(from jsonedit.Path, node *jsonedit.Node) {
	if node != nil {
		node.Remove()
		t.markLostAValue(from)
	}
}

// prune deals with the containers that are now empty, innermost first. One that x7 created goes unless
// it is needed, and one that x7 found empty gets its white space back.
func (t *tree) prune(needed map[string]jsonedit.Kind) {
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(t.containers))) {
		container := t.containers[key]
		switch node := t.at(container.Path); {
		case !node.IsContainer():
			delete(t.containers, key)
		case !isBlank(node):
		case !container.Created && t.lostAValue[key]:
			node.Pad(container.Space)
		case container.Created && needed[key] != node.Kind():
			t.remove(container.Path[:len(container.Path)-1], node)
			delete(t.containers, key)
		}
	}
}

// isBlank reports whether a node is a container with neither a value nor a comment in it.
func isBlank(node *jsonedit.Node) bool {
	_, blank := node.Blank()
	return blank
}

// holdsNothing reports whether deleting the file would lose no value and no comment.
func (t *tree) holdsNothing() bool { return isBlank(t.doc.Root()) && t.doc.Dialect.CommentLine == 0 }

func (t *tree) knownContainers() []format.Container {
	var containers []format.Container
	for _, key := range slices.Sorted(maps.Keys(t.containers)) {
		containers = append(containers, t.containers[key])
	}
	return containers
}

// jsonOf returns an object's JSON. If the object could not be built, bytes reports that.
func (t *tree) jsonOf(o object) string {
	t.err = cmp.Or(t.err, o.err)
	return o.json
}

func (t *tree) bytes() ([]byte, error) {
	data, err := t.doc.Bytes()
	return data, cmp.Or(err, t.err)
}
