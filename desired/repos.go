package desired

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/x7-code-line/x7/schemas"
)

// repos resolves `repos` and `gitDirs`, without starting git for an ordinary repository.
func (l *loader) repos(state *State) []schemas.Repository {
	for i, gitDir := range l.config.GitDirs {
		if isAbsolute(l.machine, gitDir) || startsAtHome(l.machine, gitDir) {
			l.fail(l.at[keyPath("gitDirs").item(i)], "gitDirs: %q must be relative to each entry of repos, like .git", gitDir)
		}
	}
	var found []schemas.Repository
	if !l.isSet("repos") {
		if repo, ok := schemas.FindRepository(state.Base); ok {
			found = l.plainEntry(repo.Root, "", l.at["gitDirs"])
		} else {
			l.warn(position{source: l.source.file}, "nothing is counted, since %s is in no git repository: "+
				"list some under repos, or write `repos: []`", state.Base)
		}
	}
	for i := range l.config.Repos {
		found = append(found, l.entry(i)...)
	}
	return l.distinct(found, slices.ContainsFunc(state.Editors, func(e Editor) bool { return e.Scope == ScopeRepos }))
}

func (l *loader) gitDirs() []string {
	if len(l.config.GitDirs) == 0 {
		return []string{".git"}
	}
	return l.config.GitDirs
}

// entry resolves one item of `repos`. A folder that exists is never taken for a glob.
func (l *loader) entry(i int) []schemas.Repository {
	entry, at := l.config.Repos[i], l.at[keyPath("repos").item(i)]
	dir := absolute(l.machine, l.source.dir, entry)
	if strings.ContainsAny(entry, "*?[{") && !exists(dir) {
		return l.globEntry(entry, at)
	}
	return l.plainEntry(dir, entry, at)
}

// distinct keeps one working tree of each repository, the main one if that is listed.
func (l *loader) distinct(found []schemas.Repository, filesInRepos bool) []schemas.Repository {
	var repos []schemas.Repository
	index := map[string]int{}
	for _, repo := range found {
		i, seen := index[repo.CommonDir]
		if !seen {
			index[repo.CommonDir], repos = len(repos), append(repos, repo)
			continue
		}
		if repo.GitDir == repo.CommonDir {
			repos[i], repo = repo, repos[i]
		}
		if filesInRepos && repo != repos[i] {
			l.warn(l.at["repos"], "%s is a worktree of %s: it is counted, but gets no editor files of its own; "+
				"commit them, or use scope: user", repo.Root, repos[i].Root)
		}
	}
	return repos
}

func (l *loader) plainEntry(dir, written string, at position) []schemas.Repository {
	repos, err := repositoriesIn(l.machine, dir, l.gitDirs())
	if err != nil && l.lenient {
		l.warn(at, "repos: %v; x7 apply will refuse it", err)
	} else if err != nil {
		l.fail(at, "repos: %v%s", err, pathHint(l.machine, written))
	}
	return repos
}

func (l *loader) globEntry(entry string, at position) []schemas.Repository {
	// Only what the user wrote is a pattern: the folders above it may hold any character.
	start, pattern := doublestar.SplitPattern(path.Clean(slashed(l.machine, entry)))
	if !doublestar.ValidatePattern(pattern) {
		l.fail(at, "repos: %q is not a valid glob; check its [ ] and { }", entry)
		return nil
	}
	start = absolute(l.machine, l.source.dir, start)
	var options []doublestar.GlobOption
	if strings.Contains(pattern, "**") {
		options = append(options, doublestar.WithNoFollow()) // links can form a loop
	}
	var repos []schemas.Repository
	// With a valid pattern, the only errors are unreadable folders, which a glob passes over.
	_ = doublestar.GlobWalk(os.DirFS(start), pattern, func(match string, entry fs.DirEntry) error {
		if entry.IsDir() && entry.Name() == ".git" && path.Base(pattern) == "**" {
			return doublestar.SkipDir
		}
		for _, gitDir := range l.gitDirs() {
			if repo, ok := repositoryOf(l.machine, filepath.Join(start, match), gitDir); ok {
				repos = append(repos, repo)
			}
		}
		return nil
	}, options...)
	if len(repos) == 0 {
		l.warn(at, "repos: %q matches no git repository%s", entry, pathHint(l.machine, strings.ReplaceAll(entry, ",", "")))
	}
	slices.SortStableFunc(repos, func(a, b schemas.Repository) int { return strings.Compare(a.Root, b.Root) })
	return repos
}

// repositoriesIn returns the repositories of a project folder, which must have at least one.
func repositoriesIn(m schemas.Machine, dir string, gitDirs []string) ([]schemas.Repository, error) {
	var repos []schemas.Repository
	for _, gitDir := range gitDirs {
		if repo, ok := repositoryOf(m, dir, gitDir); ok {
			repos = append(repos, repo)
		}
	}
	if len(repos) > 0 {
		return repos, nil
	}
	if cause := notFolder(dir); cause != "" {
		return nil, fmt.Errorf("%s %s", dir, cause)
	}
	if !slices.Equal(gitDirs, []string{".git"}) {
		return nil, fmt.Errorf("%s is not a git repository by any of gitDirs (%s): each must be the git folder that git finds from a working tree",
			dir, strings.Join(gitDirs, ", "))
	}
	if around, ok := schemas.FindRepository(dir); ok && around.Root != schemas.RealPath(dir) {
		return nil, fmt.Errorf("%s is not a git repository, only a folder in one: name its root, %s", dir, around.Root)
	}
	return nil, fmt.Errorf("%s is not a git repository: it has no usable .git", dir)
}

// repositoryOf returns the repository whose git folder lies at gitDir under a project folder.
func repositoryOf(m schemas.Machine, project, gitDir string) (schemas.Repository, bool) {
	gitDir = filepath.Join(project, slashed(m, gitDir))
	if filepath.Base(gitDir) == ".git" {
		repo, ok := schemas.RepositoryAt(filepath.Dir(gitDir))
		return repo, ok && exists(filepath.Join(repo.CommonDir, "objects"))
	}
	if !exists(filepath.Join(gitDir, "HEAD")) {
		return schemas.Repository{}, false
	}
	// A submodule's git folder names its working tree. Any other must be the project's own.
	tree, gitDir := project, schemas.RealPath(gitDir)
	if out, err := git(m, gitDir, "config", "--file", filepath.Join(gitDir, "config"), "core.worktree"); err == nil {
		tree = absolute(m, gitDir, strings.TrimRight(out, "\r\n"))
	}
	repo, ok := schemas.RepositoryAt(tree)
	return repo, ok && (repo.GitDir == gitDir || repo.CommonDir == gitDir)
}
