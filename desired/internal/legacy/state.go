// Package legacy reads the formats of x7-code-line, the npm package that x7 replaces: the arguments
// of its install and addDir commands, and its state folder. It writes nothing.
package legacy

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/desired/internal/git"
	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/repos"
	"github.com/x7-code-line/x7/desired/internal/textfile"
	"github.com/x7-code-line/x7/schemas"
)

// stateFile is a JSON file of a base's state folder.
type stateFile struct {
	path     string       // path is "" if there is no such file.
	content  gjson.Result // content is empty if the file is not JSON.
	isLegacy bool         // isLegacy is true if the file lacks the format_version that x7 gives each one.
}

// legacyStateDir is where the npm package kept its state, even in a repository's root.
func legacyStateDir(base string) string { return filepath.Join(base, ".x7-code-line") }

// readStateFile returns a file of x7's state folder, or else of the npm package's.
func readStateFile(base, name string) stateFile {
	for _, dir := range []string{schemas.StateDir(base), legacyStateDir(base)} {
		file := stateFile{path: filepath.Join(dir, name)}
		data, _ := textfile.Read(file.path)
		if data == nil {
			continue
		}
		text, err := textfile.Decode(file.path, data)
		if err == nil && gjson.Valid(text) {
			file.content = gjson.Parse(text)
		}
		file.isLegacy = !file.content.Get("format_version").Exists()
		return file
	}
	return stateFile{}
}

// IsInstalled reports whether the npm package is installed in base, and x7 has not taken it over yet.
func IsInstalled(base string) bool { return readStateFile(base, schemas.InstallFile).isLegacy }

// FindBase returns the npm package's base that is the working folder, or that the hooks of the
// repository around that folder name. It returns "" if there is none.
func FindBase(m schemas.Machine) string {
	if here := schemas.RealPath(m.Dir); IsInstalled(here) {
		return here
	}
	for base := range schemas.Bases(m) {
		if IsInstalled(base.Dir) && !slices.Contains(schemas.ListedBases(m), base.Dir) {
			return base.Dir
		}
	}
	return ""
}

// TrailerIsOff reports whether a base's state folder has the trailer switched off, and whether the
// npm package wrote that state.
func TrailerIsOff(base string) (off, isLegacy bool) {
	file := readStateFile(base, schemas.HookStateFile)
	return file.content.Get("gitHooksEnabled").Type == gjson.False, file.isLegacy
}

// CountedProjects returns the project folders in a base's projects.json that still hold a repository.
// The npm package never documented that file, so every absolute path in its list is taken, whether it
// is a key or a value. If x7 wrote the file and x7.yaml lists repositories, x7.yaml is the record, and
// nothing is returned.
func CountedProjects(m schemas.Machine, base string, config *layers.Merged) (dirs, warnings []string) {
	file := readStateFile(base, schemas.ProjectsFile)
	switch {
	case file.path == "" || (!file.isLegacy && config.IsSet("repos")):
		return nil, nil
	case filepath.Dir(file.path) == legacyStateDir(base) && git.MayBeTracked(m, legacyStateDir(base)):
		return nil, []string{file.path + " is tracked by git, so it may be another machine's: name its repositories with --dir"}
	case !file.content.Exists():
		return nil, []string{file.path + " is not JSON, so its repositories are not carried over: name them with --dir"}
	}
	list := file.content.Get("projects")
	if !list.Exists() {
		list = file.content
	}
	for _, dir := range stringsIn(list, 0) {
		if !paths.IsAbsolute(m, dir) || slices.Contains(dirs, dir) {
			continue
		}
		_, err := repos.InProject(m, dir, repos.GitDirsOrDefault(config.Config.GitDirs))
		if err == nil {
			dirs = append(dirs, dir)
		} else if !paths.Exists(dir) && filepath.Base(dir) != ".git" {
			warnings = append(warnings, fmt.Sprintf("%s lists %s, which no longer exists and is left out", file.path, dir))
		}
	}
	return dirs, slices.Compact(warnings)
}

// WarnOfDroppedProjects names each project that the npm package counts from a base and x7 will not.
func WarnOfDroppedProjects(m schemas.Machine, base string, config *layers.Merged, counted []schemas.Repository) []string {
	if !IsInstalled(base) {
		return nil
	}
	var warnings []string
	dirs, _ := CountedProjects(m, base, config)
	for _, dir := range dirs {
		root := schemas.RealPath(dir)
		if !slices.ContainsFunc(counted, func(repo schemas.Repository) bool { return repo.Root == root }) {
			warnings = append(warnings, fmt.Sprintf("x7-code-line also counted %s, and x7 will not: add it with `x7 addDir --dir %s`", dir, dir))
		}
	}
	return warnings
}

// stringsIn returns the keys and strings of a JSON value, down to a few levels.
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
