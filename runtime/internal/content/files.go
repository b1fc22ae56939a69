package content

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/djherbis/times"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A Stamp changes when a file does. That of anything but a regular file is zero.
type Stamp struct {
	Size     int64
	Modified int64 // It is in nanoseconds.
	Inode    uint64
}

// Unsettled returns a stamp that has the same time and matches no file, so the file is read again.
func (s Stamp) Unsettled() Stamp { return Stamp{Size: -1, Modified: s.Modified} }

// A File is a version in the working tree.
type File struct {
	Text  Text
	Stamp Stamp
	// readAt is when the file was read, by the same clock that the file system uses.
	readAt time.Time
}

// StampToRecord returns a stamp by which a later command may skip the file. A file that was read within
// one tick of the file system's clock can change again and keep its stamp, so it gets an unsettled one.
func (f File) StampToRecord() Stamp {
	tick := 20 * time.Millisecond
	if f.Stamp.Modified%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	age := f.readAt.Sub(time.Unix(0, f.Stamp.Modified))
	if age.Abs() < tick {
		return f.Stamp.Unsettled()
	}
	return f.Stamp
}

// A Stamped is a path with the stamp that its file has now.
type Stamped struct {
	Path  string
	Stamp Stamp
}

// Files reads the files of a working tree.
type Files struct {
	client     *git.Client
	queue      *Queue
	parser     *parser
	attributes *Attributes
	known      map[string]File
	// queuedBefore is set once files have gone through the queue. Those that change after that are read
	// at once, since a file that keeps growing would never be found in memory.
	queuedBefore bool
}

func newFiles(client *git.Client, queue *Queue, parser *parser, attributes *Attributes) *Files {
	return &Files{client: client, queue: queue, parser: parser, attributes: attributes, known: map[string]File{}}
}

func (f *Files) absolute(path string) string {
	return filepath.Join(f.client.Root, filepath.FromSlash(path))
}

// Stamp returns the stamp that a file has now.
func (f *Files) Stamp(path string) Stamp {
	info, err := os.Lstat(f.absolute(path))
	if err != nil || !info.Mode().IsRegular() {
		return Stamp{}
	}
	return Stamp{info.Size(), info.ModTime().UnixNano(), inode(info)}
}

// Created returns when a file was made, or the zero time if it is gone.
func (f *Files) Created(path string) time.Time { return Created(f.absolute(path)) }

// Created returns when a file was made, or the zero time if there is none. Where the file system does
// not record that, it returns when the file was last modified.
func Created(path string) time.Time {
	known, err := times.Lstat(path)
	switch {
	case err != nil:
		return time.Time{}
	case known.HasBirthTime():
		return known.BirthTime()
	}
	return known.ModTime()
}

// Bytes returns a file as it is on the disk. One that is absent or too large has none.
func (f *Files) Bytes(file Stamped) ([]byte, error) {
	if file.Stamp.Size == 0 || file.Stamp.Size > git.MaxObject {
		return nil, nil
	}
	source, err := os.Open(f.absolute(file.Path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, file.Stamp.Size+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(source, git.MaxObject))
	return data.Bytes(), err
}

// Get returns the files with these stamps. A few small ones are read at once. If there are more, or git
// has to convert one, Get queues them and reports that they are not loaded.
func (f *Files) Get(wanted []Stamped) (files []File, loaded bool) {
	const (
		costOfOpening = 8 << 10 // Opening a file costs about as much as reading this many bytes.
		mostAtOnce    = 1 << 20
	)
	var unread []Stamped
	var cost int64
	needsGit := false
	for _, file := range wanted {
		known, found := f.known[file.Path]
		if found && known.Stamp == file.Stamp {
			continue
		}
		unread = append(unread, file)
		cost += file.Stamp.Size + costOfOpening
		needsGit = needsGit || (file.Stamp.Size > 0 && f.attributes.mayConvert(file.Path))
	}
	if needsGit || (cost > mostAtOnce && !f.queuedBefore) {
		f.queuedBefore = true
		f.queue.Add(func() error { return f.load(unread, needsGit) })
		return nil, false
	}
	for _, file := range unread {
		f.known[file.Path] = f.read(file)
	}
	files = make([]File, len(wanted))
	for i, file := range wanted {
		files[i] = f.known[file.Path]
	}
	return files, true
}

// load reads files on every core.
func (f *Files) load(unread []Stamped, mayNeedGit bool) error {
	if mayNeedGit {
		converted, err := f.attributes.Converted(pathsOf(unread))
		if err != nil {
			return err
		}
		needsGit := func(file Stamped) bool { return converted[file.Path] && file.Stamp.Size > 0 }
		f.loadThroughGit(slices.DeleteFunc(slices.Clone(unread), func(file Stamped) bool { return !needsGit(file) }))
		unread = slices.DeleteFunc(unread, needsGit)
	}
	files := make([]File, len(unread))
	var workers sync.WaitGroup
	for first := range runtime.NumCPU() {
		workers.Go(func() {
			for i := first; i < len(unread); i += runtime.NumCPU() {
				files[i] = f.read(unread[i])
			}
		})
	}
	workers.Wait()
	for i, file := range files {
		f.known[unread[i].Path] = file
	}
	return nil
}

func (f *Files) loadThroughGit(unread []Stamped) {
	if len(unread) == 0 {
		return
	}
	readAt := time.Now()
	err := git.AsStored(f.client, pathsOf(unread), func(i int, blob git.Object) {
		file := unread[i]
		f.known[file.Path] = File{f.parser.parse(file.Path, blob.ID, blob.Size, blob.Data), file.Stamp, readAt}
	})
	if err != nil {
		for _, file := range unread {
			f.known[file.Path] = File{f.parser.skip(Unread, file.Path, err.Error()), file.Stamp, readAt}
		}
	}
}

func (f *Files) read(wanted Stamped) File {
	file := File{Stamp: wanted.Stamp, readAt: time.Now()}
	if f.parser.hasStopped() && wanted.Stamp.Size > 0 && wanted.Stamp.Size <= git.MaxObject {
		file.Text.Kind = Unread
		return file
	}
	data, err := f.Bytes(wanted)
	if err != nil {
		file.Text = f.parser.skip(Unread, wanted.Path, err.Error())
		return file
	}
	file.Text = f.parser.parse(wanted.Path, f.blobID(data), int(wanted.Stamp.Size), data)
	if len(file.Text.Lines) > 0 && bytes.Contains(data, []byte("\r\n")) {
		file.Text.BlobWithLF = f.blobID(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	}
	return file
}

// blobID returns the id that git gives these bytes.
func (f *Files) blobID(data []byte) string {
	hash := sha1.New()
	if f.attributes.repositoryConfig().usesSHA256 {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}

func pathsOf(files []Stamped) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

// KnowsBirth reports whether the file system records when a file was made.
func KnowsBirth(path string) bool {
	known, err := times.Lstat(path)
	return err == nil && known.HasBirthTime()
}
