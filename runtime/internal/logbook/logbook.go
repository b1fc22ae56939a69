// Package logbook keeps the log of a state folder, and its note of when a hook last lost something.
//
// It touches those files alone, and never fails: a hook has nowhere else to turn.
package logbook

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// maxSize caps the log. A full one becomes the single older log. The rotating libraries prune in the
// background and assume one writer, and a hook is one of many that live for milliseconds.
const maxSize = 1 << 20

const gapFile = "last-gap"

// A Book is the log in Dir. Echo, if set, gets every line too.
type Book struct {
	Dir  string
	Echo io.Writer
}

// Note logs something that went as it should.
func (b Book) Note(format string, args ...any) { b.write("note", fmt.Sprintf(format, args...)) }

// Debug logs a detail, if there is an Echo to ask for it.
func (b Book) Debug(format string, args ...any) {
	if b.Echo != nil {
		b.Note(format, args...)
	}
}

// Fault logs something that went wrong, for the doctor to show.
func (b Book) Fault(err error) { b.write("fault", err.Error()) }

// Plain keeps text, such as a file's name, on one line and from steering a terminal.
func Plain(text string) string {
	quoted := strconv.QuoteToGraphic(text)
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(quoted[1 : len(quoted)-1])
}

func (b Book) write(level, message string) {
	message = message[:min(len(message), 2000)]
	if b.Echo != nil {
		fmt.Fprintln(b.Echo, "[x7-code-line]", Plain(message))
	}
	path := filepath.Join(b.Dir, schemas.LogFile)
	if info, err := os.Lstat(path); err == nil && (info.Size() > maxSize || !info.Mode().IsRegular()) {
		if os.Rename(path, path+".1") != nil {
			return
		}
	}
	// One short append is atomic, so hooks that log at once need no lock.
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		fmt.Fprintf(file, "%s %s %s\n", time.Now().UTC().Format(time.RFC3339), level, strconv.QuoteToGraphic(message))
		_ = file.Close()
	}
}

// Faults returns the faults in the log, the newest last.
func (b Book) Faults() (faults []schemas.Fault) {
	for _, name := range []string{schemas.LogFile + ".1", schemas.LogFile} {
		data, _ := os.ReadFile(filepath.Join(b.Dir, name))
		for line := range strings.Lines(string(data)) {
			stamp, quoted, found := strings.Cut(strings.TrimSpace(line), " fault ")
			at, badTime := time.Parse(time.RFC3339, stamp)
			if message, badText := strconv.Unquote(quoted); found && badTime == nil && badText == nil {
				faults = append(faults, schemas.Fault{Time: at, Message: message})
			}
		}
	}
	return faults
}

// MarkGap notes that an agent's lines may have gone unrecorded just now.
func (b Book) MarkGap() {
	_ = os.WriteFile(filepath.Join(b.Dir, gapFile), strconv.AppendInt(nil, time.Now().UnixNano(), 10), 0o600)
}

// LastGap returns the time of the last MarkGap in nanoseconds, or 0.
func (b Book) LastGap() int64 {
	data, _ := os.ReadFile(filepath.Join(b.Dir, gapFile))
	at, _ := strconv.ParseInt(string(data), 10, 64)
	return at
}
