package schemas

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// BaseCounting returns the first of Bases that counts the repository.
func BaseCounting(m Machine, repo Repository) (Base, bool) {
	m.Dir = repo.Root
	for base := range Bases(m) {
		if base.Counts(repo) {
			return base, true
		}
	}
	return Base{}, false
}

// Bases yields the bases in reach of m.Dir, the nearest first, doing no more work than is consumed:
//
//  1. the one that BaseVar names;
//  2. m.Dir itself;
//  3. the one that the git hooks of the repository around m.Dir name;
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
			base, ok := openBase(dir)
			return !ok || yield(base)
		}
		if !offer(resolve(m.Dir, m.Getenv(BaseVar))) {
			return
		}
		var list BaseList
		_ = ReadState(BaseListPath(m), &list) // without it, only a base that is named can be trusted
		offerListed := func(dir string) bool { return !slices.Contains(list.Bases, dir) || offer(dir) }
		here, initial := RealPath(m.Dir), resolve(m.Dir, m.Getenv("INIT_CWD"))
		if !offerListed(here) || !offer(namedByHooks(here)) || !offerListed(initial) {
			return
		}
		for _, dir := range []string{here, initial} {
			for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				if !offerListed(filepath.Dir(dir)) {
					return
				}
			}
		}
		for _, dir := range slices.Backward(list.Bases) {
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

func openBase(dir string) (Base, bool) {
	base := Base{Dir: dir, StateDir: StateDir(dir)}
	if _, err := os.Stat(filepath.Join(base.StateDir, InstallFile)); err != nil {
		return Base{}, false
	}
	base.Projects = readProjects(filepath.Join(base.StateDir, ProjectsFile))
	return base, true
}

// BaseAssignment returns the shell words by which a git hook names its base.
func BaseAssignment(base string) string {
	return BaseVar + "='" + strings.ReplaceAll(filepath.ToSlash(base), "'", `'\''`) + "'"
}

// namedByHooks reads a BaseAssignment from the hooks inside the git folder, which no clone brings.
func namedByHooks(dir string) string {
	repo, ok := FindRepository(dir)
	if !ok {
		return ""
	}
	for _, hook := range []string{"pre-commit", "commit-msg"} {
		script := string(readStart(filepath.Join(repo.CommonDir, "hooks", hook), 16<<10))
		if _, rest, found := strings.Cut(script, BaseVar+"='"); found {
			// A path holds no NUL, so one can stand for an escaped quote.
			quoted, _, _ := strings.Cut(strings.ReplaceAll(rest, `'\''`, "\x00"), "'")
			return resolve(repo.Root, strings.ReplaceAll(quoted, "\x00", "'"))
		}
	}
	return ""
}
