// Package git asks the git on a Machine's PATH the few questions that planning needs.
//
// It changes nothing, and starts no program that a repository's configuration names.
package git

import (
	"errors"
	"fmt"
	"os/exec"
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

// programPath returns the file of the git that x7 starts on a Machine.
func programPath(m schemas.Machine) (string, error) {
	cmd := m.Git(schemas.Repository{}, schemas.GitOptions{})
	if cmd.Err != nil {
		return "", ErrMissing
	}
	return cmd.Path, nil
}

// run runs git in a repository, which may be another user's, as when root provisions a home. Such a
// repository's configuration can name programs. The commands used here would start only a file system
// monitor or a transport, and the zero GitOptions allow neither.
func run(m schemas.Machine, repo schemas.Repository, args ...string) (string, error) {
	out, err := m.Git(repo, schemas.GitOptions{}, args...).Output()
	exit, gitFailed := errors.AsType[*exec.ExitError](err)
	switch {
	case gitFailed && exit.ExitCode() > 1 && isTooOld(m):
		return "", CheckVersion(m)
	case gitFailed:
		return "", &failure{dir: repo.Root, verb: args[0], stderr: string(exit.Stderr), status: exit.ExitCode()}
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrMissing
	case err != nil:
		return "", fmt.Errorf("%s: cannot run git: %w", repo.Root, err)
	}
	return string(out), nil
}

// Version is a release of git.
type Version struct{ Major, Minor int }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// HasConfigHooks reports whether this git runs the hooks that its configuration declares.
func (v Version) HasConfigHooks() bool { return v.isAtLeast(2, 54) }

// HasTransactionHook reports whether this git runs the reference-transaction hook.
func (v Version) HasTransactionHook() bool { return v.isAtLeast(2, 28) }

func (v Version) isAtLeast(major, minor int) bool {
	return v.Major > major || (v.Major == major && v.Minor >= minor)
}

// ErrTooOld is wrapped by the error for a git that is older than x7 supports.
var ErrTooOld = errors.New("x7 needs git 2.25 or later: upgrade git, or put a newer one first on PATH")

// CheckVersion returns an error if the git on PATH is missing, or older than x7 supports.
func CheckVersion(m schemas.Machine) error {
	version, err := InstalledVersion(m)
	if err != nil || version.isAtLeast(2, 25) {
		return err
	}
	path, _ := programPath(m)
	return fmt.Errorf("%s is git %s, and %w", path, version, ErrTooOld)
}

func isTooOld(m schemas.Machine) bool { return errors.Is(CheckVersion(m), ErrTooOld) }

// versions maps the path of each git to a func() (Version, error) that asks it only once.
var versions sync.Map

// InstalledVersion returns the version of the git on PATH. It asks each git once.
func InstalledVersion(m schemas.Machine) (Version, error) {
	cmd := m.Git(schemas.Repository{}, schemas.GitOptions{}, "version")
	if cmd.Err != nil {
		return Version{}, ErrMissing
	}
	askOnce, _ := versions.LoadOrStore(cmd.Path, sync.OnceValues(func() (Version, error) { return readVersion(cmd) }))
	return askOnce.(func() (Version, error))()
}

func readVersion(cmd *exec.Cmd) (Version, error) {
	var version Version
	out, err := cmd.Output()
	if err == nil {
		_, err = fmt.Sscanf(string(out), "git version %d.%d", &version.Major, &version.Minor)
	}
	if err != nil {
		return version, fmt.Errorf("cannot tell the version of %s: %w", cmd.Path, err)
	}
	return version, nil
}
