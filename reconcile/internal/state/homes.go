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
	Folders        []string              `json:"folders,omitempty"`
	CopiedLauncher bool                  `json:"copied_launcher,omitempty"`
}

// forOtherHome returns the records as they hold in another home folder, which shares the base. What lies in
// the recorded home is set aside, so that nothing there is touched. If the new home has the base on its
// list and yet has never applied it, it is a copy of the recorded one, and gets a copy of those records.
func (r Records) forOtherHome(home string, isListed bool) Records {
	next := r.Clone()
	left := HomeRecords{Files: map[string]FileRecord{}, CopiedLauncher: r.CopiedLauncher}
	for path, record := range r.Files {
		if r.belongsToHome(path) {
			left.Files[path] = record
			delete(next.Files, path)
		}
	}
	next.Folders = slices.DeleteFunc(next.Folders, r.belongsToHome)
	left.Folders = slices.DeleteFunc(slices.Clone(r.Folders), func(dir string) bool { return !r.belongsToHome(dir) })

	entered, hasApplied := r.OtherHomes[home]
	if !hasApplied && isListed {
		entered = left.copiedTo(schemas.Origin{Home: r.Home}, schemas.Origin{Home: home})
	}
	maps.Copy(next.Files, entered.Files)
	next.Folders = slices.Sorted(slices.Values(slices.Concat(next.Folders, entered.Folders)))
	next.CopiedLauncher = entered.CopiedLauncher

	next.Home, next.OtherHomes = home, map[string]HomeRecords{}
	maps.Copy(next.OtherHomes, r.OtherHomes)
	next.OtherHomes[r.Home] = left
	delete(next.OtherHomes, home)
	return next
}

// belongsToHome reports whether a path is in the recorded home folder, and not in a project that lies there.
func (r Records) belongsToHome(path string) bool {
	if !disk.Within(r.Home, path) {
		return false
	}
	isInProject := func(dir string) bool { return disk.Within(dir, path) && !disk.Within(dir, r.Home) }
	for _, repo := range r.Repos {
		if isInProject(repo.Root) {
			return false
		}
	}
	return !isInProject(r.Base)
}

func (h HomeRecords) copiedTo(original, copied schemas.Origin) HomeRecords {
	records := Records{Files: h.Files, Folders: h.Folders}.mapPaths(inCopy(original, copied))
	return HomeRecords{Files: records.Files, Folders: records.Folders, CopiedLauncher: h.CopiedLauncher}
}
