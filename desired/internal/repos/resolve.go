package repos

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// Resolver resolves the keys `repos` and `gitDirs` of one configuration.
type Resolver struct {
	Machine  schemas.Machine
	Merged   *layers.Merged
	Problems *problem.List
	File     string // File is the x7.yaml, or "" if there is none.
	Dir      string // Dir is where relative paths start.
	// AllowMissing makes a path that is no repository a warning, where it would be a mistake.
	AllowMissing bool
	// ForEveryUser is set at system scope, where every entry is a rule that each user's hooks follow.
	ForEveryUser bool
}

// All returns the repositories to count, each once, and the rules for those yet to come. Without `repos`, that
// is the one around base. The caller sets getEditorFiles if an editor's files go into each repository.
func (r Resolver) All(base string, getEditorFiles bool) ([]schemas.Repository, schemas.Coverage) {
	for i, gitDir := range r.Merged.Config.GitDirs {
		if paths.IsAbsolute(r.Machine, gitDir) || paths.StartsAtHome(r.Machine, gitDir) {
			r.Problems.Fail(r.Merged.Position(layers.Key("gitDirs").Item(i)), "gitDirs: %q must be relative to each entry of repos, like .git", gitDir)
		}
	}
	coverage := r.coverage()
	if r.ForEveryUser {
		r.checkForEveryUser()
		return nil, coverage
	}
	var found []schemas.Repository
	if !r.Merged.IsSet("repos") {
		found = r.around(base)
	}
	for i := range r.Merged.Config.Repos {
		found = append(found, r.entry(i, coverage)...)
	}
	return r.withoutRepeats(found, getEditorFiles), coverage
}

// Entry returns the repositories that one item of `repos` has counted now.
func (r Resolver) Entry(i int) []schemas.Repository {
	return r.entry(i, r.coverage())
}

func (r Resolver) entry(i int, coverage schemas.Coverage) []schemas.Repository {
	written := r.Merged.Config.Repos[i]
	at := r.Merged.Position(layers.Key("repos").Item(i))
	switch {
	case r.isExclusion(written):
		return nil
	case r.isGlob(written):
		return slices.DeleteFunc(r.globEntry(written, at), func(repo schemas.Repository) bool { return coverage.Excludes(r.Machine, repo) })
	}
	return r.pathEntry(paths.Absolute(r.Machine, r.Dir, written), written, at)
}

func (r Resolver) around(base string) []schemas.Repository {
	repo, inRepo := schemas.FindRepository(base)
	if !inRepo {
		r.Problems.Warn(problem.Position{Origin: r.File}, "nothing is counted, since %s is in no git repository: "+
			"list some under repos, or write `repos: []`", base)
		return nil
	}
	return r.pathEntry(repo.Root, "", r.Merged.Position("gitDirs"))
}

func (r Resolver) pathEntry(dir, written string, at problem.Position) []schemas.Repository {
	found, err := InProject(r.Machine, dir, GitDirsOrDefault(r.Merged.Config.GitDirs))
	if err != nil && r.AllowMissing {
		r.Problems.Warn(at, "repos: %v; x7 apply will refuse it", err)
	} else if err != nil {
		r.Problems.Fail(at, "repos: %v%s", err, paths.Hint(r.Machine, written))
	}
	return found
}

func (r Resolver) globEntry(glob string, at problem.Position) []schemas.Repository {
	found, err := Glob(r.Machine, r.Dir, glob, GitDirsOrDefault(r.Merged.Config.GitDirs))
	if err != nil {
		r.Problems.Fail(at, "repos: %q is not a valid glob; check its [ ] and { }", glob)
	} else if len(found) == 0 {
		// A comma belongs in a glob's braces, so it is no sign of a mistyped list.
		hint := paths.Hint(r.Machine, strings.ReplaceAll(glob, ",", ""))
		r.Problems.Warn(at, "repos: %q matches no git repository yet%s", glob, hint)
	}
	return found
}

// withoutRepeats keeps one working tree of each repository, the main one if that is listed.
func (r Resolver) withoutRepeats(found []schemas.Repository, getEditorFiles bool) []schemas.Repository {
	var kept []schemas.Repository
	indexOf := map[string]int{}
	for _, repo := range found {
		i, seen := indexOf[repo.CommonDir]
		if !seen {
			indexOf[repo.CommonDir] = len(kept)
			kept = append(kept, repo)
			continue
		}
		dropped := repo
		if isMain := repo.GitDir == repo.CommonDir; isMain {
			dropped, kept[i] = kept[i], repo
		}
		if getEditorFiles && dropped != kept[i] {
			r.Problems.Warn(r.Merged.Position("repos"), "%s is a worktree of %s: it is counted, but gets no editor files of its own; "+
				"commit them, or use scope: user", dropped.Root, kept[i].Root)
		}
	}
	return kept
}
