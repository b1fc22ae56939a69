package git

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// MaxObject is the size of the largest file whose lines are followed.
const MaxObject = 8 << 20

// An Object is what a name resolved to. Its ID is "" if the name resolved to nothing.
type Object struct {
	ID, Type string
	Size     int
	// Data is the start of the content, up to the limit that was asked for.
	Data []byte
	// Unavailable is set if git gave up on the name, as it does on a blob that a partial clone lacks.
	Unavailable bool
}

// TooLarge reports whether the object is past MaxObject.
func (o Object) TooLarge() bool { return o.Size > MaxObject }

// An ObjectReader keeps one `git cat-file --batch` running. Several goroutines may share it.
type ObjectReader struct {
	client     *Client
	settings   []string
	isExpected bool

	lock sync.Mutex
	cmd  *exec.Cmd // nil until it is needed
	in   io.WriteCloser
	out  *bufio.Reader
}

// NewObjectReader returns a reader with a process of its own. settings are git's own flags, such as -c.
func (c *Client) NewObjectReader(settings ...string) *ObjectReader {
	return &ObjectReader{client: c, settings: settings}
}

// Expect says that objects will be read, so that the process can load while a Status is awaited.
func (r *ObjectReader) Expect() { r.isExpected = true }

// startIfExpected leaves a failure to show at the first read.
func (r *ObjectReader) startIfExpected() {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.isExpected {
		_ = r.start()
	}
}

func (r *ObjectReader) start() error {
	if r.cmd != nil {
		return nil
	}
	cmd := r.client.Command(append(slices.Clip(r.settings), "cat-file", "--batch")...)
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("git cat-file in %s: %w", r.client.Root, err)
	}
	r.cmd, r.in, r.out = cmd, in, bufio.NewReaderSize(out, 32<<10)
	return nil
}

// Close ends the process. The next read starts another.
func (r *ObjectReader) Close() {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.stop()
}

func (r *ObjectReader) stop() {
	cmd := r.cmd
	if cmd == nil {
		return
	}
	r.cmd = nil
	_ = r.in.Close()
	_ = cmd.Process.Kill() // It may be in the middle of an object.
	go func() { _ = cmd.Wait() }()
}

// Each gives use the object behind each name, such as an id, HEAD or HEAD:path, with up to limit bytes
// of its content. use may not keep the object's Data.
func (r *ObjectReader) Each(names []string, limit int, use func(i int, object Object)) error {
	r.lock.Lock()
	defer r.lock.Unlock()
	var buffer []byte
	for next := 0; next < len(names); {
		if err := r.start(); err != nil {
			return err
		}
		go sendNames(r.in, names[next:])
		// The process ends at a name that it gives up on, and a new one takes the rest.
		for ; next < len(names) && r.cmd != nil; next++ {
			var object Object
			if fitsOnOneLine(names[next]) {
				object = r.receive(buffer, limit)
			}
			use(next, object)
			if cap(object.Data) > cap(buffer) {
				buffer = object.Data
			}
		}
	}
	return nil
}

func fitsOnOneLine(name string) bool {
	return name != "" && !strings.ContainsAny(name, "\n\x00") && !strings.HasSuffix(name, "\r")
}

// sendNames leaves it to the reading side to notice that git has ended.
func sendNames(in io.Writer, names []string) {
	var lines strings.Builder
	for _, name := range names {
		if fitsOnOneLine(name) {
			lines.WriteString(name + "\n")
		}
	}
	_, _ = io.WriteString(in, lines.String())
}

// receive reads one answer, into buffer if it fits.
func (r *ObjectReader) receive(buffer []byte, limit int) Object {
	header, err := r.out.ReadString('\n')
	words := strings.Fields(header)
	if err != nil || len(words) == 0 {
		r.stop()
		return Object{Unavailable: true}
	}
	size, err := strconv.Atoi(words[len(words)-1])
	if err != nil || len(words) != 3 {
		return Object{} // The name is missing or ambiguous.
	}
	wanted := min(size, limit)
	object := Object{ID: words[0], Type: words[1], Size: size, Data: slices.Grow(buffer[:0], wanted)[:wanted]}
	_, err = io.ReadFull(r.out, object.Data)
	if err == nil && size-wanted > MaxObject {
		r.stop() // Starting git again is quicker than reading past the rest.
		return object
	}
	if err == nil {
		_, err = r.out.Discard(size - wanted + len("\n"))
	}
	if err != nil {
		r.stop()
		return Object{Unavailable: true}
	}
	return object
}

// Read returns one object, with up to MaxObject bytes of its content.
func (c *Client) Read(name string) (object Object, err error) {
	err = c.Objects.Each([]string{name}, MaxObject, func(_ int, found Object) { object = found })
	if object.Unavailable {
		return object, fmt.Errorf("git cat-file in %s ended while reading %q", c.Root, name)
	}
	return object, err
}

// A Commit is the part of a commit that counting needs. Its ID is "" if there is no such commit.
type Commit struct {
	ID         string
	Parents    []string
	AuthorDate string // seconds and zone, as in "1700000000 +0100"
	Message    string
}

// FirstParent returns "" for a root commit.
func (c Commit) FirstParent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// Commit returns the commit that a name resolves to.
func (c *Client) Commit(name string) (Commit, error) {
	if name == "" {
		return Commit{}, nil
	}
	var commit Commit
	unavailable := false
	err := c.Objects.Each([]string{name + "^{commit}"}, MaxObject, func(_ int, object Object) {
		unavailable = object.Unavailable
		if object.Type == "commit" {
			commit = parseCommit(object)
		}
	})
	// Git also gives up on a name such as stash@{9} or @{upstream} that stands for nothing.
	if unavailable && !strings.Contains(name, "@{") {
		return commit, fmt.Errorf("git cat-file in %s ended while reading %q", c.Root, name)
	}
	return commit, err
}

func parseCommit(object Object) Commit {
	header, message, _ := strings.Cut(string(object.Data), "\n\n")
	commit := Commit{ID: object.ID, Message: message}
	for line := range strings.SplitSeq(header, "\n") {
		field, value, _ := strings.Cut(line, " ")
		switch field {
		case "parent":
			commit.Parents = append(commit.Parents, value)
		case "author":
			commit.AuthorDate = strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:])
		}
	}
	return commit
}
