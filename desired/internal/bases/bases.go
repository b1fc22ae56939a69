// Package bases reads what earlier applies left behind: the base list and the state folders. It writes nothing.
package bases

import (
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/schemas"
)

// IsInstalled reports whether dir has a state folder that an apply has written.
func IsInstalled(dir string) bool { return paths.Exists(installFile(dir)) }

// IsTrusted reports whether this user installed the base at dir. It is false for a state folder that
// came with a clone, since that one is not on the user's base list.
func IsTrusted(m schemas.Machine, dir string) bool {
	return slices.Contains(Listed(m), dir) && IsInstalled(dir)
}

// Listed returns the folders on the user's base list, the oldest first.
func Listed(m schemas.Machine) []string {
	var list schemas.BaseList
	_ = schemas.ReadState(schemas.BaseListPath(m), &list) // Without a readable list, no base is known.
	return list.Bases
}

// Projects returns the repositories that a base counts.
func Projects(base string) []schemas.Project {
	var projects schemas.Projects
	_ = schemas.ReadState(filepath.Join(schemas.StateDir(base), schemas.ProjectsFile), &projects) // Without the file, it counts none.
	return projects.Projects
}

// ConfigFile returns the x7.yaml that a base was last applied from, or "" if it used the defaults.
func ConfigFile(base string) (string, error) {
	var install schemas.Install
	err := schemas.ReadState(installFile(base), &install)
	return install.Config, err
}

// AppliedFrom returns the newest base that was applied from a file.
func AppliedFrom(m schemas.Machine, file string) (base string, found bool) {
	if file == "" {
		return "", false
	}
	for _, base := range slices.Backward(Listed(m)) {
		applied, err := ConfigFile(base)
		if err == nil && applied == file {
			return base, true
		}
	}
	return "", false
}

// InSiblingWorktree returns the base that counts the linked worktree around dir, if that base lies in
// a working tree of the same repository.
func InSiblingWorktree(m schemas.Machine, dir string) (base string, found bool) {
	repo, inRepo := schemas.FindRepository(dir)
	if !inRepo || repo.GitDir == repo.CommonDir {
		return "", false
	}
	counting, isCounted := schemas.BaseCounting(m, repo)
	if !isCounted {
		return "", false
	}
	aroundBase, _ := schemas.FindRepository(counting.Dir)
	return counting.Dir, aroundBase.CommonDir == repo.CommonDir
}

func installFile(base string) string {
	return filepath.Join(schemas.StateDir(base), schemas.InstallFile)
}
