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

// A step has up to three temporary files, with these extensions.
const (
	staged   = "new"  // This holds the After until it is renamed into place.
	restored = "back" // This holds the Before while a rollback puts it back.
	backup   = "old"  // This is a Before that the journal does not hold.
)

func (t Transaction) temporary(s Step, kind string) string {
	// The target's name is hashed, since it may be as long as a name can be.
	name := fmt.Sprintf(".x7-%s.%s", disk.Sum([]byte(t.ID + filepath.Base(s.Path)))[:16], kind)
	return filepath.Join(filepath.Dir(s.Path), name)
}

// backupPath returns where a Before with a Sum is moved to.
func (t Transaction) backupPath(s Step) string {
	if s.KeepAs != "" {
		return s.KeepAs
	}
	return t.temporary(s, backup)
}

// stage puts the step's After at temp, durably, with the mode and owner that it is to have.
func (w Writer) stage(s Step, temp string) error {
	if s.After.Kind == entry.Absent {
		return nil
	}
	if err := w.removeTemporary(temp); err != nil {
		return err
	}
	old, _ := os.Lstat(s.Path)
	setOwner := func() error {
		if old == nil {
			return disk.GiveToFolderOwner(temp)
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
		mode = old.Mode() // A chmod since the plan was made stays.
	}
	initialMode := fs.FileMode(0o600) // Nobody may open a private file's copy before it has its mode.
	if mode == 0 {
		initialMode = 0o666
	}
	var file *os.File
	err := w.at(Create, s.Path, func() (err error) {
		file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, initialMode)
		return err
	})
	if err != nil {
		return err
	}
	err = w.at(Write, s.Path, func() error { return writeContent(file, s.After) })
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

// removeTemporary removes a temporary file, if it is there.
func (w Writer) removeTemporary(temp string) error {
	if !disk.Exists(temp) {
		return nil
	}
	return w.at(Tidy, temp, func() error { return os.Remove(temp) })
}

func writeContent(file *os.File, v Version) error {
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
	return changedError(v.Source)
}

// swap puts what was staged at temp in the place of the step's Before, if that is still there.
func (w Writer) swap(s Step, temp string) error {
	switch {
	case s.After.Kind != entry.Absent:
		return w.replaceIfUnchanged(Rename, s, func() error { return os.Rename(temp, s.Path) })
	case s.Before.Kind != entry.Absent:
		return w.replaceIfUnchanged(Remove, s, func() error { return os.Remove(s.Path) })
	}
	return nil
}

// replaceIfUnchanged calls do if the step's Before is still at its path. On Windows it tries again
// while an editor, an indexer or a virus scanner has the file open, which is seldom for long.
func (w Writer) replaceIfUnchanged(point Point, s Step, do func() error) error {
	const sharingViolation = syscall.Errno(32)
	for pause := time.Millisecond; ; pause *= 2 {
		err := w.at(point, s.Path, func() error {
			if !s.CanStart() {
				return changedError(s.Path)
			}
			return do()
		})
		openElsewhere := w.OS == "windows" && (errors.Is(err, fs.ErrPermission) || errors.Is(err, sharingViolation))
		if !openElsewhere {
			return err
		}
		if pause > time.Second {
			return fmt.Errorf("another program has it open, so close that and try again: %w", err)
		}
		time.Sleep(pause)
	}
}
