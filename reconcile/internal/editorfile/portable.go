package editorfile

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/schemas"
)

const (
	defaultScriptTime = time.Minute
	// timeToAnswer is what an editor's timeout leaves x7 to end a script and reply.
	timeToAnswer = 3 * time.Second
)

// portableCall is a portable hook on one event, as the editor's file will call it.
type portableCall struct {
	schemas.PortableHook
	// fallback is the reply for when x7 is missing.
	fallback string
}

// portableHooks returns a hook for each event of a portable one, since the command names its event.
func (r *renderer) portableHooks(declared desired.Hook) []declaredHook {
	var hooks []declaredHook
	for _, event := range declared.Events {
		call := r.portableCall(declared, schemas.Event(event.Name))
		hook := desired.Hook{
			Name: declared.Name, Events: []desired.Event{event}, Editors: declared.Editors,
			Tools: kindsToMatch(declared), Replaces: slices.Clone(declared.Replaces), Fields: declared.Fields,
		}
		// The same command, installed verbatim, would run a second time.
		if declared.Run != "" {
			hook.Replaces = append(hook.Replaces, declared.Run)
		}
		call.Timeout, hook.Timeout = timeouts(r.editor, call.Event, cmp.Or(declared.Timeout, defaultScriptTime))
		hooks = append(hooks, declaredHook{Hook: hook, portable: &call})
	}
	return hooks
}

func (r *renderer) portableCall(declared desired.Hook, event schemas.Event) portableCall {
	call := portableCall{fallback: "{}", PortableHook: schemas.PortableHook{
		Event: event, Editor: r.editor.Name, Name: declared.Name, Matcher: declared.Matcher,
		Run: declared.Run, Windows: declared.RunOn[windows], Darwin: declared.RunOn["darwin"], Linux: declared.RunOn["linux"],
		Script: declared.Script, ConfigDir: r.paths.configDir(declared.Portable.ConfigDir),
		DenyOnError: declared.Portable.DenyOnError && event.CanDeny(),
	}}
	if event.IsAboutTool() {
		call.Tools, call.Files = declared.Tools, declared.Portable.Files
	}
	if command.IsLocalPath(call.Script) {
		call.Script = r.paths.fromHome(call.Script)
	}
	runners := []*schemas.Editor{r.editor}
	for _, other := range r.editor.Guests() {
		isConfigured := slices.ContainsFunc(r.state.Editors, func(e desired.Editor) bool { return e.Name == other.Name })
		if isConfigured && (len(declared.Editors) == 0 || slices.Contains(declared.Editors, other.Name)) {
			call.Except = append(call.Except, other.Name)
		} else {
			runners = append(runners, other)
		}
	}
	if call.DenyOnError {
		call.fallback = denialByAll(runners, event)
	}
	return call
}

// denialByAll returns one reply that each of the editors takes for a denial.
func denialByAll(editors []*schemas.Editor, event schemas.Event) string {
	const reason = "Denied, because x7 is missing or has failed, and this hook has onError: deny."
	reply := "{}"
	for _, editor := range editors {
		if names := editor.Events.Portable[event]; len(names) > 0 && editor.Translation != nil {
			reply = editor.Translation().Answers[event].Block.AddTo(reply, schemas.ReplyValues{Text: reason, Event: names[0]})
		}
	}
	return reply
}

// kindsToMatch returns the kinds of tool for the editor's own matcher, or nil for all tools. That
// matcher only spares x7 calls which it would not select, and keeps a missing x7 from denying them.
func kindsToMatch(declared desired.Hook) []schemas.ToolKind {
	matcher, _ := schemas.ReadPortableMatcher(declared.Matcher) // desired has checked it.
	kinds := slices.Clone(declared.Tools)
	for _, name := range matcher.Names {
		kinds = append(kinds, schemas.PortableReference().Tools.Kind(name))
	}
	if slices.Contains(kinds, "") {
		return nil
	}
	return kinds
}

// timeouts returns how long the script may run, and the timeout to give the editor, which is longer.
func timeouts(editor *schemas.Editor, event schemas.Event, wanted time.Duration) (script, handler time.Duration) {
	handler = (wanted + timeToAnswer + time.Second - 1).Truncate(time.Second)
	limit := editor.Shape.MaxTimeout
	for _, native := range editor.Events.Portable[event] {
		limit = cmp.Or(editor.Conduct().Process.Limits[native].Max, limit)
	}
	if limit == 0 || handler <= limit {
		return wanted, handler
	}
	return min(wanted, limit-min(timeToAnswer, limit/4)), limit
}

// command returns the installed command in one form.
func (c portableCall) command(editor *schemas.Editor, form command.Form, binary string) (string, error) {
	if editor.Translation == nil {
		return "", fmt.Errorf("%s has no portable hooks: leave %s out of the hook's editors", editor.Title, editor.Name)
	}
	args := c.Args(func(value string) string { return alteredCharacters(editor, form.Shell, value) })
	return form.CallOr(binary, c.fallback, args...), form.Check(editor, binary)
}

// alteredCharacters returns the characters that must be escaped for an argument to reach x7 whole.
func alteredCharacters(editor *schemas.Editor, shell schemas.Shell, value string) string {
	rules := editor.Rules
	altered := "\x00\r\n"
	if rules.ExpandsVariables || slices.ContainsFunc(rules.Placeholders, func(text string) bool { return strings.Contains(value, text) }) {
		altered += "$"
	}
	if banned := rules.ForbiddenInCommand; banned != "" && strings.Contains(value, banned) {
		altered += banned[:1]
	}
	if shell == schemas.POSIX {
		return altered
	}
	// Windows hands a program one line, in which these are lost or end the argument.
	altered += `"`
	if strings.HasSuffix(value, `\`) {
		altered += `\`
	}
	if shell == schemas.Cmd {
		altered += "%"
	}
	return altered
}

// configDir spells the folder that declares a portable hook, as schemas.PortableHook.ConfigDir has it.
func (p pathSpeller) configDir(dir string) string {
	from := func(start string) (string, bool) {
		relative, err := filepath.Rel(start, dir)
		spelt := filepath.ToSlash(relative)
		if strings.HasPrefix(spelt, "~") || strings.HasPrefix(spelt, ":") {
			spelt = "./" + spelt
		}
		return spelt, err == nil
	}
	// The home folder's project files are the user's own, and serve every project.
	servesOneProject := p.scope == desired.ScopeBase && p.state.Base != schemas.RealPath(p.home)
	if relative, ok := from(p.state.Base); ok && servesOneProject {
		return relative
	}
	if p.scope == desired.ScopeRepos {
		if repos := p.state.Repos; len(repos) == 1 {
			if inside, ok := relativeInside(repos[0].Root, dir); ok {
				return inside
			}
		}
		if relative, ok := from(schemas.RealPath(filepath.Dir(p.state.File))); ok {
			return schemas.ConfigDirOfBase + strings.TrimSuffix("/"+relative, "/.")
		}
	}
	if inside, ok := relativeInside(schemas.RealPath(p.home), dir); ok {
		return path.Join("~", inside)
	}
	return filepath.ToSlash(dir)
}
