package tracker

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
)

// maxLinesInMemory bounds one command's memory, at about 100 MB for each copy of the lines.
const maxLinesInMemory = 4_000_000

// content is a version of a file. One that is absent, binary or past a limit has no lines.
type content struct {
	lines     []authorship.Line // all Human; shared, so never changed
	generated bool
	skipped   bool // it has lines, which could not be read
}

func (c *content) copy() []authorship.Line { return slices.Clone(c.lines) }

// parse turns a file's bytes into content. name is for the log.
func (t *Tree) parse(name string, data []byte) *content {
	switch count := bytes.Count(data, []byte("\n")); {
	case exclude.Binary(data):
		return &content{}
	case count > authorship.MaxLines:
		return t.skip(name, fmt.Sprintf("it has more than %d lines", authorship.MaxLines))
	case t.budget < 0:
		return &content{skipped: true}
	case count > t.budget:
		t.budget = -1
		return t.skip(name, fmt.Sprintf("one hook reads at most %d lines, and no file after this one", maxLinesInMemory))
	default:
		t.budget -= count
		return &content{lines: authorship.Split(data), generated: exclude.Generated(data)}
	}
}

func (t *Tree) skip(name, why string) *content {
	t.Log.Note("skipped %s in %s: %s", name, t.Git.Root, why)
	return &content{skipped: true}
}

func (t *Tree) tooLarge(name string) *content {
	return t.skip(name, fmt.Sprintf("it is larger than %d MB", git.MaxObject>>20))
}

// decode drops a BOM, and reads UTF-16 as git does with working-tree-encoding.
func decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// A stamp changes when a file does. That of anything but a regular file is zero.
type stamp struct {
	size, modified int64
	inode          uint64
}

// unsettled matches no file, so the one that it is recorded for is read again.
var unsettled = stamp{size: -1}

func (t *Tree) absolute(path string) string {
	return filepath.Join(t.Git.Root, filepath.FromSlash(path))
}

func (t *Tree) stamp(path string) stamp {
	info, err := os.Lstat(t.absolute(path))
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), inode(info)}
}

// settled returns the stamp to record for a file that was read at a given time. A file can change
// again within one tick of the file system's clock, and keep its stamp.
func (s stamp) settled(read time.Time) stamp {
	tick := 20 * time.Millisecond
	if s.modified%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if age := read.Sub(time.Unix(0, s.modified)); age.Abs() < tick {
		return unsettled
	}
	return s
}

// A file is a version in the working tree.
type file struct {
	*content
	stamp stamp
	read  time.Time
}

// readText returns a file's text. One that is absent has none.
func (t *Tree) readText(path string, s stamp) ([]byte, error) {
	if s.size == 0 || s.size > git.MaxObject {
		return nil, nil
	}
	source, err := os.Open(t.absolute(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, s.size+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(source, git.MaxObject))
	return decode(data.Bytes()), err
}

// read returns the file that has a stamp, from memory if it has been read.
func (t *Tree) read(path string, s stamp) file {
	if known, found := t.files[path]; found && known.stamp == s {
		return known
	}
	f := file{stamp: s, read: time.Now()}
	switch text, err := t.readText(path, s); {
	case s.size > git.MaxObject:
		f.content = t.tooLarge(path)
	case err != nil:
		f.content = t.skip(path, err.Error())
	default:
		f.content = t.parse(path, text)
	}
	t.files[path] = f
	return f
}

// An object is what a name resolves to in git.
type object struct {
	*content
	id     string // "" if there is none
	isBlob bool
}

// cache holds what has been fetched from outside the store.
type cache struct {
	files   map[string]file
	objects map[string]object
	aliases map[string]string // the ids behind names, where git has told them already

	between    map[[2]string][]git.Change
	rulings    map[string]ruling // by path
	attributes map[string]bool   // by folder: whether linguist's may apply in it

	readAhead                               bool // many files have been read while the store was free
	incomingNames, stashNames, visitedNames []string
}

func newCache() cache {
	return cache{
		files: map[string]file{}, objects: map[string]object{}, aliases: map[string]string{},
		between: map[[2]string][]git.Change{}, rulings: map[string]ruling{}, attributes: map[string]bool{},
	}
}

// Forget frees what has been read, for a command that goes through many commits.
func (t *Tree) Forget() {
	t.cache, t.budget = newCache(), maxLinesInMemory
	t.Store.RenewPatience()
}

// at names a file in a commit, or nothing if there is no commit.
func at(commit, path string) string {
	if commit == "" {
		return ""
	}
	return commit + ":" + path
}

// object returns an empty object until a later pass, if it has not been fetched.
func (t *Tree) object(name string) object {
	if id, known := t.aliases[name]; known {
		name = id
	}
	found, known := t.objects[name]
	if known {
		return found
	}
	if name != "" {
		t.want(func() error { return t.fetch(name) })
	}
	return object{content: &content{}}
}

func (t *Tree) fetch(name string) error {
	if _, known := t.objects[name]; known || name == "" {
		return nil
	}
	raw, err := t.Git.Read(name)
	found, known := t.objects[raw.ID]
	if !known {
		found = object{content: &content{}, id: raw.ID, isBlob: raw.Type == "blob"}
		if found.isBlob && raw.TooLarge {
			found.content = t.tooLarge(name)
		} else if found.isBlob {
			found.content = t.parse(name, decode(raw.Data))
		}
	}
	if t.objects[name] = found; raw.ID != "" {
		t.objects[raw.ID] = found
	}
	return err
}
