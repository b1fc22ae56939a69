package planner

import (
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/state"
)

// leaveSharedBase plans a destroy for one of several home folders that use a base, as the copies of a
// skeleton do. It takes out what lies in this home, and leaves the base and what they all share.
func leaveSharedBase(d *draft, permit permitFunc, otherHomes []string) (*Plan, error) {
	records := d.base.Records
	files, err := withRecordedFiles(d, nil, permit)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file editorFile) bool { return !records.BelongsToHome(file.name) })
	repos := slices.DeleteFunc(withRecordedRepos(d, nil), func(hooked hookedRepo) bool { return !records.BelongsToHome(hooked.repo.CommonDir) })
	maps.DeleteFunc(d.next.Files, func(path string, _ state.FileRecord) bool { return records.BelongsToHome(path) })
	maps.DeleteFunc(d.next.Repos, func(gitDir string, _ state.RepoRecord) bool { return records.BelongsToHome(gitDir) })
	if err := d.runTasks(slices.Concat(fileTasks(d, files), repoTasks(d, repos))); err != nil {
		return nil, err
	}

	if err := planJoinMarkers(d, repos); err != nil {
		return nil, err
	}
	if err := planGitIncludes(d, nil); err != nil {
		return nil, err
	}

	// To this home's launcher and base list, the base is gone. Its records say otherwise, for the other homes.
	d.next.Installed, d.next.NeedsLauncher = false, false
	if err := planLauncher(d); err != nil {
		return nil, err
	}
	if err := planBaseList(d); err != nil {
		return nil, err
	}
	d.next.Installed, d.next.NeedsLauncher = records.Installed, records.NeedsLauncher
	d.warnf("The installation in %s is also in use from the home folder %s, so only what lies in yours is taken out.",
		d.base.Dir, strings.Join(otherHomes, " and "))
	return d.finish()
}
