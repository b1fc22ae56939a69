package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
)

// The temporary files of a step.
const (
	staged   = "new"  // the After, until it is renamed into place
	restored = "back" // the Before, likewise
	parked   = "old"  // a Before that the journal does not hold
)

func (t Transaction) temporary(s Step, kind string) string {
	// The target's name is hashed, since it may be as long as a name can be.
	name := fmt.Sprintf(".x7-%s.%s", disk.Sum([]byte(t.ID + filepath.Base(s.Path)))[:16], kind)
	return filepath.Join(filepath.Dir(s.Path), name)
}

// aside returns where a Before with a Sum goes.
func (t Transaction) aside(s Step) string {
	if s.KeepAs != "" {
		return s.KeepAs
	}
	return t.temporary(s, parked)
}

// stage puts the step's After at temp, durably, with the mode and owner that it is to have.
func (w Writer) stage(s Step, temp string) error {
	if s.After.Kind == entry.Absent {
		return nil
	}
	if err := w.tidy(temp); err != nil {
		return err
	}
	old, _ := os.Lstat(s.Path)
	setOwner := func() error {
		if old == nil {
			return disk.Adopt(temp)
		}
		return disk.CopyOwner(temp, old)
	}
	if s.After.Kind == entry.Link {
		return w.at(Link, s.Path, func() error {
			if err := os.Symlink(s.After.Target, temp); err != nil {
				return err
			}
			return setOwner()
		})
	}
	mode := s.After.Mode
	if old != nil && old.Mode().IsRegular() && (mode == 0 || mode == s.Before.Mode) {
		mode = old.Mode() // a chmod since the plan stays
	}
	start := fs.FileMode(0o600) // nobody may open a private file's copy before it has its mode
	if mode == 0 {
		start = 0o666
	}
	var file *os.File
	err := w.at(Create, s.Path, func() (err error) {
		file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, start)
		return err
	})
	if err != nil {
		return err
	}
	err = w.at(Write, s.Path, func() error { return fill(file, s.After) })
	if err == nil {
		err = w.at(SetOwner, s.Path, setOwner)
	}
	if err == nil && mode != 0 {
		err = w.at(SetMode, s.Path, func() error {
			if old != nil && old.Mode().IsRegular() {
				disk.CopyAttributes(temp, s.Path)
			}
			return file.Chmod(mode)
		})
	}
	if err == nil {
		err = w.at(Sync, s.Path, file.Sync)
	}
	return errors.Join(err, file.Close())
}

// tidy removes a temporary file, if it is there.
func (w Writer) tidy(temp string) error {
	if !disk.Exists(temp) {
		return nil
	}
	return w.at(Tidy, temp, func() error { return os.Remove(temp) })
}

func fill(file *os.File, v Version) error {
	if v.Sum == "" {
		_, err := file.Write(v.Data)
		return err
	}
	source, err := os.Open(v.Source)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if _, err := io.Copy(file, source); err != nil {
		return err
	}
	if sum, err := disk.SumFile(file.Name()); err != nil || sum == v.Sum {
		return err
	}
	return fmt.Errorf("%s %w", v.Source, ErrChanged)
}

// swap puts what was staged at temp in the place of the step's Before, if that is still there.
func (w Writer) swap(s Step, temp string) error {
	switch {
	case s.After.Kind != entry.Absent:
		return w.checked(Rename, s, func() error { return os.Rename(temp, s.Path) })
	case s.Before.Kind != entry.Absent:
		return w.checked(Remove, s, func() error { return os.Remove(s.Path) })
	}
	return nil
}

// checked looks at the file immediately before each attempt to replace it. Windows refuses while
// an editor, an indexer or a virus scanner has the file open, which is seldom for long.
func (w Writer) checked(point Point, s Step, do func() error) error {
	const sharingViolation = syscall.Errno(32)
	for pause := time.Millisecond; ; pause *= 2 {
		err := w.at(point, s.Path, func() error {
			if err := s.Check(); err != nil {
				return err
			}
			return do()
		})
		if w.OS != "windows" || !errors.Is(err, fs.ErrPermission) && !errors.Is(err, sharingViolation) {
			return err
		}
		if pause > time.Second {
			return fmt.Errorf("another program has it open, so close that and try again: %w", err)
		}
		time.Sleep(pause)
	}
}
