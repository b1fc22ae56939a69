package schemas

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// readProjects returns a base's projects, or if folders are given, those that lie in one of them. It
// returns none for a file that is missing, newer or not JSON. Every hook calls it, and encoding/json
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
	// Text that needs no translating or unescaping can be ruled out without being parsed.
	mayHoldOne := func(text []byte) bool {
		mentions := func(folder string) bool { return bytes.Contains(text, []byte(folder)) }
		return len(folders) == 0 || written != here || bytes.ContainsRune(text, '\\') || slices.ContainsFunc(folders, mentions)
	}
	if !mayHoldOne(data) {
		return nil
	}
	gjson.GetBytes(data, "projects").ForEach(func(_, entry gjson.Result) bool {
		if !mayHoldOne(data[entry.Index : entry.Index+len(entry.Raw)]) {
			return true
		}
		project := Project{Path: entry.Get("path").Str, GitDir: entry.Get("gitDir").Str}.SeenFrom(written, here)
		if len(folders) == 0 || slices.ContainsFunc(folders, project.liesIn) {
			projects = append(projects, project)
		}
		return true
	})
	if len(projects) > 0 && !gjson.ValidBytes(data) {
		return nil
	}
	return projects
}

func (p Project) liesIn(folder string) bool {
	prefix := withSeparator(folder)
	return strings.HasPrefix(withSeparator(p.Path), prefix) || strings.HasPrefix(withSeparator(p.GitDir), prefix)
}
