package logbook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	earlyWorkFile = "early-work"
	// maxEarlyWork is the size at which that file becomes the single older one.
	maxEarlyWork = 256 << 10
)

// EarlyWork is a call of an agent's that may have written where there is no repository yet.
type EarlyWork struct {
	Path        string // Path is a file that it wrote, or a folder that it ran in.
	From, Until time.Time
}

// NoteEarlyWork keeps a call for the repository that its folder may become.
func (b Book) NoteEarlyWork(work EarlyWork) {
	path := filepath.Join(b.Dir, earlyWorkFile)
	if info, err := os.Lstat(path); err == nil && info.Size() > maxEarlyWork {
		_ = os.Rename(path, path+".1")
	}
	_ = os.MkdirAll(b.Dir, 0o700) // The user's side of the system installation is made by its first join.
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		fmt.Fprintf(file, "%d %d %q\n", work.From.UnixNano(), work.Until.UnixNano(), work.Path)
		_ = file.Close()
	}
}

// EarlyWork returns what NoteEarlyWork has kept.
func (b Book) EarlyWork() (all []EarlyWork) {
	older, _ := os.ReadFile(filepath.Join(b.Dir, earlyWorkFile+".1"))
	newer, _ := os.ReadFile(filepath.Join(b.Dir, earlyWorkFile))
	for line := range strings.Lines(string(older) + string(newer)) {
		var from, until int64
		var path string
		if _, err := fmt.Sscanf(line, "%d %d %q", &from, &until, &path); err == nil {
			all = append(all, EarlyWork{Path: path, From: time.Unix(0, from), Until: time.Unix(0, until)})
		}
	}
	return all
}
