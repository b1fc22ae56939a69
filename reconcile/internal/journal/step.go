// Package journal changes a set of files, all or none.
//
// It touches the paths that a Transaction names, temporary files beside them, and the store.
// Whenever the process dies, each file is whole, and Recover takes the transaction back. A file that
// someone else has written is never overwritten, going forward or back. Callers hold the lock.
package journal

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
)

// ErrChanged marks a file that is no longer what a plan started from.
var ErrChanged = errors.New("has changed since the plan was made")

// Version is what lies at a path before or after a Step. A file with no Mode takes the umask's.
type Version struct {
	entry.Entry
	// Sum stands in for the Data of a file that no journal should hold, such as a binary.
	Sum string `json:"sum,omitempty"`
	// Source is the file that an After with a Sum is copied from.
	Source string `json:"source,omitempty"`
}

// Step replaces what lies at Path, and never writes through a symlink there.
type Step struct {
	Path   string  `json:"path"`
	Before Version `json:"before"`
	After  Version `json:"after"`
	Why    string  `json:"why"`
	// KeepAs, if set, is the name under which a Before with a Sum lives on.
	KeepAs string `json:"keep_as,omitempty"`
}

// Transaction is one apply.
type Transaction struct {
	// ID tells one base's temporary files from another's.
	ID            string   `json:"id"`
	MakeFolders   []string `json:"make_folders,omitempty"`   // the outermost first
	Steps         []Step   `json:"steps,omitempty"`          // taken in order
	RemoveFolders []string `json:"remove_folders,omitempty"` // the innermost first, and only if empty
}

// Reversed returns the step that takes s back.
func (s Step) Reversed() Step {
	return Step{Path: s.Path, Before: s.After, After: s.Before, Why: s.Why}
}

// Check returns an error that wraps ErrChanged unless the step's Before lies at its path.
func (s Step) Check() error {
	if !s.finds(s.Before) {
		return fmt.Errorf("%s %w", s.Path, ErrChanged)
	}
	return nil
}

// finds reports whether v lies at the step's path. A mode counts only where nothing else tells
// Before from After, since not every file system keeps one.
func (s Step) finds(v Version) bool {
	if v.Sum != "" {
		sum, err := disk.SumFile(s.Path)
		return err == nil && sum == v.Sum
	}
	now, err := disk.Read(s.Path)
	if err != nil || !sameContent(now, v.Entry) {
		return false
	}
	modeOnly := v.Kind == entry.File && sameContent(s.Before.Entry, s.After.Entry)
	return !modeOnly || now.Mode == v.Mode.Perm()
}

func sameContent(a, b entry.Entry) bool {
	return a.Kind == b.Kind && a.Target == b.Target && bytes.Equal(a.Data, b.Data)
}
