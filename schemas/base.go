package schemas

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// Base is a folder that x7 has been applied to.
type Base struct {
	Dir      string
	StateDir string
	// Projects are the repositories that have the base's git hooks.
	Projects []Project

	standing AppliedCoverage // This holds the base's globs.
	home     string          // This is what ~ stands for in them.
	// followsSystem is set for UserSideOfSystem, which counts what the system installation covers now.
	followsSystem bool
}

// Counts reports whether the base counts this repository.
func (b Base) Counts(repo Repository) bool {
	isListed := func(p Project) bool { return p.GitDir == repo.CommonDir }
	return (!b.followsSystem && slices.ContainsFunc(b.Projects, isListed)) || b.Covers(repo)
}

// Covers reports whether the base takes the repository in unasked, so that it counts from the first hook on.
func (b Base) Covers(repo Repository) bool {
	return b.standing.Rules.Covers(Machine{Home: b.home}, repo) && IsOwnRepository(repo)
}

// MayCoverBeneath reports whether one of the base's globs could match a repository beneath dir.
func (b Base) MayCoverBeneath(dir string) bool {
	return slices.ContainsFunc(b.standing.Rules, func(rule RepoRule) bool {
		start, prefix := withSeparator(rule.Folder(Machine{Home: b.home})), withSeparator(dir)
		return !rule.Exclude && (strings.HasPrefix(start, prefix) || strings.HasPrefix(prefix, start))
	})
}

// BaseCounting returns the first of Bases that counts the repository. BasesCounting returns them all.
func BaseCounting(m Machine, repo Repository) (Base, bool) {
	for base := range basesCounting(m, repo) {
		return base, true
	}
	return Base{}, false
}

// BaseForHook is BaseCounting for a hook, which must not pay for a base's other repositories. Projects
// holds only this repository and those inside its working tree.
func BaseForHook(m Machine, repo Repository) (Base, bool) {
	for base := range basesCounting(m, repo, repo.Root, repo.CommonDir) {
		return base, true
	}
	return Base{}, false
}

// basesCounting limits each base's Projects to the folders, if any are given.
func basesCounting(m Machine, repo Repository, folders ...string) iter.Seq[Base] {
	m.Dir = repo.Root
	return func(yield func(Base) bool) {
		isCounted := false
		for base := range BasesLimitedTo(m, folders...) {
			if !base.Counts(repo) {
				continue
			}
			isCounted = true
			if !yield(base) {
				return
			}
		}
		if isCounted {
			return
		}
		if base, ok := baseBeforeMove(m, repo); ok {
			yield(base)
		}
	}
}

// Bases yields the bases in reach of m.Dir, the nearest first, doing no more work than is consumed:
//
//  1. the one that BaseVar names;
//  2. m.Dir itself;
//  3. the one that the git hooks of the repository around m.Dir name, and then that repository itself;
//  4. INIT_CWD itself;
//  5. the folders above m.Dir;
//  6. the folders above INIT_CWD;
//  7. the base list, the newest first;
//  8. UserSideOfSystem, if the machine has an installation at system scope.
//
// A state folder found by searching (2, 4, 5 and 6) may have come with a clone, so it is used only
// if it is on the base list.
func Bases(m Machine) iter.Seq[Base] {
	return BasesLimitedTo(m)
}

// BasesLimitedTo is Bases with only those Projects that lie in one of the folders, if any are given.
func BasesLimitedTo(m Machine, folders ...string) iter.Seq[Base] {
	return func(yield func(Base) bool) {
		var seen []string
		offer := func(dir string) bool {
			if dir == "" || slices.Contains(seen, dir) {
				return true
			}
			seen = append(seen, dir)
			base, isInstalled := openWithoutProjects(m, dir)
			if !isInstalled {
				return true
			}
			base.Projects = readProjects(m, base, folders...)
			return yield(base)
		}
		if !offer(preferOwnCopy(m, resolve(m.Dir, m.Getenv(BaseVar)))) {
			return
		}
		listed := ListedBases(m)
		offerListed := func(dir string) bool { return !slices.Contains(listed, dir) || offer(dir) }
		here, initial := RealPath(m.Dir), resolve(m.Dir, m.Getenv("INIT_CWD"))
		if !offerListed(here) {
			return
		}
		named, own := basesOfRepository(here)
		if !offer(preferOwnCopy(m, named)) || !offer(own) || !offerListed(initial) {
			return
		}
		for _, dir := range []string{here, initial} {
			for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				if !offerListed(filepath.Dir(dir)) {
					return
				}
			}
		}
		for _, dir := range slices.Backward(listed) {
			if !offer(dir) {
				return
			}
		}
		offer(UserSideOfSystem(m))
	}
}

func resolve(dir, path string) string {
	if path == "" {
		return ""
	}
	return RealPath(from(dir, path))
}

// OpenBase returns the base in dir, if x7 is applied there. The caller must have a reason to trust dir.
func OpenBase(m Machine, dir string) (Base, bool) {
	base, isInstalled := openWithoutProjects(m, dir)
	if isInstalled {
		base.Projects = readProjects(m, base)
	}
	return base, isInstalled
}

func openWithoutProjects(m Machine, dir string) (Base, bool) {
	if filepath.Base(dir) == userSideName && dir == UserSideOfSystem(m) {
		return openUserSide(m, dir)
	}
	base := Base{Dir: dir, StateDir: StateDir(dir), home: m.Home}
	if !exists(filepath.Join(base.StateDir, InstallFile)) {
		// After `git init` in a base, its state stays where it was until the next apply.
		base.StateDir = filepath.Join(dir, visibleStateDir)
		if !exists(filepath.Join(base.StateDir, InstallFile)) || !slices.Contains(ListedBases(m), dir) {
			return Base{}, false
		}
	}
	base.standing, _ = readCoverage(filepath.Join(base.StateDir, CoverageFile))
	return base, true
}

// basesOfRepository returns the bases that the git folder around dir vouches for: the one that its
// hooks name, and the repository itself if its state folder lies there.
func basesOfRepository(dir string) (named, own string) {
	repo, inRepo := FindRepository(dir)
	if !inRepo {
		return "", ""
	}
	if exists(filepath.Join(repo.GitDir, stateDirInGit)) {
		own = repo.Root
	} else if repo.GitDir != repo.CommonDir && filepath.Base(repo.CommonDir) == ".git" {
		own = filepath.Dir(repo.CommonDir)
	}
	return resolve(repo.Root, BaseInGitHooks(repo)), own
}
