package reconcile

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

// confine refuses a file outside the repository that the configuration may have come with. Path is
// the final target of name, where a link in that repository could have sent x7.
func (p *planner) confine(name, path string) error {
	if p.State == nil || p.TrackedOnly {
		return nil
	}
	err := p.State.Permit(path)
	if err != nil && name != path {
		return fmt.Errorf("%s leads through a symlink: %w", name, err)
	}
	return err
}

// trackedFiles says which of the files git tracks, asking each repository once.
func trackedFiles(m schemas.Machine, paths []string) (map[string]bool, error) {
	byRepo := map[schemas.Repository][]string{}
	for _, path := range paths {
		if repo, ok := schemas.FindRepository(filepath.Dir(path)); ok {
			byRepo[repo] = append(byRepo[repo], path)
		}
	}
	tracked := map[string]bool{}
	for repo, paths := range byRepo {
		found, err := git.Tracked(m, repo, paths...)
		if err != nil {
			return nil, err
		}
		maps.Copy(tracked, found)
	}
	return tracked, nil
}

func (p *planner) trackedTargets(targets []target) ([]target, error) {
	var paths []string
	for _, t := range targets {
		paths = append(paths, t.path)
	}
	tracked, err := trackedFiles(p.Machine, paths)
	targets = slices.DeleteFunc(targets, func(t target) bool { return !tracked[t.path] })
	if len(targets) == 0 && len(paths) > 0 {
		p.warn("git tracks none of the editors' files, so none was checked: commit them, or leave out --tracked-only.")
	}
	return targets, err
}

// trackedHooks keeps the part of a repository's plan that lies in tracked files. A refusal is about
// this machine's git, so it does not fail a check of what is committed.
func (p *planner) trackedHooks(out outcome, refusal error) (outcome, error) {
	if refusal != nil {
		return outcome{warnings: []string{"git hooks were not checked: " + refusal.Error()}}, nil //nolint:nilerr // see above
	}
	var paths []string
	for _, step := range out.steps {
		paths = append(paths, step.Path)
	}
	tracked, err := trackedFiles(p.Machine, paths)
	return outcome{steps: slices.DeleteFunc(out.steps, func(s journal.Step) bool { return !tracked[s.Path] })}, err
}
