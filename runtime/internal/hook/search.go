package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

// A search gathers the counted working trees that an event concerns, by their base.
type search struct {
	machine schemas.Machine
	joiner  joiner
	groups  []*group
	byRepo  map[string]*group // by common git folder; nil for a repository that no base counts
	added   map[string]bool   // by git folder
}

type group struct {
	base  schemas.Base
	repos []schemas.Repository
}

func (r *Run) newSearch() *search {
	return &search{machine: r.machine, joiner: joiner{machine: r.machine}, byRepo: map[string]*group{}, added: map[string]bool{}}
}

func (s *search) add(base schemas.Base, repo schemas.Repository) *group {
	in := s.byRepo[repo.CommonDir]
	if i := slices.IndexFunc(s.groups, func(g *group) bool { return g.base.StateDir == base.StateDir }); in == nil && i >= 0 {
		in = s.groups[i]
	} else if in == nil {
		in = &group{base: base}
		s.groups = append(s.groups, in)
	}
	if s.byRepo[repo.CommonDir] = in; !s.added[repo.GitDir] {
		s.added[repo.GitDir], in.repos = true, append(in.repos, repo)
	}
	return in
}

// around adds the working tree that holds a path. The group is nil if that is not a counted one.
func (s *search) around(path string) (schemas.Repository, *group) {
	repo, found := schemas.FindRepository(path)
	if !found {
		return repo, nil
	}
	if in, known := s.byRepo[repo.CommonDir]; known && in == nil {
		return repo, nil
	} else if known {
		return repo, s.add(in.base, repo)
	}
	base, counted := schemas.BaseCounting(s.machine, repo)
	if !counted {
		s.byRepo[repo.CommonDir] = nil
		return repo, nil
	}
	s.joiner.join(repo)
	return repo, s.add(base, repo)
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
		repo, in := s.around(dir)
		if in == nil {
			m := s.machine
			m.Dir = dir
			for base := range schemas.Bases(m) {
				for _, project := range base.Projects {
					s.project(base, project, beneath)
				}
			}
			continue
		}
		// Inside a counted repository, the others cost nothing unless they lie beneath.
		for _, project := range in.base.Projects {
			if project.GitDir == repo.CommonDir || beneath(project.Path) {
				s.project(in.base, project, beneath)
			}
		}
		s.named(slices.DeleteFunc(schemas.ListedBases(s.machine), func(base string) bool { return !beneath(base) }))
	}
}

// project adds those working trees of a repository whose roots are wanted.
func (s *search) project(base schemas.Base, project schemas.Project, wanted func(root string) bool) {
	if wanted(project.Path) {
		if repo, found := schemas.RepositoryAt(project.Path); found && repo.CommonDir == project.GitDir {
			s.add(base, repo)
		}
	}
	for _, tree := range git.Worktrees(project.GitDir) {
		if wanted(tree.Root) {
			s.add(base, tree)
		}
	}
}
