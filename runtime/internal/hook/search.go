package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

// A search gathers the counted working trees that an event concerns, by their base. It has each new
// clone that it meets join the bases whose globs cover it.
type search struct {
	machine schemas.Machine
	joiner  joiner
	groups  []*group
	byRepo  map[string]*group // The key is the common git folder. It is nil for a repository that no base counts.
	added   map[string]bool   // The key is a working tree's root.
}

type group struct {
	base  schemas.Base
	repos []schemas.Repository
}

func (r *Run) newSearch() *search {
	return &search{machine: r.machine, joiner: joiner{machine: r.machine, deadline: r.started.Add(joinPatience)}, byRepo: map[string]*group{}, added: map[string]bool{}}
}

func (s *search) add(base schemas.Base, repo schemas.Repository) *group {
	in := s.byRepo[repo.CommonDir]
	if in == nil {
		in = s.groupOf(base)
		s.byRepo[repo.CommonDir] = in
	}
	if !s.added[repo.Root] {
		s.added[repo.Root] = true
		in.repos = append(in.repos, repo)
	}
	return in
}

func (s *search) groupOf(base schemas.Base) *group {
	for _, in := range s.groups {
		if in.base.StateDir == base.StateDir {
			return in
		}
	}
	in := &group{base: base}
	s.groups = append(s.groups, in)
	return in
}

// around adds the working tree that holds a path. The group is nil if that is not a counted one.
func (s *search) around(path string) (schemas.Repository, *group) {
	repo, found := schemas.FindRepository(path)
	if !found {
		return repo, nil
	}
	in, _ := s.addIfCounted(repo)
	return repo, in
}

// addIfCounted also returns the base's projects that lie in the working tree, the first time that it meets a repository.
func (s *search) addIfCounted(repo schemas.Repository) (in *group, inside []schemas.Project) {
	in, isKnown := s.byRepo[repo.CommonDir]
	if isKnown && in == nil {
		return nil, nil
	}
	if isKnown {
		return s.add(in.base, repo), nil
	}
	base, counted := schemas.BaseForHook(s.machine, repo)
	if !counted {
		s.byRepo[repo.CommonDir] = nil
		return nil, nil
	}
	s.joiner.join(repo)
	return s.add(base, repo), base.Projects
}

// named adds the working trees that hold the paths.
func (s *search) named(paths []string) {
	for _, path := range paths {
		s.around(path)
	}
}

// near adds the working trees around the folders and beneath them.
func (s *search) near(dirs []string) {
	for _, dir := range dirs {
		dir = schemas.RealPath(dir)
		prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
		beneath := func(path string) bool { return strings.HasPrefix(path, prefix) }
		repo, inRepo := schemas.FindRepository(dir)
		if !inRepo {
			// Any repository may have a linked worktree here.
			s.inEveryBase(dir, beneath)
			continue
		}
		_, wasKnown := s.byRepo[repo.CommonDir]
		in, inside := s.addIfCounted(repo)
		if in == nil || wasKnown {
			s.inEveryBase(dir, beneath, dir)
		}
		if in == nil {
			continue
		}
		s.project(in.base, schemas.Project{Path: repo.Root, GitDir: repo.CommonDir}, beneath)
		for _, project := range inside {
			if project.GitDir != repo.CommonDir && beneath(project.Path) {
				s.project(in.base, project, beneath)
			}
		}
		s.named(slices.DeleteFunc(schemas.ListedBases(s.machine), func(base string) bool { return !beneath(base) }))
	}
}

// inEveryBase adds the working trees beneath dir. If folders are given, it looks only at the repositories in them.
func (s *search) inEveryBase(dir string, beneath func(root string) bool, folders ...string) {
	m, mayHaveClones := s.machine, false
	m.Dir = dir
	for base := range schemas.BasesLimitedTo(m, folders...) {
		for _, project := range base.Projects {
			s.project(base, project, beneath)
		}
		mayHaveClones = mayHaveClones || base.MayCoverBeneath(dir)
	}
	if mayHaveClones {
		s.newClones(dir, cloneDepth)
	}
}

// project adds those working trees of a repository whose roots are wanted.
func (s *search) project(base schemas.Base, project schemas.Project, wanted func(root string) bool) {
	if wanted(project.Path) {
		if repo, found := schemas.RepositoryAt(project.Path); found && base.Counts(repo) {
			// A fresh clone may have taken the path of a deleted one.
			s.joiner.joinIfUnmarked(base, repo)
			s.add(base, repo)
		}
	}
	for _, tree := range git.Worktrees(project.GitDir) {
		if wanted(tree.Root) && base.Counts(tree) {
			s.add(base, tree)
		}
	}
}

// A clone that has not joined is on no list, so it is sought this many levels beneath the agent's
// folder, among the first cloneBreadth entries of each.
const (
	cloneDepth   = 2
	cloneBreadth = 1000
)

func (s *search) newClones(dir string, depth int) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	entries, _ := folder.ReadDir(cloneBreadth) // What has been read before an error still serves.
	_ = folder.Close()
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || s.added[path] {
			continue
		}
		if repo, isRepo := schemas.RepositoryAt(path); isRepo {
			s.addIfCounted(repo)
		} else if depth > 1 {
			s.newClones(path, depth-1)
		}
	}
}
