package legacy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/desired/internal/repos"
	"github.com/x7-code-line/x7/desired/internal/textfile"
	"github.com/x7-code-line/x7/desired/internal/yamldoc"
	"github.com/x7-code-line/x7/schemas"
)

// Flags holds the flags of install and addDir.
type Flags struct {
	Dirs     []string // --dir
	Config   string   // --config
	Relative bool     // --relative
}

// Request is what the flags, the X7_CODE_LINE_* variables and the --config file ask for together.
type Request struct {
	Dirs     []string // Dirs lists each project folder once, by its absolute path.
	GitDirs  []string // GitDirs is nil if none is given.
	Warnings []string
}

// ReadRequest adds up and checks the arguments. Relative paths start at the Machine's working folder.
func ReadRequest(m schemas.Machine, flags Flags) (Request, error) {
	var fromFile Request
	if name := cmp.Or(flags.Config, m.Getenv("X7_CODE_LINE_CONFIG")); name != "" {
		var err error
		fromFile, err = readConfigFile(paths.Absolute(m, m.Dir, name))
		if err != nil {
			return Request{}, err
		}
	}
	written := slices.Concat(flags.Dirs, paths.SplitList(m, m.Getenv("X7_CODE_LINE_DIRS")), fromFile.Dirs)
	if len(written) == 0 {
		return Request{}, errors.New("at least one repository is needed: name its folder, such as . for this one, or pass --config FILE, or set X7_CODE_LINE_DIRS")
	}
	relativeByVariable, _ := yamldoc.ParseBool(m.Getenv("X7_CODE_LINE_RELATIVE_PATHS"))
	allowRelative := flags.Relative || relativeByVariable

	request := Request{GitDirs: fromFile.GitDirs, Warnings: fromFile.Warnings}
	var problems problem.List
	seen := map[string]bool{}
	for _, dir := range written {
		path := paths.Absolute(m, m.Dir, dir)
		isRelative := !paths.IsAbsolute(m, dir) && !paths.StartsAtHome(m, dir)
		switch {
		case strings.TrimSpace(dir) == "":
			problems.Fail(problem.Position{}, "an empty path names no repository")
		case isRelative && !allowRelative:
			problems.Fail(problem.Position{}, "%s is a relative path: give an absolute one, or pass --relative or set X7_CODE_LINE_RELATIVE_PATHS=1", dir)
		case !seen[path]:
			seen[path] = true
			request.Dirs = append(request.Dirs, path)
		}
	}
	for _, gitDir := range request.GitDirs {
		if gitDir == "" || paths.IsAbsolute(m, gitDir) {
			problems.Fail(problem.Position{}, "gitDirs: %q must be relative to each project folder, like .git", gitDir)
		}
	}
	return request, problems.Err()
}

// CheckProjects returns an error unless each requested folder exists, can be entered, and holds a usable
// git folder. If the request names no git folders, it looks for the configured ones.
func (r Request) CheckProjects(m schemas.Machine, configuredGitDirs []string) error {
	gitDirs := r.GitDirs
	if len(gitDirs) == 0 {
		gitDirs = configuredGitDirs
	}
	var problems problem.List
	for _, dir := range r.Dirs {
		if _, err := repos.InProject(m, dir, gitDirs); err != nil {
			hint := ""
			if m.OS != "windows" && strings.Contains(dir, ";") {
				hint = "; on this system a list is separated by :"
			}
			problems.Fail(problem.Position{}, "%v%s", err, hint)
		}
	}
	return problems.Err()
}

const exampleConfig = `{"dirs": ["/path/to/repo"], "gitDirs": [".git"]}`

// readConfigFile reads the file of --config. The paths in its result are still as they were written.
func readConfigFile(path string) (Request, error) {
	members, err := readJSONObject(path)
	if err != nil {
		return Request{}, err
	}
	var request Request
	for _, key := range slices.Sorted(maps.Keys(members)) {
		switch key {
		case "dirs":
			request.Dirs, err = stringOrList(members[key])
		case "gitDirs":
			request.GitDirs, err = stringOrList(members[key])
		default:
			request.Warnings = append(request.Warnings, fmt.Sprintf("%s: unknown key %q; %s", path, key, problem.Suggest(key, []string{"dirs", "gitDirs"})))
		}
		if err != nil {
			return Request{}, fmt.Errorf("%s: %s must be a list of paths, as in %s", path, key, exampleConfig)
		}
	}
	// If the file says nothing that x7 knows, its unknown keys are the mistake.
	if len(request.Dirs) == 0 && len(request.Warnings) > 0 && members["gitDirs"] == nil {
		return Request{}, errors.New(strings.Join(request.Warnings, "\n"))
	}
	return request, nil
}

func stringOrList(value json.RawMessage) ([]string, error) {
	var list []string
	if err := json.Unmarshal(value, &list); err == nil {
		return list, nil
	}
	var single string
	err := json.Unmarshal(value, &single)
	return []string{single}, err
}

func readJSONObject(path string) (map[string]json.RawMessage, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, fmt.Errorf("%s, named by --config or X7_CODE_LINE_CONFIG, does not exist", path)
	}
	text, err := textfile.Decode(path, data)
	if err != nil {
		return nil, err
	}
	var members map[string]json.RawMessage
	err = json.Unmarshal([]byte(text), &members)
	if syntaxError, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:max(syntaxError.Offset-1, 0)], "\n")
		return nil, fmt.Errorf("%s:%d: %w; %s", path, line, err, syntaxHint(err.Error()))
	}
	if err != nil {
		return nil, fmt.Errorf("%s must hold a JSON object such as %s", path, exampleConfig)
	}
	return members, nil
}

func syntaxHint(cause string) string {
	switch {
	case strings.Contains(cause, "escape"):
		return `write a backslash in JSON as \\, or use /`
	case strings.Contains(cause, "'/' "):
		return "JSON has no comments"
	case strings.Contains(cause, "'}' looking") || strings.Contains(cause, "']' looking"):
		return "JSON has no comma after the last item"
	}
	return "--config takes JSON such as " + exampleConfig + ", and -f an x7.yaml"
}
