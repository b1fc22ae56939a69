package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// OtherBase is another of the user's installed bases.
type OtherBase struct {
	Dir        string
	ConfigFile string // This is the x7.yaml that it was last applied from, or "".
	Records    Records
	// counted holds the common git folders of the repositories that it counts.
	counted map[string]bool
}

// OtherBases are the user's installed bases, except the one that is being planned.
type OtherBases []OtherBase

// readOtherBases reads every listed base but self. It also returns the bases whose store holds a
// journal, which need not be installed: their first apply may have been killed.
func readOtherBases(m schemas.Machine, listed []string, self string) (others OtherBases, withJournal []string, err error) {
	for _, dir := range listed {
		if dir == self || schemas.RealPath(dir) == self {
			continue
		}
		opened, installed := schemas.OpenBase(m, dir)
		path := filepath.Join(cmp.Or(opened.StateDir, schemas.StateDir(dir)), schemas.OwnershipDB)
		documents, err := store.Read(path, store.Records, store.Journal)
		if documents[store.Journal] != nil {
			withJournal = append(withJournal, dir)
		}
		if !installed {
			continue
		}
		var records Records
		if err == nil {
			records, err = store.Decode[Records](path, documents[store.Records])
		}
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return nil, nil, fmt.Errorf("cannot tell what the installation in %s holds: %w", dir, err)
		}
		if err != nil || records.Base == "" {
			// Without the base's records, assume that its hooks call the launcher, so that it stays.
			records = Records{Base: dir, NeedsLauncher: true}
		}
		hasMoved := records.Base != dir && !isInstalled(records.Base)
		install, _ := opened.Install(m) // A damaged file names no x7.yaml.
		other := OtherBase{
			Dir:        dir,
			ConfigFile: install.Config,
			Records:    records.seenFrom(schemas.OriginOf(m, dir), hasMoved, true),
			counted:    map[string]bool{},
		}
		for _, project := range opened.Projects {
			other.counted[project.GitDir] = true
		}
		others = append(others, other)
	}
	return others, withJournal, nil
}

// WithHooksIn returns those of the bases that count a repository, or have declared git hooks in it.
func (others OtherBases) WithHooksIn(commonDir string) OtherBases {
	var sharing OtherBases
	for _, other := range others {
		if _, isRecorded := other.Records.Repos[commonDir]; isRecorded || other.counted[commonDir] {
			sharing = append(sharing, other)
		}
	}
	return sharing
}

// GitWantsDigest returns a hash that changes whenever one of the bases changes what it wants in one of the
// repositories, or "" if they want nothing there.
func (others OtherBases) GitWantsDigest(commonDirs []string) string {
	var wants []byte
	for _, commonDir := range commonDirs {
		for _, other := range others.WithHooksIn(commonDir) {
			text, _ := json.Marshal(other.Records.GitWants) // It has been read from JSON.
			wants = fmt.Appendf(wants, "%s\n%s\n%s\n", commonDir, other.Dir, text)
		}
	}
	if wants == nil {
		return ""
	}
	return disk.Sum(wants)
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

// FoldersMadeIn returns the folders that the bases made in the git folders of the repositories.
func (others OtherBases) FoldersMadeIn(repos map[string]RepoRecord) []string {
	var folders []string
	for _, other := range others {
		for _, dir := range other.Records.Folders {
			if _, shared := repos[filepath.Dir(dir)]; shared {
				folders = append(folders, dir)
			}
		}
	}
	return folders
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
