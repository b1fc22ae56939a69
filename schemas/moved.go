package schemas

import (
	"path/filepath"
	"slices"
	"strings"
)

// This file finds a repository's base by way of its git hooks, which name the base and move with the repository.

// BaseAssignment returns the shell words by which a git hook names its base.
func BaseAssignment(base string) string {
	return BaseVar + "='" + strings.ReplaceAll(filepath.ToSlash(base), "'", `'\''`) + "'"
}

// BaseInGitHooks reads a BaseAssignment from the hooks inside the git folder, which no clone brings.
// It returns the path as it is written there, or "".
func BaseInGitHooks(repo Repository) string {
	for _, file := range []string{"hooks/pre-commit", "hooks/commit-msg", "x7-hooks/commit-msg", "x7-hooks/config"} {
		script := string(readStart(filepath.Join(repo.CommonDir, file), 16<<10))
		if file == "x7-hooks/config" {
			script = strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(script)
		}
		if _, rest, found := strings.Cut(script, BaseVar+"='"); found {
			// A path holds no NUL, so one can stand for an escaped quote.
			quoted, _, _ := strings.Cut(strings.ReplaceAll(rest, `'\''`, "\x00"), "'")
			return strings.ReplaceAll(quoted, "\x00", "'")
		}
	}
	return ""
}

// preferOwnCopy returns the user's copy of a base that lies in another home folder, if they have one. The git
// hooks in a home that was copied from a skeleton still name the skeleton's base.
func preferOwnCopy(m Machine, dir string) string {
	if _, isInOwnHome := below(m.Home, dir); isInOwnHome || dir == "" {
		return dir
	}
	var install Install
	_ = ReadState(filepath.Join(StateDir(dir), InstallFile), &install) // A base that cannot be read has no origin.
	inHome, isInOtherHome := below(install.Origin.Home, dir)
	if !isInOtherHome {
		return dir
	}
	if own := filepath.Join(RealPath(m.Home), inHome); slices.Contains(ListedBases(m), own) {
		return own
	}
	return dir
}

// baseBeforeMove returns the base that counted a repository before one of the two was moved, so that
// no line goes unrecorded until the next apply.
func baseBeforeMove(m Machine, repo Repository) (Base, bool) {
	named := resolve(repo.Root, BaseInGitHooks(repo))
	if named == "" {
		return Base{}, false
	}
	base, isInstalled := OpenBase(m, named)
	if !isInstalled {
		base, isInstalled = OpenBase(m, repo.Root) // The first release's files have no origin to translate from.
	}
	if !isInstalled {
		return movedBaseAbove(m, repo, named)
	}
	if base.followsSystem || exists(filepath.Join(repo.CommonDir, JoinMarkerName(m, base.Dir))) {
		return Base{}, false // A glob took the repository in, and it has left that glob.
	}
	lostOne := slices.ContainsFunc(base.Projects, func(p Project) bool { return p.GitDir != "" && !exists(p.GitDir) })
	base.Projects = append(base.Projects, Project{Path: repo.Root, GitDir: repo.CommonDir})
	return base, lostOne
}

// movedBaseAbove looks above a repository for the base that was written for oldPath.
func movedBaseAbove(m Machine, repo Repository, oldPath string) (Base, bool) {
	for dir := repo.Root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		base, isInstalled := OpenBase(m, dir)
		if !isInstalled || !base.Counts(repo) {
			continue
		}
		install, err := base.Install(m)
		if err == nil && install.Origin.Base == oldPath {
			return base, true
		}
	}
	return Base{}, false
}
