package reconcile

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// records is the store's Records document: what one base has put on the machine.
type records struct {
	Base     string `json:"base"`
	Identity uint64 `json:"identity"` // of the state folder, which tells a move from a copy
	Serial   int    `json:"serial"`   // counts applies

	Files   map[string]fileRecord `json:"files,omitempty"`   // by final target
	Repos   map[string]repoRecord `json:"repos,omitempty"`   // by common git folder
	Folders []string              `json:"folders,omitempty"` // that x7 made, sorted

	Installed      bool `json:"installed,omitempty"`
	NeedsLauncher  bool `json:"needs_launcher,omitempty"`
	CopiedLauncher bool `json:"copied_launcher,omitempty"` // a file there is x7's copy, not the user's only binary
}

type fileRecord struct {
	Editor string          `json:"editor"`
	Record json.RawMessage `json:"record,omitempty"` // an editorfile.Record
}

type repoRecord struct {
	Root     string          `json:"root"`
	Identity string          `json:"identity,omitempty"` // from identityOf
	Record   json.RawMessage `json:"record,omitempty"`   // a githook.Record
}

func (r records) clone() records {
	files, repos := map[string]fileRecord{}, map[string]repoRecord{}
	maps.Copy(files, r.Files)
	maps.Copy(repos, r.Repos)
	r.Files, r.Repos, r.Folders = files, repos, slices.Clone(r.Folders)
	return r
}

// sameClaims reports whether two records own the same things.
func (r records) sameClaims(other records) bool {
	// cmp would otherwise compare each record byte by byte, through reflection.
	asText := cmp.Comparer(func(a, b json.RawMessage) bool { return string(a) == string(b) })
	other.Base, other.Identity, other.Serial = r.Base, r.Identity, r.Serial
	return cmp.Equal(r.clone(), other.clone(), asText)
}

// relocated returns the records as they hold for a base that now lies at another path. What lay
// inside the base came along. What lay outside stays with the original unless the base has moved.
func (r records) relocated(base string, moved bool) records {
	return r.placed(func(path string) (string, bool) {
		relative, err := filepath.Rel(r.Base, path)
		along := filepath.Join(base, relative)
		switch {
		case disk.Within(r.Base, path):
			return along, moved || schemas.RealPath(along) == along
		case moved && err == nil && !disk.Exists(path) && disk.Exists(along):
			return along, true // a folder above the base has moved
		}
		return path, moved
	})
}

// placed returns the records with each path where place puts it, and without those that it drops.
func (r records) placed(place func(path string) (to string, keep bool)) records {
	next := r
	next.Files, next.Repos, next.Folders = map[string]fileRecord{}, map[string]repoRecord{}, nil
	for path, record := range r.Files {
		if path, ok := place(path); ok {
			next.Files[path] = record
		}
	}
	for gitDir, record := range r.Repos {
		if gitDir, ok := place(gitDir); ok {
			record.Root, _ = place(record.Root)
			next.Repos[gitDir] = record
		}
	}
	for _, dir := range r.Folders {
		if dir, ok := place(dir); ok {
			next.Folders = append(next.Folders, dir)
		}
	}
	slices.Sort(next.Folders)
	return next
}

// decodeStored reads a document of the store. An absent one leaves doc as it is.
func decodeStored[T any](path string, text json.RawMessage, doc *T) error {
	if text == nil {
		return nil
	}
	if err := json.Unmarshal(text, doc); err != nil {
		return fmt.Errorf("%s is %w: %w", path, store.ErrDamaged, err)
	}
	return nil
}
