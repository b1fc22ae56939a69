package main

import (
	"encoding/json"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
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

// progressBar returns a function that reports progress, from one goroutine at a time, and one that
// clears the bar. A bar shows only on a terminal, and only once the work has taken a while.
func progressBar(title string) (report func(done, total int), finish func()) {
	const patience = 300 * time.Millisecond
	start, onTerminal := time.Now(), term.IsTerminal(int(os.Stderr.Fd()))
	var bar *progressbar.ProgressBar
	report = func(done, total int) {
		if !onTerminal || time.Since(start) < patience {
			return
		}
		if bar == nil {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
				progressbar.OptionSetDescription(title), progressbar.OptionThrottle(50*time.Millisecond),
				progressbar.OptionClearOnFinish())
		}
		_ = bar.Set(done)
	}
	return report, func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
}
