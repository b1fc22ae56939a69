package git

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// Setting is one line of git's configuration.
type Setting struct {
	Origin string // Origin is git's word for where the line is: "file:PATH" or "command line:".
	Key    string // Key has its section and its last part in lower case.
	Value  string
}

// Settings returns the settings whose keys match a regular expression, the weakest first.
func Settings(m schemas.Machine, repo schemas.Repository, keys string) ([]Setting, error) {
	return settings(m, repo, "--get-regexp", keys)
}

func settings(m schemas.Machine, repo schemas.Repository, search ...string) ([]Setting, error) {
	out, err := run(m, repo, append([]string{"config", "--show-origin", "-z"}, search...)...)
	if foundNothing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var found []Setting
	for fields := strings.Split(out, "\x00"); len(fields) > 1; fields = fields[2:] {
		key, value, _ := strings.Cut(fields[1], "\n")
		found = append(found, Setting{Origin: fields[0], Key: key, Value: value})
	}
	return found, nil
}

// scopeOf returns system, global, local, worktree or command: the part of git's configuration that holds
// a setting, or includes the file that does. `git config --show-scope` would tell, but needs git 2.26.
func scopeOf(m schemas.Machine, repo schemas.Repository, setting Setting) string {
	file, inFile := strings.CutPrefix(setting.Origin, "file:")
	switch {
	case !inFile:
		return "command"
	case filepath.Clean(file) == filepath.Join(repo.CommonDir, "config"):
		return "local"
	}
	for _, scope := range []string{"local", "worktree", "global"} {
		// Git fails for a scope that has no file.
		found, _ := settings(m, repo, "--"+scope, "--includes", "--get-regexp", "^"+regexp.QuoteMeta(setting.Key)+"$")
		if slices.ContainsFunc(found, func(s Setting) bool { return s.Origin == setting.Origin }) {
			return scope
		}
	}
	return "system"
}

// Tracked returns which of the paths are in the repository's index, keyed as they were given. A path
// is absolute or starts at the root. One outside the working tree is not tracked.
func Tracked(m schemas.Machine, repo schemas.Repository, paths ...string) (map[string]bool, error) {
	var names []string
	for _, path := range paths {
		if name, ok := indexName(repo, path); ok {
			names = append(names, name)
		}
	}
	tracked := map[string]bool{}
	if len(names) == 0 {
		return tracked, nil
	}
	out, err := run(m, repo, append([]string{"ls-files", "-z", "--"}, names...)...)
	if err != nil {
		return nil, err
	}
	listed := strings.Split(out, "\x00")
	for _, path := range paths {
		if name, ok := indexName(repo, path); ok && slices.Contains(listed, name) {
			tracked[path] = true
		}
	}
	return tracked, nil
}

// Staged returns a file as the index has it, or "" if the index lacks it or has it in conflict.
func Staged(m schemas.Machine, repo schemas.Repository, path string) (string, error) {
	name, ok := indexName(repo, path)
	if !ok {
		return "", nil
	}
	id, err := run(m, repo, "rev-parse", "--quiet", "--verify", ":0:"+name)
	if foundNothing(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return run(m, repo, "cat-file", "blob", strings.TrimSpace(id))
}

// indexName returns a path as git's index spells it, or false if it is not inside the working tree.
func indexName(repo schemas.Repository, path string) (string, bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(repo.Root, path)
	}
	name, err := filepath.Rel(repo.Root, path)
	return filepath.ToSlash(name), err == nil && name != "." && filepath.IsLocal(name)
}
