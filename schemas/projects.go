package schemas

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// readProjects returns a base's projects, or if folders are given, those that lie in one of them. It
// returns none for a file that is missing or newer. Every hook calls it, and encoding/json
// takes over a millisecond for 500 repositories.
func readProjects(m Machine, base Base, folders ...string) (projects []Project) {
	data, err := readCurrent(filepath.Join(base.StateDir, ProjectsFile))
	if err != nil {
		return nil
	}
	origin := gjson.GetBytes(data, "origin")
	written := Origin{Base: origin.Get("base").Str, Home: origin.Get("home").Str}
	here := written
	if written.Base != "" && written != (Origin{Base: base.Dir, Home: m.Home}) {
		here = OriginOf(m, base.Dir)
	}
	for _, entry := range projectEntries(data, written == here, folders) {
		project := Project{Path: entry.Get("path").Str, GitDir: entry.Get("gitDir").Str}.SeenFrom(written, here)
		if len(folders) == 0 || (project.Path != "" && slices.ContainsFunc(folders, project.liesIn)) {
			projects = append(projects, project)
		}
	}
	return projects
}

// projectEntries returns at least those entries of projects.json that lie in one of the folders. Where no path
// needs translating or unescaping, it goes straight to the entries that mention one, and parses no others.
func projectEntries(data []byte, isUntranslated bool, folders []string) (entries []gjson.Result) {
	if len(folders) == 0 || !isUntranslated || bytes.ContainsRune(data, '\\') {
		if !gjson.ValidBytes(data) {
			return nil
		}
		return gjson.GetBytes(data, "projects").Array()
	}
	var starts []int
	for _, folder := range folders {
		mention := []byte(`"` + folder)
		for from := 0; ; from++ {
			distance := bytes.Index(data[from:], mention)
			if distance < 0 {
				break
			}
			from += distance
			starts = append(starts, startOfObject(data, from))
		}
	}
	slices.Sort(starts)
	for _, start := range slices.Compact(starts) {
		entries = append(entries, gjson.GetBytes(data[start:], "{path,gitDir}"))
	}
	return entries
}

// startOfObject returns where the flat object starts that holds the string at an offset. The text has no escapes.
func startOfObject(data []byte, at int) int {
	inString := false
	for at--; at > 0 && (inString || data[at] != '{'); at-- {
		if data[at] == '"' {
			inString = !inString
		}
	}
	return max(at, 0)
}

func (p Project) liesIn(folder string) bool {
	prefix := withSeparator(folder)
	return strings.HasPrefix(withSeparator(p.Path), prefix) || strings.HasPrefix(withSeparator(p.GitDir), prefix)
}
