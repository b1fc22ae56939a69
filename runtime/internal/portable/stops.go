package portable

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

const (
	// maxHeldStops is Claude Code's own cap. Some editors have none.
	maxHeldStops = 8
	// A tally is a file in the state folder whose size is the number of stops that have been held.
	tallyPrefix = "held-stops-"
	tallyLife   = 24 * time.Hour
)

// countHeldStops returns how many stops in a row have been held before this one, by any hook.
// If it cannot keep count, it returns the cap, so that the agent never goes on for ever.
func countHeldStops(hook schemas.PortableHook, event payload.Translated, stateDir string) int {
	switch {
	case event.HeldStops > 0:
		return event.HeldStops
	case stateDir == "" && event.AfterHeldStop:
		return maxHeldStops
	case stateDir == "":
		return 0
	}
	key := strings.Join([]string{event.Editor.Name, event.Speaker, string(hook.Event), hook.Name, hook.ConfigDir}, "\x00")
	path := filepath.Join(stateDir, fmt.Sprintf("%s%016x", tallyPrefix, xxhash.Sum64String(key)))
	if !event.AfterHeldStop {
		_ = os.Remove(path) // Usually there is none.
		return 0
	}
	removeOldTallies(stateDir)
	tally, _ := os.ReadFile(path)
	tally = append(tally, '.')
	if err := os.WriteFile(path, tally, 0o600); err != nil {
		return maxHeldStops
	}
	return len(tally)
}

// removeOldTallies clears up after conversations that ended with a held stop.
func removeOldTallies(stateDir string) {
	entries, _ := os.ReadDir(stateDir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), tallyPrefix) && time.Since(info.ModTime()) > tallyLife {
			_ = os.Remove(filepath.Join(stateDir, entry.Name()))
		}
	}
}
