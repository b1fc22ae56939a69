// Package logbook keeps the log of a state folder.
//
// It touches that file alone, and never fails: a hook has nowhere else to turn.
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

// A Book is the log in Dir. With no Dir, it keeps nothing. Echo, if set, gets every line too.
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
	if b.Dir != "" {
		b.append(fmt.Sprintf("%s %s %s\n", time.Now().UTC().Format(time.RFC3339), level, strconv.QuoteToGraphic(message)))
	}
}

// Faults returns the faults in the log, the newest last.
func (b Book) Faults() (faults []schemas.Fault) {
	for line := range strings.Lines(b.read()) {
		stamp, quoted, found := strings.Cut(strings.TrimSpace(line), " fault ")
		at, badTime := time.Parse(time.RFC3339, stamp)
		if message, badText := strconv.Unquote(quoted); found && badTime == nil && badText == nil {
			faults = append(faults, schemas.Fault{Time: at, Message: message})
		}
	}
	return faults
}

// append adds to the log. One that is full becomes the single older one.
func (b Book) append(text string) {
	path := filepath.Join(b.Dir, schemas.LogFile)
	if info, err := os.Lstat(path); err == nil && (info.Size() > maxSize || !info.Mode().IsRegular()) {
		if os.Rename(path, path+".1") != nil {
			return
		}
	}
	// One short append is atomic, so hooks that write at once need no lock.
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		fmt.Fprint(file, text)
		_ = file.Close()
	}
}

// read returns what append has kept.
func (b Book) read() string {
	older, _ := os.ReadFile(filepath.Join(b.Dir, schemas.LogFile+".1"))
	newer, _ := os.ReadFile(filepath.Join(b.Dir, schemas.LogFile))
	return string(older) + string(newer)
}
