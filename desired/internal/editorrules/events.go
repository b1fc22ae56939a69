package editorrules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// CheckNativeEvent returns a complaint if an editor is not known to have an event. Editors gain
// events, so an unknown one is still usable where it can do no harm.
func CheckNativeEvent(editor *schemas.Editor, name string) (complaint string, usable bool) {
	known := editor.Events.Native()
	if slices.Contains(known, name) {
		return "", true
	}
	portable := schemas.Event(name)
	otherEditor := editorWithEvent(name)
	if otherEditor != nil {
		portable = otherEditor.Events.PortableName(name)
	}
	hint := problem.Suggest(name, known)
	if equivalents := editor.Events.Portable[portable]; len(equivalents) > 0 {
		hint = problem.Suggest(equivalents[0], known)
	}
	switch {
	case otherEditor != nil:
		return fmt.Sprintf("%q is an event of %s, not of %s; %s", name, otherEditor.Title, editor.Title, hint), false
	case editor.Rules.DropsUnknownEvent:
		return fmt.Sprintf("%s has no event %q, and would drop its whole file; %s", editor.Title, name, hint), false
	case name == "" || strings.ContainsAny(name, " ,:") || slices.Contains(schemas.PortableEvents(), portable):
		return fmt.Sprintf("%s has no event %q; %s", editor.Title, name, hint), false
	}
	return fmt.Sprintf("%s is not known to have the event %q; %s", editor.Title, name, hint), true
}

func editorWithEvent(name string) *schemas.Editor {
	for _, editor := range schemas.Editors() {
		if slices.Contains(editor.Events.Native(), name) {
			return editor
		}
	}
	return nil
}

// SuggestEvent returns the clause that ends a message about text that is no portable event.
func SuggestEvent(text string) string {
	var names []string
	for _, event := range schemas.PortableEvents() {
		names = append(names, string(event))
	}
	if editor := editorWithEvent(text); editor != nil {
		if portable := editor.Events.PortableName(text); portable != "" {
			return problem.Suggest(string(portable), names)
		}
		return "did you mean " + strconv.Quote(editor.Name+":"+text) + "?"
	}
	if slices.Contains(schemas.GitHookNames(), text) {
		return "did you mean " + strconv.Quote("git:"+text) + "?"
	}
	if strings.Contains(text, ",") {
		return "write several as a list: [" + text + "]"
	}
	return problem.Suggest(text, names)
}
