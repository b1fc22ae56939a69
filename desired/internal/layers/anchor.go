package layers

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/schemas"
)

// anchor respells the relative paths of an extended file, which start at its own folder, so that they start
// at the configuration's folder like those of every other layer.
type anchor struct {
	machine schemas.Machine
	dir     string // dir is the extended file's folder.
	prefix  string // prefix leads to dir from the configuration's folder.
}

// anchorPaths respells the paths among the values that were read from a file.
func anchorPaths(m schemas.Machine, file *File, values map[string]any) {
	topDir := file.Top().dir
	if file.dir == topDir {
		return
	}
	a := anchor{machine: m, dir: file.dir, prefix: paths.Shorten(m, topDir, file.dir)}
	if relative, err := filepath.Rel(topDir, file.dir); err == nil && file.movesWithTop {
		a.prefix = filepath.ToSlash(relative)
	}
	a.respell(values, "base")
	if binary, _ := values["binary"].(string); strings.ContainsAny(binary, `/\`) {
		a.respell(values, "binary") // A bare name is for PATH to resolve.
	}
	repos, _ := values["repos"].([]string)
	for i, entry := range repos {
		repos[i] = a.reposEntry(entry)
	}
	hooks, _ := values["hooks"].(map[string]any)
	for _, hook := range hooks {
		options, _ := hook.(map[string]any)
		a.respell(options, "script")
	}
}

func (a anchor) respell(values map[string]any, name string) {
	if written, isSet := values[name].(string); isSet {
		values[name] = a.join(a.prefix, written)
	}
}

func (a anchor) reposEntry(written string) string {
	if excluded, isExclusion := strings.CutPrefix(written, "!"); isExclusion {
		return "!" + a.reposEntry(excluded)
	}
	if paths.LooksLikeGlob(written) && !paths.Exists(paths.Absolute(a.machine, a.dir, written)) {
		// Only what the user wrote is a pattern: the folders above it may hold any character.
		return a.join(strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]").Replace(a.prefix), written)
	}
	return a.join(a.prefix, written)
}

func (a anchor) join(prefix, written string) string {
	startsWithVariable := strings.HasPrefix(written, "$") || strings.HasPrefix(written, "%")
	if !paths.IsRelative(a.machine, written) || startsWithVariable {
		return written
	}
	written = paths.WithSlashes(a.machine, written)
	if paths.StartsAtHome(a.machine, prefix) {
		return prefix + "/" + strings.TrimPrefix(written, "./") // Cleaning could take the ~ for a folder's name.
	}
	joined := path.Join(prefix, written)
	if paths.IsAbsolute(a.machine, joined) || strings.HasPrefix(joined, "../") {
		return joined
	}
	return "./" + joined
}
