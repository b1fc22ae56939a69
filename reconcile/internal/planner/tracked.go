package planner

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

// trackedPaths says which of the files git tracks. It asks each repository once.
func trackedPaths(m schemas.Machine, paths []string) (map[string]bool, error) {
	pathsByRepo := map[schemas.Repository][]string{}
	for _, path := range paths {
		if repo, inRepo := schemas.FindRepository(filepath.Dir(path)); inRepo {
			pathsByRepo[repo] = append(pathsByRepo[repo], path)
		}
	}
	tracked := map[string]bool{}
	for repo, paths := range pathsByRepo {
		found, err := git.Tracked(m, repo, paths...)
		if err != nil {
			return nil, err
		}
		maps.Copy(tracked, found)
	}
	return tracked, nil
}

// keepTrackedFiles drops the editor files that git does not track, and warns if that is all of them.
func keepTrackedFiles(d *draft, files []editorFile) ([]editorFile, error) {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.path)
	}
	tracked, err := trackedPaths(d.request.Machine, paths)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file editorFile) bool { return !tracked[file.path] })
	if len(files) == 0 && len(paths) > 0 {
		d.warn("git tracks none of the editors' files, so none was checked: commit them, or leave out --tracked-only.")
	}
	return files, nil
}

// keepTrackedSteps limits the repositories' tasks to their steps in files that git tracks. A task's
// error becomes a warning, because it is about this machine's git and not about what is committed.
func keepTrackedSteps(m schemas.Machine, repoTasks []task) []task {
	var tasks []task
	for _, run := range repoTasks {
		tasks = append(tasks, func() (taskResult, error) {
			result, err := run()
			if err != nil {
				return taskResult{warnings: []string{"git hooks were not checked: " + err.Error()}}, nil //nolint:nilerr // It becomes a warning.
			}
			tracked, err := trackedPaths(m, journal.Paths(result.steps))
			steps := slices.DeleteFunc(result.steps, func(step journal.Step) bool { return !tracked[step.Path] })
			return taskResult{steps: steps}, err
		})
	}
	return tasks
}
