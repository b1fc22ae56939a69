package command

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/x7-code-line/x7/schemas"
)

// Check refuses the path of a binary or a script that the editor or its shell would change before
// running it, whatever the quotes.
func (f Form) Check(editor *schemas.Editor, name string) error {
	path, _ := underHome(name)
	cause := whyAltered(editor, f.Shell, path)
	if cause != "" {
		return fmt.Errorf("%q cannot go into a hook, because %s: rename or move it", name, cause)
	}
	return nil
}

// whyAltered says how the editor or its shell would change a word, or returns "".
func whyAltered(editor *schemas.Editor, shell schemas.Shell, word string) (cause string) {
	rules := editor.Rules
	for _, placeholder := range rules.Placeholders {
		if strings.Contains(word, placeholder) {
			return fmt.Sprintf("%s replaces %s in a command", editor.Title, placeholder)
		}
	}
	switch {
	case !utf8.ValidString(word):
		return "it is not UTF-8"
	case strings.ContainsFunc(word, unicode.IsControl):
		return "it holds a control character"
	case rules.ForbiddenInCommand != "" && strings.Contains(word, rules.ForbiddenInCommand):
		return fmt.Sprintf("%s ignores a file that has %s in a command", editor.Title, rules.ForbiddenInCommand)
	case rules.ExpandsVariables && namesVariable(word):
		return editor.Title + " replaces $NAME in a command, even inside quotes"
	case shell == schemas.Cmd && strings.ContainsAny(word, `%"`):
		return `cmd.exe has no way to quote % or "`
	}
	return ""
}

func namesVariable(word string) bool {
	for _, after := range strings.Split(word, "$")[1:] {
		if strings.IndexAny(after, letters+digits+"_{") == 0 {
			return true
		}
	}
	return false
}
