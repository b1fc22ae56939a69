package state

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// OtherBase is another of the user's installed bases.
type OtherBase struct {
	Dir     string
	Records Records
}

// OtherBases are the user's installed bases, except the one that is being planned.
type OtherBases []OtherBase

// readOtherBases reads every listed base but self. It also returns the bases whose store holds a
// journal, which need not be installed: their first apply may have been killed.
func readOtherBases(listed []string, self string) (others OtherBases, withJournal []string, err error) {
	for _, dir := range listed {
		if dir == self || schemas.RealPath(dir) == self {
			continue
		}
		path := filepath.Join(schemas.StateDir(dir), schemas.OwnershipDB)
		documents, err := store.Read(path, store.Records, store.Journal)
		if documents[store.Journal] != nil {
			withJournal = append(withJournal, dir)
		}
		if !isInstalled(dir) {
			continue
		}
		var records Records
		if err == nil {
			records, err = store.Decode[Records](path, documents[store.Records])
		}
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return nil, nil, fmt.Errorf("cannot tell what the base %s has installed: %w", dir, err)
		}
		if err != nil || records.Base != dir {
			// Without the base's records, assume that its hooks call the launcher, so that it stays.
			records = Records{NeedsLauncher: true}
		}
		others = append(others, OtherBase{Dir: dir, Records: records})
	}
	return others, withJournal, nil
}

// CountedRepos maps the common git folder of each repository that one of the bases counts to that base.
func (others OtherBases) CountedRepos() (map[string]string, error) {
	counted := map[string]string{}
	for _, other := range others {
		projects, err := ReadFile[schemas.Projects](filepath.Join(schemas.StateDir(other.Dir), schemas.ProjectsFile))
		if err != nil {
			return nil, err
		}
		for _, project := range projects.Doc.Projects {
			counted[project.GitDir] = other.Dir
		}
	}
	return counted, nil
}

// ClaimsDigest returns a hash that changes whenever one of the bases changes what it owns in one of
// the files.
func (others OtherBases) ClaimsDigest(paths []string) string {
	var claims []byte
	for _, other := range others {
		for _, path := range paths {
			if file, claimed := other.Records.Files[path]; claimed {
				claims = append(claims, path...)
				claims = append(claims, file.Record...)
			}
		}
	}
	return disk.Sum(claims)
}

// FoldersMadeFor returns the folders that the bases made for those of the files that they share.
func (others OtherBases) FoldersMadeFor(files map[string]FileRecord) []string {
	var folders []string
	for _, other := range others {
		for path := range other.Records.Files {
			if _, shared := files[path]; !shared {
				continue
			}
			for _, dir := range other.Records.Folders {
				if disk.Within(dir, path) {
					folders = append(folders, dir)
				}
			}
		}
	}
	return folders
}
