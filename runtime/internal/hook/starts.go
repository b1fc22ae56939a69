package hook

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/shell"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/schemas"
)

// A start tells a sweep's end what its start has found. By then, the agent may be in another folder,
// and another hook may have rewritten the command.
//
// Each is a file in a base's state folder that is named for the call's key. It holds a format version,
// what the command may do, and the roots of the working trees, with a NUL between each two.
type start struct {
	at                time.Time
	opensCall, writes bool
	isRecorded        bool // If it is not set, the rest is what the end has assumed.
	roots             []string
}

const (
	startsFolder = "calls"
	startFormat  = "1"

	onlyReads   = "reads"
	onlyCommits = "commits"
	mayWrite    = "writes"
)

// writeStart writes files that the end can do without: it then looks at the call's own folder.
func writeStart(bases []schemas.Base, places []place, key linedb.CallKey, effect shell.Effect) {
	fields := []string{startFormat, onlyReads}
	if effect.Writes {
		fields[1] = mayWrite
	} else if effect.Commits {
		fields[1] = onlyCommits
	}
	for _, at := range places {
		for _, tree := range at.trees {
			fields = append(fields, tree.Root)
		}
	}
	for _, base := range bases {
		folder := filepath.Join(base.StateDir, startsFolder)
		_ = os.MkdirAll(folder, 0o700)
		removeOldStarts(folder)
		_ = os.WriteFile(filepath.Join(folder, string(key)), []byte(strings.Join(fields, "\x00")), 0o600)
	}
}

// removeOldStarts clears away the calls that never ended. It looks at their times only once there are many.
func removeOldStarts(folder string) {
	const many = 32
	entries, _ := os.ReadDir(folder)
	if len(entries) < many {
		return
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > tracker.CallLifetime {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// takeStart reads a call's start, and removes it from each of the bases.
func takeStart(bases []schemas.Base, key linedb.CallKey) (begun start, found bool) {
	for _, base := range bases {
		path := filepath.Join(base.StateDir, startsFolder, string(key))
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		data, _ := os.ReadFile(path)
		_ = os.Remove(path)
		fields := strings.Split(string(data), "\x00")
		if len(fields) >= 2 && fields[0] == startFormat {
			begun = start{at: info.ModTime(), isRecorded: true, opensCall: fields[1] != onlyReads, writes: fields[1] == mayWrite, roots: fields[2:]}
			found = true
		}
	}
	return begun, found
}
