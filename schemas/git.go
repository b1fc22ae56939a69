package schemas

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// GitOptions says what a git command may use beyond the repository's own files. The zero value
// allows nothing more, which suits a question about a repository that the user may not trust.
type GitOptions struct {
	// FileMonitor lets git start the core.fsmonitor program, which speeds up a scan of the working tree.
	FileMonitor bool
	// InheritSettings keeps what the process that started x7 set for its own run of git: the values of
	// `git -c`, GIT_CONFIG_COUNT and its keys, and other object folders.
	InheritSettings bool
	// Network lets git reach a remote and ask for credentials, as far as the user's environment allows.
	Network bool
}

// Git returns a git command that has not been started. Every git that x7 runs comes from here.
//
// The command runs at the root of repo, whichever repository the environment points git at. The zero
// Repository suits a command that needs none. Git reports errors in English, takes no optional lock,
// and reads a path as a name, never as a pattern. The caller may append to the command's Env.
//
// If the Machine's PATH has no git, the command's Err wraps exec.ErrNotFound, and starting it fails.
func (m Machine) Git(repo Repository, options GitOptions, args ...string) *exec.Cmd {
	if !options.FileMonitor {
		// A git before 2.36 would take the value "false" for a program's name.
		args = append([]string{"-c", "core.fsmonitor="}, args...)
	}
	path, err := m.findGit()
	env := m.gitEnvironment(options)
	if repo.GitDir != "" {
		// Naming the git folder spares git the search. It also lets git read another user's repository,
		// as it must when root provisions a home.
		env = append(env, "GIT_DIR="+repo.GitDir, "GIT_WORK_TREE="+repo.Root)
	}
	return &exec.Cmd{Path: path, Args: append([]string{"git"}, args...), Dir: repo.Root, Env: env, Err: err}
}

// findGit passes over a relative entry of PATH, through which a repository could supply its own git.
func (m Machine) findGit() (string, error) {
	for _, dir := range filepath.SplitList(m.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, "git")); err == nil {
			return path, nil
		}
	}
	return "git", &exec.Error{Name: "git", Err: exec.ErrNotFound}
}

// gitEnvironment drops what would point git elsewhere or change its output. Such variables are common,
// since x7 is started by git hooks, and by agents that configure git for their own commands.
func (m Machine) gitEnvironment(options GitOptions) []string {
	env := slices.DeleteFunc(slices.Clone(m.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		if m.OS == "windows" {
			name = strings.ToUpper(name)
		}
		switch name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
			"GIT_IMPLICIT_WORK_TREE", "GIT_CONFIG", "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF",
			"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
			return true
		case "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES":
			return !options.InheritSettings
		}
		return false
	})
	env = append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1")
	if !options.Network {
		// An older git ignores GIT_NO_LAZY_FETCH, but cannot fetch when no protocol is allowed.
		env = append(env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0")
	}
	return env
}
