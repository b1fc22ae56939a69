package state

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/schemas"
)

// forMovedBase returns the records as they hold now that their base has moved to dir. What lay
// inside the base came along. What lay outside came along too if a folder above the base has moved.
func (r Records) forMovedBase(dir string) Records {
	return r.mapPaths(func(path string) (string, bool) {
		relative, err := filepath.Rel(r.Base, path)
		moved := filepath.Join(dir, relative)
		if disk.Within(r.Base, path) || (err == nil && !disk.Exists(path) && disk.Exists(moved)) {
			return moved, true
		}
		return path, true
	})
}

// forCopiedBase returns the records as they hold for a copy, in dir, of their base. What lies
// outside the base, or behind a symlink in the copy, still belongs to the original.
func (r Records) forCopiedBase(dir string) Records {
	return r.mapPaths(func(path string) (string, bool) {
		relative, err := filepath.Rel(r.Base, path)
		if err != nil || !disk.Within(r.Base, path) {
			return path, false
		}
		copied := filepath.Join(dir, relative)
		return copied, schemas.RealPath(copied) == copied
	})
}

// FollowMovedRepos updates the base's records for each repository that has been renamed within its
// parent folder, or has moved to one of the declared places.
func (b *Base) FollowMovedRepos(declared []schemas.Repository) {
	var missing []RepoRecord
	for gitDir, record := range b.Records.Repos {
		if record.Identity != "" && !disk.Exists(gitDir) {
			missing = append(missing, record)
		}
	}
	if len(missing) == 0 {
		return
	}
	rootByIdentity := map[string]string{}
	for _, repo := range slices.Concat(reposBeside(missing), declared) {
		rootByIdentity[RepoIdentity(repo)] = repo.Root
	}
	newRoots := map[string]string{}
	for _, record := range missing {
		if root := rootByIdentity[record.Identity]; root != "" {
			newRoots[record.Root] = root
		}
	}
	b.Records = b.Records.mapPaths(func(path string) (string, bool) {
		for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if root, moved := newRoots[dir]; moved {
				return root + path[len(dir):], true
			}
		}
		return path, true
	})
}

// reposBeside returns the repositories that share a parent folder with one of the recorded ones.
func reposBeside(records []RepoRecord) []schemas.Repository {
	parents := map[string]bool{}
	for _, record := range records {
		parents[filepath.Dir(record.Root)] = true
	}
	var repos []schemas.Repository
	for parent := range parents {
		siblings, _ := os.ReadDir(parent) // The parent may be gone too.
		for _, sibling := range siblings {
			repo, isRepo := schemas.RepositoryAt(filepath.Join(parent, sibling.Name()))
			if isRepo && repo.GitDir == repo.CommonDir {
				repos = append(repos, repo)
			}
		}
	}
	return repos
}

// RepoIdentity returns a text that a repository keeps when it is renamed, or "" if there is none. A
// new repository may get a deleted one's inode, but not the time at which git wrote its description.
func RepoIdentity(repo schemas.Repository) string {
	info, err := os.Lstat(filepath.Join(repo.CommonDir, "description"))
	if err != nil {
		return ""
	}
	return fmt.Sprint(disk.Identity(repo.CommonDir), info.ModTime().UnixNano())
}

// mapPaths returns the records with each path replaced by its new one, and without the entries that
// newPath does not keep.
func (r Records) mapPaths(newPath func(path string) (to string, keep bool)) Records {
	next := r
	next.Files, next.Repos, next.Folders = map[string]FileRecord{}, map[string]RepoRecord{}, nil
	for path, record := range r.Files {
		if to, keep := newPath(path); keep {
			next.Files[to] = record
		}
	}
	for gitDir, record := range r.Repos {
		if to, keep := newPath(gitDir); keep {
			record.Root, _ = newPath(record.Root)
			next.Repos[to] = record
		}
	}
	for _, dir := range r.Folders {
		if to, keep := newPath(dir); keep {
			next.Folders = append(next.Folders, to)
		}
	}
	slices.Sort(next.Folders)
	return next
}
