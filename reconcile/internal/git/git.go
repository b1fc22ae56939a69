// Package git asks the git on a Machine's PATH the few questions that planning needs.
//
// It changes nothing, and starts no program that a repository's configuration names.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/x7-code-line/x7/schemas"
)

// ErrMissing is returned when PATH has no git.
var ErrMissing = errors.New("git is not on PATH: install it, or add its folder to PATH")

// failure is a git that ran and exited with an error.
type failure struct {
	dir, verb, stderr string
	status            int
}

func (f *failure) Error() string {
	return fmt.Sprintf("%s: git %s ended with status %d: %s", f.dir, f.verb, f.status, strings.TrimSpace(f.stderr))
}

// foundNothing reports whether err is the status by which a search says that nothing matched.
func foundNothing(err error) bool {
	var failed *failure
	return errors.As(err, &failed) && failed.status == 1
}

func program(m schemas.Machine) (string, error) {
	for _, dir := range filepath.SplitList(m.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			if path, err := exec.LookPath(filepath.Join(dir, "git")); err == nil {
				return path, nil
			}
		}
	}
	return "", ErrMissing
}

// environment drops what would point git at another repository or change one run's configuration:
// x7 may be started by a git hook, or by an agent that switches hooks off for its own commands.
func environment(m schemas.Machine) []string {
	env := slices.DeleteFunc(slices.Clone(m.Env), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
			"GIT_IMPLICIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
			"GIT_CONFIG", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS",
			"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
			return true
		}
		return false
	})
	return append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_LAZY_FETCH=1")
}

// run runs git in a repository, which may be another user's, as when root provisions a home. Git
// enters those only when told the git folder, because their configuration can name programs. The
// commands used here would start only a file system monitor or a transport, so both are switched off.
func run(m schemas.Machine, repo schemas.Repository, args ...string) (string, error) {
	path, err := program(m)
	if err != nil {
		return "", err
	}
	cmd := exec.Command(path, append([]string{
		"-C", repo.Root, "--git-dir", repo.GitDir, "--work-tree", repo.Root, "-c", "core.fsmonitor=",
	}, args...)...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(environment(m), "GIT_ALLOW_PROTOCOL="), &stderr
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", &failure{dir: repo.Root, verb: args[0], stderr: stderr.String(), status: exit.ExitCode()}
	} else if err != nil {
		return "", fmt.Errorf("%s: cannot run git: %w", repo.Root, err)
	}
	return string(out), nil
}

// Version is a release of git.
type Version struct{ Major, Minor int }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// HasConfigHooks reports whether this git runs the hooks that its configuration declares.
func (v Version) HasConfigHooks() bool { return v.Major > 2 || v.Major == 2 && v.Minor >= 54 }

var versions sync.Map // a program's path -> func() (Version, error)

// InstalledVersion returns the version of the git on PATH. It asks each git once.
func InstalledVersion(m schemas.Machine) (Version, error) {
	path, err := program(m)
	if err != nil {
		return Version{}, err
	}
	ask, _ := versions.LoadOrStore(path, sync.OnceValues(func() (v Version, err error) {
		cmd := exec.Command(path, "version")
		cmd.Env = environment(m)
		out, err := cmd.Output()
		if err == nil {
			_, err = fmt.Sscanf(string(out), "git version %d.%d", &v.Major, &v.Minor)
		}
		if err != nil {
			return v, fmt.Errorf("cannot tell the version of %s: %w", path, err)
		}
		return v, nil
	}))
	return ask.(func() (Version, error))()
}
