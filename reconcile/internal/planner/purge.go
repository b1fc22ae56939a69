package planner

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// reposEverCounted returns the common git folders of the repositories that the records name now, or once did.
func reposEverCounted(records state.Records) []string {
	gitDirs := slices.AppendSeq(slices.Clone(records.FormerRepos), maps.Keys(records.Repos))
	slices.Sort(gitDirs)
	return slices.Compact(gitDirs)
}

// formerRepos returns the repositories that a base has left, and whose line records a purge must still find.
func formerRepos(before, next state.Records) []string {
	var former []string
	for _, gitDir := range reposEverCounted(before) {
		if _, stays := next.Repos[gitDir]; !stays && disk.Exists(schemas.RecordsDir(gitDir)) {
			former = append(former, gitDir)
		}
	}
	return former
}

// reposToPurge returns the common git folders of the base's repositories that have line records, and that
// no other base counts.
func reposToPurge(m schemas.Machine, base *state.Base) []string {
	return slices.DeleteFunc(reposEverCounted(base.Records), func(gitDir string) bool {
		repo := schemas.Repository{Root: filepath.Dir(gitDir), GitDir: gitDir, CommonDir: gitDir}
		isAnother := func(counting schemas.Base) bool { return counting.Dir != base.Dir }
		return !disk.Exists(schemas.RecordsDir(gitDir)) || slices.ContainsFunc(schemas.BasesCounting(m, repo), isAnother)
	})
}
