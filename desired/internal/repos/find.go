// Package repos turns the paths and globs under `repos` into git repositories. It writes nothing,
// and starts git only for a git folder that is not named .git.
package repos

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/x7-code-line/x7/desired/internal/git"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/schemas"
)

// GitDirsOrDefault returns the git folders to look for in a project folder, given the value of `gitDirs`.
func GitDirsOrDefault(configured []string) []string {
	if len(configured) == 0 {
		return []string{".git"}
	}
	return configured
}

// InProject returns the repositories of a project folder. It is an error if there are none.
func InProject(m schemas.Machine, dir string, gitDirs []string) ([]schemas.Repository, error) {
	if found := withGitDirs(m, dir, gitDirs); len(found) > 0 {
		return found, nil
	}
	if cause := paths.WhyNotFolder(dir); cause != "" {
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

// Glob returns the repositories of the project folders that match a glob, sorted by their roots.
// A relative glob starts at dir. The only error is doublestar.ErrBadPattern.
func Glob(m schemas.Machine, dir, glob string, gitDirs []string) ([]schemas.Repository, error) {
	// Only what the user wrote is a pattern: the folders above it may hold any character.
	start, pattern := doublestar.SplitPattern(clean(m, glob))
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	start = paths.Absolute(m, dir, start)
	var options []doublestar.GlobOption
	if strings.Contains(pattern, "**") {
		options = append(options, doublestar.WithNoFollow()) // Links can form a loop.
	}
	var found []schemas.Repository
	// With a valid pattern, the only errors are unreadable folders, which a glob passes over.
	_ = doublestar.GlobWalk(os.DirFS(start), pattern, func(match string, entry fs.DirEntry) error {
		if entry.IsDir() && entry.Name() == ".git" && path.Base(pattern) == "**" {
			return doublestar.SkipDir
		}
		found = append(found, withGitDirs(m, filepath.Join(start, match), gitDirs)...)
		return nil
	}, options...)
	slices.SortStableFunc(found, func(a, b schemas.Repository) int { return strings.Compare(a.Root, b.Root) })
	return found, nil
}

// clean tidies an entry of `repos`. Unlike path.Clean, it does not take the ~ in ~/.. for a folder's name.
func clean(m schemas.Machine, entry string) string {
	entry = paths.WithSlashes(m, entry)
	if rest, inHome := strings.CutPrefix(entry, "~/"); inHome {
		return strings.TrimSuffix("~/"+path.Clean(strings.TrimLeft(rest, "/")), "/.")
	}
	return path.Clean(entry)
}

func withGitDirs(m schemas.Machine, project string, gitDirs []string) []schemas.Repository {
	var found []schemas.Repository
	for _, gitDir := range gitDirs {
		if repo, ok := withGitDir(m, project, gitDir); ok {
			found = append(found, repo)
		}
	}
	return found
}

// withGitDir returns the repository whose git folder lies at gitDir below a project folder.
func withGitDir(m schemas.Machine, project, gitDir string) (schemas.Repository, bool) {
	gitDir = filepath.Join(project, paths.WithSlashes(m, gitDir))
	if filepath.Base(gitDir) == ".git" {
		repo, ok := schemas.RepositoryAt(filepath.Dir(gitDir))
		return repo, ok && paths.Exists(filepath.Join(repo.CommonDir, "objects"))
	}
	if !paths.Exists(filepath.Join(gitDir, "HEAD")) {
		return schemas.Repository{}, false
	}
	// A submodule's git folder names its working tree. Any other must be the project's own.
	gitDir = schemas.RealPath(gitDir)
	tree, isConfigured := git.ConfiguredWorktree(m, gitDir)
	if !isConfigured {
		tree = project
	}
	repo, ok := schemas.RepositoryAt(tree)
	return repo, ok && (repo.GitDir == gitDir || repo.CommonDir == gitDir)
}

// MainWorktree returns the checkout that will outlive a linked worktree.
func MainWorktree(repo schemas.Repository) string {
	if main, ok := schemas.RepositoryAt(filepath.Dir(repo.CommonDir)); ok && main.CommonDir == repo.CommonDir {
		return main.Root
	}
	return repo.Root
}

// Folders returns the working tree and the shared git folder of each repository.
func Folders(repos ...schemas.Repository) []string {
	var folders []string
	for _, repo := range repos {
		folders = append(folders, repo.Root, repo.CommonDir)
	}
	return folders
}
