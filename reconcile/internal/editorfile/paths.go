package editorfile

import (
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// pathSpeller spells paths so that they serve other machines too, and recognises those that cannot.
type pathSpeller struct {
	home  string
	state *desired.State
	scope desired.Scope
}

// script returns the path by which `x7 run` finds a hook's script. In a project's file it is
// relative to the base, which x7 run tries after the hook's folder and those above it. A user's
// file gets no relative path, since any folder that the editor opens could then supply the script.
func (p pathSpeller) script(path string) string {
	if strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return path
	}
	relative := !command.IsLocalPath(path)
	if relative {
		dir := p.state.Base
		if p.state.File != "" {
			dir = filepath.Dir(p.state.File)
		}
		path = filepath.Join(dir, strings.ReplaceAll(path, `\`, "/"))
	}
	inProjectFile := p.scope != desired.ScopeUser && p.scope != desired.ScopeSystem
	if rel, err := filepath.Rel(p.state.Base, path); err == nil && inProjectFile && (relative || filepath.IsLocal(rel)) {
		if strings.HasPrefix(rel, "-") || strings.HasPrefix(rel, "~") {
			return "./" + filepath.ToSlash(rel)
		}
		return filepath.ToSlash(rel)
	}
	return p.fromHome(path)
}

// fromHome spells a path under the home folder with ~, so that it serves other machines too.
func (p pathSpeller) fromHome(path string) string {
	if rel, ok := relativeInside(p.home, path); ok {
		return "~/" + rel
	}
	return filepath.ToSlash(path)
}

// relativeInside returns path from dir, and whether it lies inside dir.
func relativeInside(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsAbs(dir) && filepath.IsLocal(rel)
}

// binaryIsLocal reports whether hooks name x7 by a path that depends on this machine, or on where
// the project lies in it.
func (p pathSpeller) binaryIsLocal() bool {
	_, inBase := relativeInside(p.state.Base, p.state.Binary)
	_, baseHoldsHome := relativeInside(p.state.Base, p.home)
	return command.IsLocalPath(p.fromHome(p.state.Binary)) || (inBase && !baseHoldsHome)
}

// localStrings returns each string in a JSON value that mentions this machine.
func (p pathSpeller) localStrings(value *jsonedit.Node) []string {
	var found []string
	if p.mentionsMachine(value.Text()) {
		found = append(found, value.Text())
	}
	for _, child := range value.Children() {
		found = append(found, p.localStrings(child)...)
	}
	return found
}

// mentionsMachine reports whether text spells out the home folder or the base, as a whole path.
func (p pathSpeller) mentionsMachine(text string) bool {
	const inName = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	text = strings.ReplaceAll(text, `\`, "/")
	for _, dir := range []string{p.home, p.state.Base} {
		dir = strings.ReplaceAll(dir, `\`, "/")
		if len(dir) < 2 {
			continue
		}
		parts := strings.Split(" "+text+" ", dir)
		for i := 1; i < len(parts); i++ {
			before := strings.TrimRight(parts[i-1], `"'`)
			continuesPath := before != "" && strings.ContainsAny(before[len(before)-1:], inName+"~})")
			if !continuesPath && strings.IndexAny(parts[i], inName) != 0 {
				return true
			}
		}
	}
	return false
}
