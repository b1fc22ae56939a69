package desired

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// oldStateDir is where the npm package kept its state, even in a repository's root.
func oldStateDir(base string) string { return filepath.Join(base, ".x7-code-line") }

// stateFile returns a file of the base's state folder, or else the npm package's. Old says that
// the package wrote it: x7 gives each a format_version.
func stateFile(base, name string) (path string, doc gjson.Result, old bool) {
	for _, dir := range []string{schemas.StateDir(base), oldStateDir(base)} {
		path = filepath.Join(dir, name)
		if data, _ := readFile(path); data != nil {
			if text, err := decode(path, data); err == nil && gjson.Valid(text) {
				doc = gjson.Parse(text)
			}
			return path, doc, !doc.Get("format_version").Exists()
		}
	}
	return "", doc, false
}

// oldInstallIn returns the install.json of a base that x7 has not taken over yet, or "".
func oldInstallIn(base string) string {
	if path, _, old := stateFile(base, schemas.InstallFile); old {
		return path
	}
	return ""
}

// oldBaseFor returns the npm package's base that is the working folder, or that the hooks of the
// repository around it name; "" if there is none.
func oldBaseFor(m schemas.Machine) string {
	if here := schemas.RealPath(m.Dir); oldInstallIn(here) != "" {
		return here
	}
	for base := range schemas.Bases(m) {
		if oldInstallIn(base.Dir) != "" && !slices.Contains(listedBases(m), base.Dir) {
			return base.Dir
		}
	}
	return ""
}

// leftBehind warns of the repositories that the npm package counted from a base and a state does not.
func (l *loader) leftBehind(state *State) (warnings []string) {
	if oldInstallIn(state.Base) == "" {
		return nil
	}
	dirs, _ := l.countedBefore(state.Base)
	for _, dir := range dirs {
		if !slices.ContainsFunc(state.Repos, func(repo schemas.Repository) bool { return repo.Root == schemas.RealPath(dir) }) {
			warnings = append(warnings, fmt.Sprintf("x7-code-line also counted %s, and x7 will not: add it with `x7 addDir --dir %s`", dir, dir))
		}
	}
	return warnings
}

// switchedOffByOldInstall reports that x7-code-line's switch is off, and about to be lost.
func (l *loader) switchedOffByOldInstall(base string) bool {
	off, old := switchedOff(base)
	return off && old && l.config.Enabled && l.at["enabled"].source != l.source.localFile()
}

func switchedOff(base string) (off, old bool) {
	_, doc, old := stateFile(base, schemas.HookStateFile)
	return doc.Get("gitHooksEnabled").Type == gjson.False, old
}

// countedBefore returns the project folders in a base's projects.json. The npm package never
// documented that file, so every absolute path in its list is taken, whether key or value.
func (l *loader) countedBefore(base string) (dirs, warnings []string) {
	path, doc, old := stateFile(base, schemas.ProjectsFile)
	if path == "" || !old && l.isSet("repos") {
		return nil, nil // x7.yaml is the record
	}
	if filepath.Dir(path) == oldStateDir(base) && isTracked(l.machine, oldStateDir(base)) {
		return nil, []string{path + " is tracked by git, so it may be another machine's: name its repositories with --dir"}
	}
	if !doc.Exists() {
		return nil, []string{path + " is not JSON, so its repositories are not carried over: name them with --dir"}
	}
	if list := doc.Get("projects"); list.Exists() {
		doc = list
	}
	for _, dir := range stringsIn(doc, 0) {
		if !isAbsolute(l.machine, dir) || slices.Contains(dirs, dir) {
			continue
		}
		if _, err := repositoriesIn(l.machine, dir, l.gitDirs()); err == nil {
			dirs = append(dirs, dir)
		} else if !exists(dir) && filepath.Base(dir) != ".git" {
			warnings = append(warnings, fmt.Sprintf("%s lists %s, which no longer exists and is left out", path, dir))
		}
	}
	return dirs, slices.Compact(warnings)
}

func stringsIn(value gjson.Result, depth int) []string {
	if value.Type != gjson.JSON || depth > 4 {
		return []string{value.Str}
	}
	var found []string
	value.ForEach(func(key, item gjson.Result) bool {
		found = append(append(found, key.Str), stringsIn(item, depth+1)...)
		return true
	})
	return found
}
