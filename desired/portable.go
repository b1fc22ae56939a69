package desired

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// resolvePortable returns nil for a hook that is written verbatim. The hook has all its other fields.
func (l *loader) resolvePortable(entry hookEntry, hook Hook) *Portable {
	if !entry.config.Portable {
		for _, key := range []string{"files", "onError"} {
			if entry.has(key) && !entry.has("portable") {
				entry.fail(entry.position(key), "%s needs `portable: true`, since x7 itself applies it", key)
			}
		}
		return nil
	}
	checkPortable(entry, hook)
	portable := &Portable{ConfigDir: entry.commandDir(), DenyOnError: entry.resolveOnError(hook)}
	for i, written := range entry.config.Files {
		portable.Files = append(portable.Files, l.checkGlob("files", written, entry.position("files", strconv.Itoa(i))))
	}
	switch {
	case len(portable.Files) == 0:
	case !slices.ContainsFunc(hook.Events, mayConcernTool):
		entry.warn(entry.position("files"), "files has no effect, since none of its events is about a tool")
	case slices.ContainsFunc(hook.Tools, func(kind schemas.ToolKind) bool { return kind != schemas.EditTool }):
		entry.warn(entry.position("files"), "with files, it runs for no command and no MCP tool: declare a second hook for those")
	}
	return portable
}

// checkPortable refuses what has no meaning once x7 stands between the editor and the command.
func checkPortable(entry hookEntry, hook Hook) {
	for _, event := range hook.Events {
		if event.Owner != "" {
			entry.fail(entry.position("events"), "a portable hook cannot have the event %s:%s: use events such as pre-tool, "+
				"or declare a second hook without `portable`", event.Owner, event.Name)
		}
	}
	if hook.Run == "" && len(hook.RunOn) > 0 {
		entry.fail(entry.position("portable"), "a portable hook is installed on every system, so it needs `run`")
	}
	if _, err := schemas.ReadPortableMatcher(hook.Matcher); err != nil {
		entry.fail(entry.position("matcher"), "matcher %q is not a regular expression that x7 can apply (%v): "+
			"write .* for any text, and use no look-around or back-references", hook.Matcher, err)
	}
	for editor, fields := range entry.config.Fields {
		for _, key := range []string{"args", "shell"} {
			if fields[key] != nil {
				entry.fail(entry.position("fields", editor, key), "the field %q would apply to x7's command, not to yours: put it into `run`", key)
			}
		}
	}
}

// commandDir returns the folder of the file that gives the hook its command.
func (h hookEntry) commandDir() string {
	_, useScript := h.chooseBetween("run", "script")
	at := h.position("run")
	if useScript {
		at = h.position("script")
	}
	return schemas.RealPath(filepath.Dir(at.Origin))
}

func (h hookEntry) resolveOnError(hook Hook) (deny bool) {
	policies, at := []string{"allow", "deny"}, h.position("onError")
	policy := strings.ToLower(h.config.OnError)
	canDeny := slices.ContainsFunc(hook.Events, func(event Event) bool { return schemas.Event(event.Name).CanDeny() })
	switch {
	case policy != "" && !slices.Contains(policies, policy):
		h.fail(at, "unknown onError %q; %s", h.config.OnError, problem.Suggest(policy, policies))
	case policy == "deny" && !canDeny:
		h.warn(at, "onError has no effect, since only pre-tool and prompt can be denied")
	}
	return policy == "deny"
}
