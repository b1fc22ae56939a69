package content

import (
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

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
	// reading guards byID while objects are read.
	reading sync.Mutex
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
	const namesAtOnce = 250
	objects := make([]Object, len(names))
	readSome := func(reader *git.ObjectReader, from int) error {
		some := names[from:min(from+namesAtOnce, len(names))]
		return reader.Each(some, git.MaxObject, func(i int, raw git.Object) { objects[from+i] = o.parse(some[i], raw) })
	}
	// Many objects are read on every core. A few are read even when time is up, since they may be commits.
	var workers errgroup.Group
	for first := range min(runtime.NumCPU(), 1+len(names)/namesAtOnce) {
		workers.Go(func() error {
			reader := o.client.Objects
			if first > 0 {
				reader = o.client.NewObjectReader()
				defer reader.Close()
			}
			for from := first * namesAtOnce; from < len(names); from += runtime.NumCPU() * namesAtOnce {
				if len(names) > 2*namesAtOnce && o.parser.hasStopped() {
					markUnread(objects[from:min(from+namesAtOnce, len(names))])
				} else if err := readSome(reader, from); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	found := make(map[string]Object, len(names))
	for i, name := range names {
		found[name] = objects[i]
	}
	return found, nil
}

func markUnread(objects []Object) {
	for i := range objects {
		objects[i].Text.Kind = Unread
	}
}

// parse keeps one copy of an object that has several names. Several goroutines may call it.
func (o *Objects) parse(name string, raw git.Object) Object {
	if raw.ID == "" && (raw.Unavailable || isObjectID(name)) {
		return Object{Text: Text{Kind: Unread}}
	}
	o.reading.Lock()
	object, known := o.byID[raw.ID]
	o.reading.Unlock()
	if known || raw.ID == "" {
		return object
	}
	object = Object{ID: raw.ID, IsBlob: raw.Type == "blob"}
	if object.IsBlob {
		object.Text = o.parser.parse(name, raw.ID, raw.Size, raw.Data)
	}
	o.reading.Lock()
	defer o.reading.Unlock()
	o.byID[raw.ID] = object
	return object
}

// isObjectID reports whether git has given this name, so that the object exists even if it is missing here.
func isObjectID(name string) bool {
	return len(name) >= 40 && strings.Trim(name, "0123456789abcdef") == ""
}
