package state

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/schemas"
)

// pathMapping returns a recorded path's new place, and whether the base still owns what is there.
type pathMapping func(path string) (to string, keep bool)

// seenFrom returns the records as they hold for a base at another path, or with another home folder.
// The base has either moved from the recorded place, or is a copy of what is still there.
func (r Records) seenFrom(here schemas.Origin, hasMoved, isListed bool) Records {
	written := schemas.Origin{Base: r.Base, Home: cmp.Or(r.Home, here.Home)}
	homeNow, _ := written.CameAlong(written.Home, here)
	if homeNow != here.Home && written.Home != here.Home {
		r = r.forOtherHome(here.Home, isListed)
		written.Home = here.Home
	}
	switch {
	case written == here:
		return r
	case hasMoved:
		return r.mapPaths(func(path string) (string, bool) { return written.Translate(path, here), true })
	}
	return r.mapPaths(inCopy(written, here))
}

// inCopy maps the paths that were copied along with a base or a home folder. Any other, and one that
// lies behind a symlink in the copy, still belongs to the original.
func inCopy(original, copied schemas.Origin) pathMapping {
	return func(path string) (string, bool) {
		to, cameAlong := original.CameAlong(path, copied)
		return to, cameAlong && schemas.RealPath(to) == to
	}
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
func (r Records) mapPaths(newPath pathMapping) Records {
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
	next.FormerRepos = nil
	for _, gitDir := range r.FormerRepos {
		if to, keep := newPath(gitDir); keep {
			next.FormerRepos = append(next.FormerRepos, to)
		}
	}
	next.GitWants = r.GitWants.mapPaths(newPath)
	return next
}
