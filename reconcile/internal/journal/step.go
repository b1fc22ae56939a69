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
	MakeFolders   []string `json:"make_folders,omitempty"`   // The outermost comes first.
	Steps         []Step   `json:"steps,omitempty"`          // They are taken in order.
	RemoveFolders []string `json:"remove_folders,omitempty"` // The innermost comes first. Each goes only if it is empty.
}

// Rewrite returns the step that gives a file these bytes and keeps its mode. Nil deletes the file.
func Rewrite(path string, found entry.Entry, data []byte, why string) Step {
	step := Step{Path: path, Before: Version{Entry: found}, Why: why}
	if data != nil {
		step.After.Entry = entry.Entry{Kind: entry.File, Mode: found.Mode, Data: data}
	}
	return step
}

// Paths returns the path of each step.
func Paths(steps []Step) []string {
	paths := make([]string, len(steps))
	for i, step := range steps {
		paths[i] = step.Path
	}
	return paths
}

// Action is what a step does to its file, as a verb for the user.
type Action string

// A step creates, updates or deletes its file.
const (
	Creates Action = "create"
	Updates Action = "update"
	Deletes Action = "delete"
)

// Action returns what the step does to its file.
func (s Step) Action() Action {
	switch {
	case s.Before.Kind == entry.Absent:
		return Creates
	case s.After.Kind == entry.Absent:
		return Deletes
	}
	return Updates
}

// Reversed returns the step that takes s back.
func (s Step) Reversed() Step {
	return Step{Path: s.Path, Before: s.After, After: s.Before, Why: s.Why}
}

// CanStart reports whether the step's Before lies at its path.
func (s Step) CanStart() bool {
	return s.pathHolds(s.Before)
}

func changedError(path string) error {
	return fmt.Errorf("%s %w", path, ErrChanged)
}

// pathHolds reports whether v lies at the step's path. A mode counts only where nothing else tells
// Before from After, since not every file system keeps one.
func (s Step) pathHolds(v Version) bool {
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
