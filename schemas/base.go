package schemas

import (
	"iter"
	"path/filepath"
	"slices"
)

// Base is a folder that x7 has been applied to.
type Base struct {
	Dir      string
	StateDir string
	Projects []Project
}

// Counts reports whether the base counts this repository.
func (b Base) Counts(repo Repository) bool {
	return slices.ContainsFunc(b.Projects, func(p Project) bool { return p.GitDir == repo.CommonDir })
}

// BaseCounting returns the first of Bases that counts the repository. BasesCounting returns them all.
func BaseCounting(m Machine, repo Repository) (Base, bool) {
	for base := range basesCounting(m, repo) {
		return base, true
	}
	return Base{}, false
}

func basesCounting(m Machine, repo Repository) iter.Seq[Base] {
	m.Dir = repo.Root
	return func(yield func(Base) bool) {
		isCounted := false
		for base := range Bases(m) {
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
//  7. the base list, the newest first.
//
// A state folder found by searching (2, 4, 5 and 6) may have come with a clone, so it is used only
// if it is on the base list.
func Bases(m Machine) iter.Seq[Base] {
	return func(yield func(Base) bool) {
		var seen []string
		offer := func(dir string) bool {
			if dir == "" || slices.Contains(seen, dir) {
				return true
			}
			seen = append(seen, dir)
			base, ok := OpenBase(m, dir)
			return !ok || yield(base)
		}
		if !offer(resolve(m.Dir, m.Getenv(BaseVar))) {
			return
		}
		listed := ListedBases(m)
		offerListed := func(dir string) bool { return !slices.Contains(listed, dir) || offer(dir) }
		here, initial := RealPath(m.Dir), resolve(m.Dir, m.Getenv("INIT_CWD"))
		if !offerListed(here) {
			return
		}
		named, own := basesOfRepository(here)
		if !offer(named) || !offer(own) || !offerListed(initial) {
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
	base := Base{Dir: dir, StateDir: StateDir(dir)}
	if !exists(filepath.Join(base.StateDir, InstallFile)) {
		// After `git init` in a base, its state stays where it was until the next apply.
		base.StateDir = filepath.Join(dir, visibleStateDir)
		if !exists(filepath.Join(base.StateDir, InstallFile)) || !slices.Contains(ListedBases(m), dir) {
			return Base{}, false
		}
	}
	base.Projects = readProjects(m, base)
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
