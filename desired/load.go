package desired

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/v2"

	"github.com/x7-code-line/x7/schemas"
)

// Options says which configuration to load.
type Options struct {
	Machine schemas.Machine
	File    string // as -f names it; "" to search
	// ReadOnly is for a caller that writes no file. The file is then taken as it stands: a tracked
	// one is not confined, and a linked worktree's is its own.
	ReadOnly bool
}

// Load finds the configuration, merges its layers and checks it. The error lists every mistake.
func Load(options Options) (*State, error) {
	src, err := find(options)
	if err != nil {
		return nil, err
	}
	r := newRevision(options.Machine, src)
	l, err := r.load()
	if err != nil {
		return nil, err
	}
	state, err := l.state()
	if err != nil || options.ReadOnly {
		return state, err
	}
	if l.switchedOffByOldInstall(state.Base) {
		if err := r.keepOff(); err != nil {
			return nil, err
		}
		if l, err = r.load(); err != nil {
			return nil, err
		}
		state.Enabled = l.config.Enabled
	}
	if err := l.confine(state, nil); err != nil {
		return nil, err
	}
	state.Warnings = append(state.Warnings, l.leftBehind(state)...)
	if namedFile(options) == "" {
		state.Warnings = append(state.Warnings, surprises(options.Machine, src, state)...)
	}
	return r.finish(state)
}

// surprises tells where the search has ended at something that the user may not expect.
func surprises(m schemas.Machine, src source, state *State) []string {
	if src.gone != "" {
		return []string{src.gone + " no longer exists, so the defaults serve: put it back to keep what it declared"}
	}
	if !src.named || len(state.Repos) == 0 {
		return nil
	}
	repo, ok := schemas.FindRepository(m.Dir)
	if !ok || within(repo.Root, src.dir) || slices.ContainsFunc(state.Repos, func(r schemas.Repository) bool { return r.CommonDir == repo.CommonDir }) {
		return nil
	}
	return []string{fmt.Sprintf("%s does not count this repository: add it with `x7 addDir --dir %s`, or give it a file of its own with `x7 init`",
		src.file, mainTree(repo))}
}

// loader holds the merged layers of one source, and what is wrong with them.
type loader struct {
	report
	origins
	machine schemas.Machine
	source  source
	files   []string // the layers that exist
	// commanding lists those of them that declare something to run: hooks, settings or a binary.
	commanding []string
	config     schemas.Config
	conducts   map[string]schemas.Conduct
	lenient    bool // a repository that has gone gets only a warning
}

// newLoader merges the layers. Edited holds the files that are about to change, by path.
func newLoader(m schemas.Machine, src source, edited map[string][]byte) (*loader, error) {
	l := &loader{
		machine: m, source: src, conducts: map[string]schemas.Conduct{},
		origins: origins{map[keyPath]position{}, map[keyPath]int{}},
	}
	layers := []map[string]any{{"base": ".", "enabled": true}}
	for _, path := range []string{src.file, src.localFile()} {
		data, ok := edited[path]
		if !ok && path != "" {
			var err error
			if data, err = readFile(path); err != nil {
				return nil, err
			}
		}
		if data == nil {
			continue
		}
		doc, err := parse(path, data)
		if err != nil {
			return nil, err
		}
		values := (&layer{&l.report, l.origins, doc, len(layers)}).read()
		l.files, layers = append(l.files, path), append(layers, values)
		if editors, ok := values["editors"].(map[string]any); ok && len(editors) == 0 && len(layers) > 2 && layers[1]["editors"] != nil {
			l.warn(l.at["editors"], "editors are merged with those of %s, so an empty list takes none away", schemas.ConfigFile)
		}
		if carriesCommands(values) {
			l.commanding = append(l.commanding, path)
		}
	}
	merged := koanf.New(separator)
	for _, values := range append(layers, l.environment(len(layers))) {
		if err := merged.Load(confmap.Provider(values, ""), nil); err != nil {
			return nil, err
		}
	}
	return l, merged.UnmarshalWithConf("", &l.config, koanf.UnmarshalConf{Tag: "json"})
}

// environment is the last layer. An empty variable is not set.
func (l *loader) environment(number int) map[string]any {
	values := map[string]any{}
	for _, key := range []string{"enabled", "binary", "notes"} {
		at := position{source: "X7_" + strings.ToUpper(key), layer: number}
		text := l.machine.Getenv(at.source)
		if text == "" {
			continue
		}
		l.note(keyPath(key), at)
		if key == "binary" {
			values[key] = text
		} else if on, ok := parseSwitch(text); ok {
			values[key] = on
		} else {
			l.fail(at, "must be true or false, not %q", text)
		}
	}
	return values
}

func (l *loader) isSet(path keyPath) bool { return l.at[path].source != "" }

func (l *loader) state() (*State, error) {
	state := &State{
		File: l.source.file, Base: l.base(), Enabled: l.config.Enabled, Notes: l.config.Notes,
		Binary: l.binary(), Ignore: l.ignore(), Editors: l.editors(),
	}
	state.Repos = l.repos(state)
	state.Hooks = l.hooks(state.Editors)
	if err := l.err(); err != nil {
		return nil, err
	}
	state.Warnings = inFileOrder(l.warnings)
	return state, nil
}

func (l *loader) base() string {
	base := schemas.RealPath(absolute(l.machine, l.source.dir, l.config.Base))
	if cause := notFolder(base); cause != "" && l.isSet("base") {
		l.fail(l.at["base"], "base: %s %s%s", base, cause, pathHint(l.machine, l.config.Base))
	}
	return base
}

// binary keeps a program's name for PATH to resolve. A relative path is made absolute, since a
// hook runs in whatever folder the agent has moved to.
func (l *loader) binary() string {
	binary, at := l.config.Binary, l.at["binary"]
	switch {
	case strings.ContainsAny(binary, "\r\n"):
		l.fail(at, "binary must be on one line")
	case strings.HasPrefix(binary, "$") || strings.HasPrefix(binary, "%"):
		l.fail(at, "binary: variables are not expanded; start the path with ~, or leave binary out to use the launcher")
	case !strings.ContainsAny(binary, `/\`):
		if strings.ContainsAny(binary, " \t") {
			l.fail(at, "binary is one program, by name or path, and takes no arguments: %q", binary)
		}
	case startsAtHome(l.machine, binary): // hooks spell it the same on every machine
	case at.line == 0:
		return absolute(l.machine, l.machine.Dir, binary)
	default:
		return absolute(l.machine, l.source.dir, binary)
	}
	return binary
}

func (l *loader) ignore() []string {
	var globs []string
	for i, glob := range l.config.Ignore {
		glob = slashed(l.machine, glob)
		switch at := l.at[keyPath("ignore").item(i)]; {
		case strings.HasPrefix(glob, "!"):
			l.fail(at, "ignore has no exceptions such as %q: narrow the other globs instead", glob)
		case startsAtHome(l.machine, glob) || hasDrive(glob) || strings.HasPrefix(glob, "../"):
			l.fail(at, "ignore: %q must start at a repository's root, as in fixtures/**", glob)
		case !doublestar.ValidatePattern(glob):
			l.fail(at, "ignore: %q is not a valid glob; check its [ ] and { }", glob)
		}
		globs = append(globs, anchored(glob))
	}
	return globs
}

// anchored reads a glob as .gitignore would: a bare name matches at any depth, and a folder
// matches all that is in it. To doublestar, "name/**" also matches a file of that name.
func anchored(glob string) string {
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
