// Package entry is the reconciler's vocabulary: what lies at a path, and a change to it.
// It touches nothing.
package entry

import "io/fs"

// Kind is the sort of thing that lies at a path.
type Kind string

// The kinds of entry.
const (
	Absent Kind = ""
	File   Kind = "file"
	Link   Kind = "link"
)

// Entry is what lies at a path, without following a final symlink.
type Entry struct {
	Kind   Kind        `json:"kind,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`   // of a File
	Data   []byte      `json:"data,omitempty"`   // of a File
	Target string      `json:"target,omitempty"` // of a Link, as written
}

// Change replaces what lies at Path. It never writes through a symlink: a planner that wants to
// edit a link's target names the target. Missing folders above Path are made, and are removed
// again when x7 has left them empty.
type Change struct {
	Path   string `json:"path"`
	Before Entry  `json:"before"`
	After  Entry  `json:"after"`
	Why    string `json:"why"`
}
