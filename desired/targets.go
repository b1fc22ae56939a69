package desired

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// targets is what x7-code-line's flags, variables and JSON file ask for, added up.
type targets struct {
	dirs    []string // absolute, each once
	gitDirs []string // nil if none is given
	remarks []string // warnings
}

func readTargets(options InstallOptions, from string) (targets, error) {
	m, t := options.Machine, targets{}
	written := slices.Concat(options.Dirs, splitPathList(m, m.Getenv("X7_CODE_LINE_DIRS")))
	if name := cmp.Or(options.Config, m.Getenv("X7_CODE_LINE_CONFIG")); name != "" {
		listed, err := readDirsFile(absolute(m, from, name))
		if err != nil {
			return t, err
		}
		written, t.gitDirs, t.remarks = append(written, listed.dirs...), listed.gitDirs, listed.remarks
	}
	if len(written) == 0 {
		return t, errors.New("at least one repository is needed: pass --dir /absolute/path or --config FILE, or set X7_CODE_LINE_DIRS")
	}
	relative, _ := parseSwitch(m.Getenv("X7_CODE_LINE_RELATIVE_PATHS"))
	var r report
	seen := map[string]bool{}
	for _, dir := range written {
		switch path := absolute(m, from, dir); {
		case strings.TrimSpace(dir) == "":
			r.fail(position{}, "an empty path names no repository")
		case !isAbsolute(m, dir) && !startsAtHome(m, dir) && !relative && !options.Relative:
			r.fail(position{}, "%s is a relative path: give an absolute one, or pass --relative or set X7_CODE_LINE_RELATIVE_PATHS=1", dir)
		case !seen[path]:
			seen[path], t.dirs = true, append(t.dirs, path)
		}
	}
	for _, gitDir := range t.gitDirs {
		if gitDir == "" || isAbsolute(m, gitDir) {
			r.fail(position{}, "gitDirs: %q must be relative to each project folder, like .git", gitDir)
		}
	}
	return t, r.err()
}

// splitPathList splits a variable as the machine's OS splits PATH.
func splitPathList(m schemas.Machine, list string) []string {
	separator, quoted := ':', false
	if m.OS == "windows" {
		separator = ';'
	}
	var paths []string
	var path strings.Builder
	for _, r := range list + string(separator) {
		switch {
		case r == '"' && m.OS == "windows":
			quoted = !quoted
		case r != separator || quoted:
			path.WriteRune(r)
		default:
			paths = append(paths, strings.TrimSpace(path.String()))
			path.Reset()
		}
	}
	// Something is left over only after a quote that never closed.
	paths = append(paths, strings.TrimSuffix(path.String(), string(separator)))
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// readDirsFile reads the file of --config.
func readDirsFile(path string) (targets, error) {
	const form = `{"dirs": ["/path/to/repo"], "gitDirs": [".git"]}`
	var t targets
	data, err := readFile(path)
	if err != nil {
		return t, err
	} else if data == nil {
		return t, fmt.Errorf("%s, named by --config or X7_CODE_LINE_CONFIG, does not exist", path)
	}
	text, err := decode(path, data)
	if err != nil {
		return t, err
	}
	var keys map[string]json.RawMessage
	err = json.Unmarshal([]byte(text), &keys)
	if syntax := new(*json.SyntaxError); errors.As(err, syntax) {
		hint := "--config takes JSON such as " + form + ", and -f an x7.yaml"
		switch cause := err.Error(); {
		case strings.Contains(cause, "escape"):
			hint = `write a backslash in JSON as \\, or use /`
		case strings.Contains(cause, "'/' "):
			hint = "JSON has no comments"
		case strings.Contains(cause, "'}' looking") || strings.Contains(cause, "']' looking"):
			hint = "JSON has no comma after the last item"
		}
		return t, fmt.Errorf("%s:%d: %w; %s", path, 1+strings.Count(text[:max((*syntax).Offset-1, 0)], "\n"), err, hint)
	} else if err != nil {
		return t, fmt.Errorf("%s must hold a JSON object such as %s", path, form)
	}
	lists := map[string]*[]string{"dirs": &t.dirs, "gitDirs": &t.gitDirs}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		list, one := lists[key], ""
		switch {
		case list == nil:
			t.remarks = append(t.remarks, fmt.Sprintf("%s: unknown key %q; %s", path, key, advice(key, []string{"dirs", "gitDirs"})))
		case json.Unmarshal(keys[key], list) == nil:
		case json.Unmarshal(keys[key], &one) == nil:
			*list = []string{one}
		default:
			return t, fmt.Errorf("%s: %s must be a list of paths, as in %s", path, key, form)
		}
	}
	if len(t.dirs) == 0 && len(t.remarks) > 0 && keys["gitDirs"] == nil {
		return t, errors.New(strings.Join(t.remarks, "\n"))
	}
	return t, nil
}
