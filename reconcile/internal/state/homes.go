package state

import (
	"maps"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/schemas"
)

// HomeRecords is what a base owns in the home folder of someone else who applies it, such as the
// user of a dev container. It waits in the records until that home folder is in use again.
type HomeRecords struct {
	Files          map[string]FileRecord `json:"files,omitempty"`
	Repos          map[string]RepoRecord `json:"repos,omitempty"`
	Folders        []string              `json:"folders,omitempty"`
	CopiedLauncher bool                  `json:"copied_launcher,omitempty"`
}

// forOtherHome returns the records as they hold in another home folder, which shares the base. What lies in
// the recorded home is set aside, so that nothing there is touched. If the new home has the base on its
// list and yet has never applied it, it is a copy of the recorded one, and gets a copy of those records.
func (r Records) forOtherHome(home string, isListed bool) Records {
	next := r.Clone()
	left := HomeRecords{Files: map[string]FileRecord{}, Repos: map[string]RepoRecord{}, CopiedLauncher: r.CopiedLauncher}
	for path, record := range r.Files {
		if r.BelongsToHome(path) {
			left.Files[path] = record
			delete(next.Files, path)
		}
	}
	for gitDir, record := range r.Repos {
		// A container sees only what is mounted in it, so the host may still have a repository that is absent here.
		if r.BelongsToHome(gitDir) || (!r.isShared(gitDir) && !disk.Exists(gitDir)) {
			left.Repos[gitDir] = record
			delete(next.Repos, gitDir)
		}
	}
	next.Folders = slices.DeleteFunc(next.Folders, r.BelongsToHome)
	left.Folders = slices.DeleteFunc(slices.Clone(r.Folders), func(dir string) bool { return !r.BelongsToHome(dir) })

	entered, hasApplied := r.OtherHomes[home]
	if !hasApplied && isListed {
		entered = left.copiedTo(schemas.Origin{Home: r.Home}, schemas.Origin{Home: home})
	}
	maps.Copy(next.Files, entered.Files)
	maps.Copy(next.Repos, entered.Repos)
	next.Folders = slices.Sorted(slices.Values(slices.Concat(next.Folders, entered.Folders)))
	next.CopiedLauncher = entered.CopiedLauncher

	next.Home, next.OtherHomes = home, map[string]HomeRecords{}
	maps.Copy(next.OtherHomes, r.OtherHomes)
	next.OtherHomes[r.Home] = left
	delete(next.OtherHomes, home)
	return next
}

// BelongsToHome reports whether a path is in the recorded home folder, and not shared with the base's other users.
func (r Records) BelongsToHome(path string) bool {
	return disk.Within(r.Home, path) && !r.isShared(path)
}

// isShared reports whether a path is in what every user of the base has: the base, and the repository around it.
func (r Records) isShared(path string) bool {
	shared := r.Base
	for _, repo := range r.Repos {
		if disk.Within(repo.Root, shared) && !disk.Within(repo.Root, r.Home) {
			shared = repo.Root
		}
	}
	return disk.Within(shared, path) && !disk.Within(shared, r.Home)
}

// OtherHomesInUse returns the other home folders of this machine that have the base on their list, sorted.
func (b *Base) OtherHomesInUse(m schemas.Machine) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.Records.OtherHomes)), func(home string) bool {
		m.Home = home
		return !slices.Contains(schemas.ListedBases(m), b.Dir)
	})
}

func (h HomeRecords) copiedTo(original, copied schemas.Origin) HomeRecords {
	records := Records{Files: h.Files, Repos: h.Repos, Folders: h.Folders}.mapPaths(inCopy(original, copied))
	return HomeRecords{Files: records.Files, Repos: records.Repos, Folders: records.Folders, CopiedLauncher: h.CopiedLauncher}
}
