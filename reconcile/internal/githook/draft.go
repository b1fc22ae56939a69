package githook

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/x7-code-line/x7/reconcile/internal/entry"
)

// maxSize is the largest file that is read. A larger hook is a program, which is left where it is.
const maxSize = 64 << 20

// opaque is the kind of a folder, a device or a file past maxSize. It never reaches a Change.
const opaque entry.Kind = "opaque"

// A draft is the file system as a plan would leave it. Planning takes x7's parts out of the draft and
// puts the wanted ones in, so what differs from the disk in the end is the plan.
type draft struct {
	files map[string]*entry.Change
	lists map[string][]string
	err   error // It is the first failure. What is read after it counts for nothing.
}

func newDraft() *draft {
	return &draft{files: map[string]*entry.Change{}, lists: map[string][]string{}}
}

func (d *draft) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *draft) at(path string) *entry.Change {
	change := d.files[path]
	if change == nil {
		found, err := observe(path)
		if err != nil && !missing(err) {
			d.fail(err)
		}
		change = &entry.Change{Path: path, Before: found, After: found}
		d.files[path] = change
	}
	return change
}

func (d *draft) get(path string) entry.Entry { return d.at(path).After }

// text returns the content of a plain file, or "".
func (d *draft) text(path string) string { return string(d.get(path).Data) }

func (d *draft) set(path string, to entry.Entry, why string) {
	change := d.at(path)
	if change.Before.Kind == opaque || to.Kind == opaque {
		d.fail(fmt.Errorf("%s is in the way of x7's git hooks: it is not a plain file of at most %d MiB; move it away",
			change.Path, maxSize>>20))
		return
	}
	change.After, change.Why = to, why
}

// write sets a file's content. The file keeps the mode that it has, or had on the disk.
func (d *draft) write(path, text string, newMode fs.FileMode, why string) {
	if change := d.at(path); change.After.Kind == entry.File {
		newMode = change.After.Mode
	} else if change.Before.Kind == entry.File {
		newMode = change.Before.Mode
	}
	d.set(path, entry.Entry{Kind: entry.File, Mode: newMode, Data: []byte(text)}, why)
}

func (d *draft) remove(path, why string) { d.set(path, entry.Entry{}, why) }

// list returns the names in a folder on the disk, sorted.
func (d *draft) list(dir string) []string {
	names, known := d.lists[dir]
	if !known {
		found, err := os.ReadDir(dir)
		if err != nil && !missing(err) {
			d.fail(err)
		}
		for _, item := range found {
			names = append(names, item.Name())
		}
		d.lists[dir] = names
	}
	return names
}

// names returns the names in a folder of the draft, sorted.
func (d *draft) names(dir string) []string {
	names := slices.Clone(d.list(dir))
	for path, change := range d.files {
		if filepath.Dir(path) != dir {
			continue
		}
		names = slices.DeleteFunc(names, func(name string) bool { return name == filepath.Base(path) })
		if change.After.Kind != entry.Absent {
			names = append(names, filepath.Base(path))
		}
	}
	slices.Sort(names)
	return names
}

func (d *draft) changes() []entry.Change {
	var changes []entry.Change
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		if d.changed(path) {
			changes = append(changes, *d.files[path])
		}
	}
	return changes
}

func (d *draft) changed(path string) bool { return !same(d.at(path).Before, d.at(path).After) }

func same(a, b entry.Entry) bool {
	return a.Kind == b.Kind && a.Mode == b.Mode && a.Target == b.Target && bytes.Equal(a.Data, b.Data)
}

func observe(path string) (entry.Entry, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return entry.Entry{}, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return entry.Entry{Kind: entry.Link, Target: target}, err
	case !info.Mode().IsRegular() || info.Size() > maxSize:
		return entry.Entry{Kind: opaque}, nil
	}
	data, err := os.ReadFile(path)
	return entry.Entry{Kind: entry.File, Mode: info.Mode().Perm(), Data: data}, err
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// peek returns the text of a file that is only consulted, through any symlinks, or "".
func peek(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(data)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
