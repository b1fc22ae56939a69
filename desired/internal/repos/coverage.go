package repos

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// coverage returns the entries of `repos` that stand for repositories yet to come: the globs with their
// exclusions, and at system scope the plain paths too. It is nil if there are none.
func (r Resolver) coverage() schemas.Coverage {
	var included, excluded schemas.Coverage
	for i, entry := range r.Merged.Config.Repos {
		switch {
		case r.isExclusion(entry):
			excluded = append(excluded, r.exclusion(i, entry[1:]))
		case r.isGlob(entry) || r.ForEveryUser:
			included = append(included, r.withGitDirs(r.rule(entry))...)
		}
	}
	if len(included) == 0 {
		return nil
	}
	return slices.Concat(included, excluded)
}

// isGlob reports whether an entry is a pattern. A folder that exists is never taken for one.
func (r Resolver) isGlob(entry string) bool {
	return paths.LooksLikeGlob(entry) && !paths.Exists(paths.Absolute(r.Machine, r.Dir, entry))
}

func (r Resolver) isExclusion(entry string) bool {
	return strings.HasPrefix(entry, "!") && !paths.Exists(paths.Absolute(r.Machine, r.Dir, entry))
}

func (r Resolver) exclusion(i int, written string) schemas.RepoRule {
	written = strings.TrimSpace(written)
	rule := r.rule(written)
	rule.Exclude = true
	at := r.Merged.Position(layers.Key("repos").Item(i))
	if written == "" {
		r.Problems.Fail(at, `repos: ! must be followed by what to exclude, as in "!~/work/secret"`)
	} else if !doublestar.ValidatePattern(rule.Pattern) {
		r.Problems.Fail(at, "repos: %q is not a valid glob; check its [ ] and { }", "!"+written)
	} else if strings.HasPrefix(written, "$") || strings.HasPrefix(written, "%") {
		// It would exclude nothing, and nothing else would tell.
		r.Problems.Fail(at, "repos: %q names no folder; variables are not expanded, but ~ is", "!"+written)
	}
	return rule
}

// rule splits an entry into its fixed start and its pattern. A start in the home folder is spelled with ~,
// so that the rule holds in a copy of that folder. At system scope only a written ~ means the user's home.
func (r Resolver) rule(entry string) schemas.RepoRule {
	start, pattern := clean(r.Machine, entry), ""
	if r.isGlob(entry) {
		start, pattern = doublestar.SplitPattern(start)
	}
	if r.ForEveryUser && paths.StartsAtHome(r.Machine, start) {
		return schemas.RepoRule{Start: start, Pattern: pattern}
	}
	start = paths.Absolute(r.Machine, r.Dir, start)
	around, inRepo := schemas.FindRepository(r.Dir)
	noLinks := inRepo && paths.Within(around.Root, start) && schemas.RealPath(start) == start
	for _, home := range []string{r.Machine.Home, schemas.RealPath(r.Machine.Home)} {
		if inHome, err := filepath.Rel(home, start); err == nil && filepath.IsLocal(inHome) && !r.ForEveryUser {
			start = filepath.Join("~", inHome)
		}
	}
	return schemas.RepoRule{Start: filepath.ToSlash(start), Pattern: pattern, NoLinks: noLinks}
}

// withGitDirs returns a rule for each working tree that `gitDirs` names in the rule's project folders.
func (r Resolver) withGitDirs(rule schemas.RepoRule) []schemas.RepoRule {
	var rules []schemas.RepoRule
	for _, gitDir := range GitDirsOrDefault(r.Merged.Config.GitDirs) {
		gitDir = path.Clean(paths.WithSlashes(r.Machine, gitDir))
		tree, inProject := rule, path.Dir(gitDir)
		switch {
		case path.Base(gitDir) != ".git":
			// Only git can say where such a folder's working tree is, so it takes an apply to count it.
			continue
		case inProject == ".":
		case rule.Pattern == "":
			tree.Start = path.Join(rule.Start, inProject)
		default:
			tree.Pattern = path.Join(rule.Pattern, inProject)
		}
		rules = append(rules, tree)
	}
	return rules
}

// checkForEveryUser reports the mistakes in `repos` at system scope, where no entry is looked up.
func (r Resolver) checkForEveryUser() {
	if !r.Merged.IsSet("repos") {
		r.Problems.Warn(problem.Position{Origin: r.File}, `nothing is counted: add a glob, as in repos: ["~/**"], or write repos: []`)
	}
	for i, entry := range r.Merged.Config.Repos {
		at := r.Merged.Position(layers.Key("repos").Item(i))
		switch {
		case r.isExclusion(entry):
		case !doublestar.ValidatePattern(r.rule(entry).Pattern):
			r.Problems.Fail(at, "repos: %q is not a valid glob; check its [ ] and { }", entry)
		case strings.HasPrefix(entry, "$") || strings.HasPrefix(entry, "%"):
			r.Problems.Fail(at, "repos: %q names no folder; variables are not expanded, but ~ is each user's home", entry)
		}
	}
}
