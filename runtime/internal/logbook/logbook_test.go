package logbook

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestTheLogIsCappedAndKeepsTheLatestFaults(t *testing.T) {
	book := Book{Dir: t.TempDir()}
	for range 3 * maxSize / 2000 {
		book.Note("%s fault %q", strings.Repeat("x", 1950), "only a name")
	}
	const message = "a name with\na newline and \x1b[31m"
	book.Fault(errors.New(message))
	if faults := book.Faults(); len(faults) != 1 || faults[0].Message != message {
		t.Errorf("the faults are %q", faults)
	}
	files, _ := os.ReadDir(book.Dir)
	for _, file := range files {
		if info, err := file.Info(); err != nil || len(files) != 2 || info.Size() > maxSize+4000 {
			t.Errorf("%s is one of %d files: %v, %v", file.Name(), len(files), info, err)
		}
	}
	if got := Plain(message); got != `a name with\na newline and \x1b[31m` {
		t.Errorf("it is shown as %s", got)
	}
}
