package content

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// An Object is what a name resolves to in git.
type Object struct {
	ID     string // It is "" if the name resolves to nothing.
	IsBlob bool
	Text   Text // It is empty unless the object is a blob.
}

// Objects reads git's objects by name.
type Objects struct {
	client  *git.Client
	parser  *parser
	byName  *Answers[string, Object]
	byID    map[string]Object
	aliases map[string]string
}

func newObjects(client *git.Client, queue *Queue, parser *parser) *Objects {
	o := &Objects{client: client, parser: parser, byID: map[string]Object{}, aliases: map[string]string{}}
	o.byName = NewAnswers(queue, o.read)
	return o
}

// At names a file in a commit, or nothing if there is no commit.
func At(commit, path string) string {
	if commit == "" {
		return ""
	}
	return commit + ":" + path
}

// Get returns the object with a name. If it is not loaded, Get queues it.
func (o *Objects) Get(name string) (object Object, loaded bool) {
	if id, known := o.aliases[name]; known {
		name = id
	}
	if object, known := o.byID[name]; known || name == "" {
		return object, true
	}
	return o.byName.Get(name)
}

// Text returns the blob with a name. If it is not loaded, Text queues it.
func (o *Objects) Text(name string) (text Text, loaded bool) {
	object, loaded := o.Get(name)
	return object.Text, loaded
}

// Alias records the id behind a name, where git has told it already. An id of "" stands for nothing.
func (o *Objects) Alias(name, id string) {
	if name != "" && o.aliases[name] == "" {
		o.aliases[name] = id
	}
}

// IDOf returns the id behind a name, if that is known without asking git.
func (o *Objects) IDOf(name string) (id string, known bool) {
	id, known = o.aliases[name]
	return id, known
}

// Has reports whether the object with an id is in memory.
func (o *Objects) Has(id string) bool {
	_, known := o.byID[id]
	return known
}

// Supply records a blob whose lines are known without asking git.
func (o *Objects) Supply(text Text) {
	o.byID[text.Blob] = Object{ID: text.Blob, IsBlob: true, Text: text}
}

func (o *Objects) read(names []string) (map[string]Object, error) {
	found := make(map[string]Object, len(names))
	const namesAtOnce = 500
	for some := range slices.Chunk(names, namesAtOnce) {
		// A few names are still looked up, since they may be those of commits.
		if len(names) > namesAtOnce && o.parser.hasStopped() {
			for _, name := range some {
				found[name] = Object{Text: Text{Kind: Unread}}
			}
			continue
		}
		err := o.client.Objects.Each(some, git.MaxObject, func(i int, raw git.Object) { found[some[i]] = o.parse(some[i], raw) })
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (o *Objects) parse(name string, raw git.Object) Object {
	if raw.ID == "" && (raw.Unavailable || isObjectID(name)) {
		return Object{Text: Text{Kind: Unread}}
	}
	object, known := o.byID[raw.ID]
	if known || raw.ID == "" {
		return object
	}
	object = Object{ID: raw.ID, IsBlob: raw.Type == "blob"}
	if object.IsBlob {
		object.Text = o.parser.parse(name, raw.ID, raw.Size, raw.Data)
	}
	o.byID[raw.ID] = object
	return object
}

// isObjectID reports whether git has given this name, so that the object exists even if it is missing here.
func isObjectID(name string) bool {
	return len(name) >= 40 && strings.Trim(name, "0123456789abcdef") == ""
}
