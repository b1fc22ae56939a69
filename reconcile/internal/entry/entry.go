// Package entry has the types for what lies at a path, and for a change to it.
// It touches nothing.
package entry

import (
	"bytes"
	"io/fs"
)

// Kind is the sort of thing that lies at a path.
type Kind string

// A path holds nothing, a regular file or a symlink.
const (
	Absent Kind = ""
	File   Kind = "file"
	Link   Kind = "link"
)

// Entry is what lies at a path, without following a final symlink.
type Entry struct {
	Kind   Kind        `json:"kind,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`   // Only a File has this.
	Data   []byte      `json:"data,omitempty"`   // Only a File has this.
	Target string      `json:"target,omitempty"` // Only a Link has this. It is not resolved.
}

// Holds reports whether the entry is a file with these bytes. Nil stands for no file at all.
func (e Entry) Holds(data []byte) bool {
	if data == nil {
		return e.Kind == Absent
	}
	return e.Kind != Absent && bytes.Equal(e.Data, data)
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
