package hook

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

func readMessage(path string) (string, error) {
	const limit = 64 << 20 // `commit -v` puts the whole diff in it
	if info, err := os.Stat(path); err == nil && (info.Size() > limit || !info.Mode().IsRegular()) {
		return "", fmt.Errorf("%s is not a file of at most %d MB", path, limit>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// rewrite carries a verdict out. A message that git would abort on is left for it to abort on.
func rewrite(path, text string, message *trailer.Message, passed handoff) error {
	verdict, written := passed.Verdict, message.Text()
	switch {
	case verdict.Action == tracker.Keep || digest(written) == passed.Template:
	case written == "":
		message.Clear()
	default:
		if message.Remove(verdict.Rewrites || message.Edited); verdict.Action == tracker.Write {
			message.Add(verdict.Count)
		}
	}
	if message.String() == text {
		return nil
	}
	return overwrite(path, text, message.String())
}

// overwrite adds before it replaces, so that a full disk cannot cost the user the message.
func overwrite(path, old, new string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	shared, size := min(len(old), len(new)), len(old)
	if _, err = file.WriteAt([]byte(new[shared:]), int64(shared)); err == nil {
		_, err = file.WriteAt([]byte(new[:shared]), 0)
		size = len(new)
	}
	return errors.Join(err, file.Truncate(int64(size)), file.Close())
}

// edited reports whether git will drop the message's comments. GIT_EDITOR=: is its sign that no editor
// is used, but a fixup drops them too, and so does a user who has chosen that editor.
func (c *commit) edited(source string) bool {
	return c.machine.Getenv("GIT_EDITOR") != ":" || source == "" || source == "template" || c.tree.Git.Has("rebase-merge/current-fixups")
}

func (c *commit) parse(text string, edited bool) *trailer.Message {
	return trailer.Parse(text, commentPrefix(c.tree.Git, text, edited), edited)
}

// commentPrefix asks git only about a message that may have comments.
func commentPrefix(client *git.Client, text string, edited bool) string {
	var last string
	for line := range strings.Lines(text) {
		if first := rune(line[0]); !unicode.IsSpace(first) && (first > unicode.MaxASCII || unicode.IsPunct(first) || unicode.IsSymbol(first)) {
			if last = line; strings.Contains(line, "- >8 -") {
				break
			}
		}
	}
	if last == "" && !edited {
		return "#"
	}
	switch prefix := client.Setting(`^core\.comment(char|string)$`); {
	case strings.EqualFold(prefix, "auto") && edited && last != "":
		return last[:1] // git has chosen one that the message does not use, and ended it with comments
	case prefix == "" || strings.EqualFold(prefix, "auto"):
		return "#"
	default:
		return prefix
	}
}
