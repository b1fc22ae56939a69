// Package bases reads what earlier applies left behind: the base list and the state folders. It writes nothing.
package bases

import (
	"slices"

	"github.com/x7-code-line/x7/schemas"
)

// IsInstalled reports whether dir has a state folder that an apply has written.
func IsInstalled(m schemas.Machine, dir string) bool {
	if dir == schemas.SystemBase(m) {
		_, err := schemas.ReadSystemCoverage(m)
		return err == nil
	}
	_, isInstalled := schemas.OpenBase(m, dir)
	return isInstalled
}

// IsTrusted reports whether this user installed the base at dir. It is false for a state folder that
// came with a clone, since that one is not on the user's base list.
func IsTrusted(m schemas.Machine, dir string) bool {
	return slices.Contains(schemas.ListedBases(m), dir) && IsInstalled(m, dir)
}

// Projects returns the repositories that a base counts.
func Projects(m schemas.Machine, base string) []schemas.Project {
	opened, _ := schemas.OpenBase(m, base)
	return opened.Projects
}

// ConfigFile returns the x7.yaml that a base was last applied from. It is "" if the base used the
// defaults, or is not installed.
func ConfigFile(m schemas.Machine, base string) (string, error) {
	if base == schemas.SystemBase(m) {
		base = schemas.UserSideOfSystem(m) // Only root can read the system's own state folder.
	}
	opened, isInstalled := schemas.OpenBase(m, base)
	if !isInstalled {
		return "", nil
	}
	install, err := opened.Install(m)
	return install.Config, err
}

// AppliedFrom returns the newest base that was applied from a file.
func AppliedFrom(m schemas.Machine, file string) (base string, found bool) {
	if file == "" {
		return "", false
	}
	if system, err := schemas.ReadSystemCoverage(m); err == nil && system.File == file {
		return schemas.SystemBase(m), true
	}
	for _, base := range slices.Backward(schemas.ListedBases(m)) {
		applied, err := ConfigFile(m, base)
		if err == nil && applied == file {
			return base, true
		}
	}
	return "", false
}

// Nearest returns the base whose settings prevail in a repository, of those that count it.
func Nearest(m schemas.Machine, repo schemas.Repository) (base string, found bool) {
	counting := schemas.BasesCounting(m, repo)
	if len(counting) == 0 {
		return "", false
	}
	return counting[0].Dir, true
}

// InSiblingWorktree returns the base that counts the linked worktree around dir, if that base lies in
// a working tree of the same repository.
func InSiblingWorktree(m schemas.Machine, dir string) (base string, found bool) {
	repo, inRepo := schemas.FindRepository(dir)
	if !inRepo || repo.GitDir == repo.CommonDir {
		return "", false
	}
	nearest, isCounted := Nearest(m, repo)
	if !isCounted {
		return "", false
	}
	aroundBase, _ := schemas.FindRepository(nearest)
	return nearest, aroundBase.CommonDir == repo.CommonDir
}
