package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
)

// printable spells out the characters that a terminal would obey, other than newline and tab.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// printJSON writes the document of a --json flag.
func printJSON[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// progressLine returns a function that reports progress, from one goroutine at a time, and one that
// clears the line. It shows only on a terminal, and only once the work has taken a while.
//
// The usual library for this imports net/http, which every hook would then have to initialise.
func progressLine(title string) (report func(done, total int), finish func()) {
	const patience, interval = 300 * time.Millisecond, 50 * time.Millisecond
	onTerminal, due, width := term.IsTerminal(int(os.Stderr.Fd())), time.Now().Add(patience), 0
	report = func(done, total int) {
		if !onTerminal || time.Now().Before(due) {
			return
		}
		line := fmt.Sprintf("%s: %d of %d", title, done, total)
		due, width = time.Now().Add(interval), max(width, len(line))
		fmt.Fprintf(os.Stderr, "\r%-*s", width, line)
	}
	return report, func() {
		if width > 0 {
			fmt.Fprintf(os.Stderr, "\r%*s\r", width, "")
		}
	}
}
