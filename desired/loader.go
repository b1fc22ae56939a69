package desired

import (
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/x7-code-line/x7/desired/internal/editorrules"
	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/legacy"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/desired/internal/repos"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/schemas"
)

// loader turns the merged layers of one source into a State, and collects what is wrong with them.
type loader struct {
	machine  schemas.Machine
	source   source.Source
	merged   *layers.Merged
	problems *problem.List
	conducts editorrules.Conducts
	// allowMissingRepos makes a repository that has gone a warning, where it would be a mistake.
	allowMissingRepos bool
}

// newLoader merges a source's layers. The map unsaved holds the files that are about to change, by path.
func newLoader(m schemas.Machine, src source.Source, unsaved map[string][]byte) (*loader, error) {
	problems := &problem.List{}
	merged, err := layers.Merge(m, src.Dir, src.Files(), unsaved, problems)
	if err != nil {
		return nil, err
	}
	return &loader{machine: m, source: src, merged: merged, problems: problems, conducts: editorrules.Conducts{}}, nil
}

// resolve checks every value and builds the State. The error lists every mistake.
func (l *loader) resolve() (*State, error) {
	state := &State{
		File:    l.source.File,
		Base:    l.resolveBase(),
		Enabled: l.merged.Config.Enabled,
		Notes:   l.merged.Config.Notes || l.merged.Config.PushNotes,
		Binary:  l.resolveBinary(),
		Ignore:  l.resolveIgnore(),

		PushNotes: l.merged.Config.PushNotes,
		Disclose:  resolveDisclose(l.merged, l.problems),
	}
	state.Editors = l.resolveEditors(state.Base)
	state.Explicit = l.explicitDefaults(state)
	defaultRepoAround := state.Base
	if state.Base == l.source.UserDir {
		defaultRepoAround = l.source.Dir
	}
	state.Repos, state.Coverage = l.repoResolver().All(defaultRepoAround, hasReposScope(state.Editors))
	state.Hooks = l.resolveHooks(state.Editors)
	if isForEveryUser(l.merged) {
		l.prepareForEveryUser(state)
	}
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	state.Warnings = l.problems.Warnings()
	return state, nil
}

// explicitDefaults returns, sorted, those settings of the runtime that a layer sets to their default.
func (l *loader) explicitDefaults(state *State) []string {
	isDefault := map[string]bool{
		"enabled": state.Enabled, "ignore": len(state.Ignore) == 0, "notes": !state.Notes, "pushNotes": !state.PushNotes,
	}
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(isDefault)) {
		if isDefault[key] && l.merged.IsSet(layers.Key(key)) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (l *loader) repoResolver() repos.Resolver {
	return repos.Resolver{
		Machine: l.machine, Merged: l.merged, Problems: l.problems,
		File: l.source.File, Dir: l.source.Dir, AllowMissing: l.allowMissingRepos, ForEveryUser: isForEveryUser(l.merged),
	}
}

func (l *loader) resolveBase() string {
	if isForEveryUser(l.merged) {
		return schemas.SystemBase(l.machine)
	}
	written := l.merged.Config.Base
	base := schemas.RealPath(paths.Absolute(l.machine, l.source.Dir, written))
	if cause := paths.WhyNotFolder(base); cause != "" && l.merged.IsSet("base") {
		l.problems.Fail(l.merged.Position("base"), "base: %s %s%s", base, cause, paths.Hint(l.machine, written))
	}
	if base == schemas.SystemBase(l.machine) || base == schemas.UserSideOfSystem(l.machine) {
		l.problems.Fail(l.merged.Position("base"), "base: x7 keeps %s for scope: system; choose another folder", base)
	}
	if base == l.source.Dir {
		return l.source.DefaultBase(l.machine)
	}
	return base
}

// resolveBinary keeps a program's name for PATH to resolve. It makes a relative path absolute, since a
// hook runs in whatever folder the agent has moved to.
func (l *loader) resolveBinary() string {
	binary, at := l.merged.Config.Binary, l.merged.Position("binary")
	isFromVariable := at.Line == 0
	switch {
	case strings.ContainsAny(binary, "\r\n"):
		l.problems.Fail(at, "binary must be on one line")
	case strings.HasPrefix(binary, "$") || strings.HasPrefix(binary, "%"):
		l.problems.Fail(at, "binary: variables are not expanded; start the path with ~, or leave binary out to use the launcher")
	case !strings.ContainsAny(binary, `/\`):
		if strings.ContainsAny(binary, " \t") {
			l.problems.Fail(at, "binary is one program, by name or path, and takes no arguments: %q", binary)
		}
	case paths.StartsAtHome(l.machine, binary):
		// The ~ stays, so that hooks spell the path the same on every machine.
	case isFromVariable:
		return paths.Absolute(l.machine, l.machine.Dir, binary)
	default:
		return paths.Absolute(l.machine, l.source.Dir, binary)
	}
	return binary
}

func (l *loader) resolveIgnore() []string {
	var globs []string
	for i, written := range l.merged.Config.Ignore {
		glob := l.checkGlob("ignore", written, l.merged.Position(layers.Key("ignore").Item(i)))
		globs = append(globs, gitignoreToDoublestar(glob))
	}
	return globs
}

// checkGlob reports a mistake in one of a key's globs, and returns the glob with forward slashes.
func (l *loader) checkGlob(key, written string, at problem.Position) string {
	glob := paths.WithSlashes(l.machine, written)
	switch {
	case strings.HasPrefix(glob, "!"):
		l.problems.Fail(at, "%s has no exceptions such as %q: narrow the other globs instead", key, glob)
	case paths.StartsAtHome(l.machine, glob) || paths.HasDrive(glob) || strings.HasPrefix(glob, "../"):
		l.problems.Fail(at, "%s: %q must start at a repository's root, as in fixtures/**", key, glob)
	case !doublestar.ValidatePattern(glob):
		l.problems.Fail(at, "%s: %q is not a valid glob; check its [ ] and { }", key, glob)
	}
	return glob
}

// gitignoreToDoublestar reads a glob as .gitignore would: a bare name matches at any depth, and a folder
// matches all that is in it. To doublestar, "name/**" also matches a file of that name.
func gitignoreToDoublestar(glob string) string {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") && glob != "**" {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	if glob != "**" && !strings.HasSuffix(glob, "/**") {
		glob += "/**"
	}
	return glob
}

// wouldLoseLegacyDisable reports whether the npm package has the trailer switched off in base, and this
// configuration would switch it on without the user having asked for that in x7.local.yaml.
func (l *loader) wouldLoseLegacyDisable(base string) bool {
	off, isLegacy := legacy.TrailerIsOff(base)
	isSetLocally := l.merged.Position("enabled").Origin == l.source.LocalFile()
	return off && isLegacy && l.merged.Config.Enabled && !isSetLocally
}
