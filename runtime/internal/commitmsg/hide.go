package commitmsg

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

// copyPath names the file that keeps a message as it was before its trailer was hidden.
func copyPath(messagePath string) string { return messagePath + ".x7" }

// copyHeader is the copy's first line. It has the format's version, and ties the copy to one run of one
// hook, since a hook that refuses the commit leaves the copy behind.
func (h Hook) copyHeader() string {
	return fmt.Sprintf("1 %s %d %q\n", h.Name, h.Parent.PID, h.Machine.Getenv("GIT_AUTHOR_DATE"))
}

func (h Hook) readCopy() (original string, found bool) {
	text, _ := Read(copyPath(h.Path)) // There is usually no copy.
	return strings.CutPrefix(text, h.copyHeader())
}

// HasCopy reports whether RestoreTrailer may have work to do for a message file.
func HasCopy(messagePath string) bool {
	_, err := os.Lstat(copyPath(messagePath))
	return err == nil
}

// HideTrailer takes x7's trailer out of the message until RestoreTrailer is called, so that the hooks in
// between see what they would see without x7. If it fails, the message is as it was.
func (h Hook) HideTrailer() error {
	if _, found := h.readCopy(); found && h.Parent.PID != 0 {
		return nil // An earlier call in this run of the hook has hidden the trailer.
	}
	_ = os.Remove(copyPath(h.Path))
	text, err := Read(h.Path)
	if err != nil {
		return err
	}
	hidden := text
	if strings.Contains(strings.ToLower(text), trailer.Key) {
		hidden, _, _ = withoutTrailer(text, h.Cleanup(text))
	}
	// A template is always copied: git aborts only if the message is still the one that it started from.
	if hidden == text && h.Source != "template" {
		return nil
	}
	err = os.WriteFile(copyPath(h.Path), []byte(h.copyHeader()+text), 0o600)
	if err != nil {
		return errors.Join(err, os.Remove(copyPath(h.Path)))
	}
	return Replace(h.Path, text, hidden)
}

// RestoreTrailer puts a hidden trailer back, unless the other hooks have emptied the message.
// It returns the message as HideTrailer found it, or "" if HideTrailer kept no copy.
func (h Hook) RestoreTrailer() (original string, err error) {
	original, found := h.readCopy()
	_ = os.Remove(copyPath(h.Path))
	if !found {
		return "", nil
	}
	text, err := Read(h.Path)
	if err != nil {
		return original, err
	}
	cleanup := h.Cleanup(original)
	hidden, count, hadCount := withoutTrailer(original, cleanup)
	if text == hidden {
		return original, Replace(h.Path, text, original)
	}
	message := trailer.ParseDraft(text, cleanup)
	if hadCount && !message.IsEmpty() {
		message.Add(count)
	}
	return original, Replace(h.Path, text, message.String())
}

// withoutTrailer returns a message without x7's trailer, and the count that the trailer had.
func withoutTrailer(text string, cleanup trailer.Cleanup) (rest string, count int, found bool) {
	message := trailer.ParseDraft(text, cleanup)
	count, found = message.Count()
	if message.IsEmpty() {
		message.Clear()
	} else {
		message.Remove(cleanup.Edited)
	}
	return message.String(), count, found
}
