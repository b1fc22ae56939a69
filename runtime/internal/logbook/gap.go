package logbook

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// gapFile has a line for each gap: the time in nanoseconds, and the quoted git folder.
const (
	gapFile    = "gaps"
	maxGapFile = 256 << 10
)

// A Gap is a moment at which an agent's lines may have gone unrecorded.
type Gap struct {
	At int64 // in nanoseconds; 0 for none
	// Certain is set if a call in this very working tree was lost, and not just perhaps.
	Certain bool
}

// MarkGap notes a Gap in the working trees with these git folders, or in all if none is known.
func (b Book) MarkGap(gitDirs ...string) {
	if len(gitDirs) == 0 {
		gitDirs = []string{""}
	}
	var lines strings.Builder
	for _, gitDir := range gitDirs {
		fmt.Fprintf(&lines, "%d %q\n", time.Now().UnixNano(), gitDir)
	}
	b.append(gapFile, maxGapFile, lines.String())
}

// LastGap returns the latest Gap that concerns a working tree.
func (b Book) LastGap(gitDir string) (last Gap) {
	for line := range strings.Lines(b.read(gapFile)) {
		stamp, where, _ := strings.Cut(strings.TrimSpace(line), " ")
		if at, err := strconv.ParseInt(stamp, 10, 64); err == nil && (where == `""` || where == strconv.Quote(gitDir)) {
			last = Gap{At: at, Certain: where != `""`}
		}
	}
	return last
}
