package schemas

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
)

// UserBase returns the folder that stands in for dir, for a user who cannot write there. It is the base
// of dir's x7.yaml, and holds the user's x7.local.yaml.
func UserBase(m Machine, dir string) string {
	sum := sha256.Sum256([]byte(dir))
	name := filepath.Base(dir)
	if !filepath.IsLocal(name) {
		name = "root"
	}
	return filepath.Join(userBasesDir(m), fmt.Sprintf("%s-%x", name, sum[:4]))
}

func userBasesDir(m Machine) string {
	return RealPath(filepath.Join(m.Home, ".x7", "bases"))
}

// The kinds of base that can count one repository, the nearest first.
const (
	inRepository = iota
	aboveRepository
	elsewhereInHome
	outsideHome
	forReadOnlyFile
	forSystemFile
)

// CompareNearness orders two bases that count a repository, the nearer first. The order depends on their
// paths alone, so it is the same whichever was applied first.
func CompareNearness(m Machine, repo Repository, a, b string) int {
	kindA, kindB := kindOfBase(m, repo, a), kindOfBase(m, repo, b)
	if kindA == aboveRepository && kindB == aboveRepository {
		return cmp.Compare(len(b), len(a))
	}
	return cmp.Or(cmp.Compare(kindA, kindB), cmp.Compare(a, b))
}

func kindOfBase(m Machine, repo Repository, base string) int {
	holds := func(dir, path string) bool {
		_, ok := below(dir, path)
		return ok
	}
	around, _ := FindRepository(base)
	mainTree := filepath.Dir(repo.CommonDir)
	switch {
	case base == UserSideOfSystem(m) || base == UserBase(m, RealPath(filepath.Dir(SystemConfig(m)))):
		return forSystemFile
	case holds(userBasesDir(m), base):
		return forReadOnlyFile
	case around.CommonDir == repo.CommonDir:
		return inRepository
	case holds(base, repo.Root) || holds(base, mainTree):
		return aboveRepository
	case holds(RealPath(m.Home), base):
		return elsewhereInHome
	}
	return outsideHome
}

// BasesCounting returns every base in reach that counts a repository, the nearest first.
func BasesCounting(m Machine, repo Repository) []Base {
	return nearestFirst(m, repo, basesCounting(m, repo))
}

func nearestFirst(m Machine, repo Repository, bases iter.Seq[Base]) []Base {
	counting := slices.Collect(bases)
	slices.SortFunc(counting, func(a, b Base) int { return CompareNearness(m, repo, a.Dir, b.Dir) })
	return counting
}

// SettingsFor returns the settings that hold in a repository. Each comes from the nearest base whose x7.yaml sets it.
// It reads every base of the user's, so a hook should call it only when it needs a setting.
func SettingsFor(m Machine, repo Repository) (HookState, error) {
	settings := HookState{FormatVersion: FormatVersion, GitHooksEnabled: true}
	for _, base := range slices.Backward(nearestFirst(m, repo, basesCounting(m, repo, repo.CommonDir))) {
		nearer := HookState{GitHooksEnabled: true}
		err := ReadState(filepath.Join(base.StateDir, HookStateFile), &nearer)
		if base.followsSystem && (err == nil || errors.Is(err, fs.ErrNotExist)) {
			nearer, err = systemSettings(m, nearer)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return settings, err
		}
		settings.override(nearer)
	}
	return settings, nil
}

// override takes over each setting that a nearer base has made.
func (s *HookState) override(nearer HookState) {
	isExplicit := func(key string) bool { return slices.Contains(nearer.Explicit, key) }
	if !nearer.GitHooksEnabled || isExplicit("enabled") {
		s.GitHooksEnabled = nearer.GitHooksEnabled
	}
	if nearer.Notes || isExplicit("notes") {
		s.Notes = nearer.Notes
	}
	if nearer.PushNotes || isExplicit("pushNotes") || !s.Notes {
		s.PushNotes = nearer.PushNotes
	}
	if nearer.Disclose != "" {
		s.Disclose = nearer.Disclose
	}
	if len(nearer.Ignore) > 0 || isExplicit("ignore") {
		s.Ignore = nearer.Ignore
	}
}
