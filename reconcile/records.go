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
	Record json.RawMessage `json:"record"` // an editorfile.Record
}

type repoRecord struct {
	Root   string          `json:"root"`
	Record json.RawMessage `json:"record"` // a githook.Record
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
	place := func(path string) (string, bool) {
		relative, err := filepath.Rel(r.Base, path)
		along := filepath.Join(base, relative)
		switch {
		case disk.Within(r.Base, path):
			return along, moved || schemas.RealPath(along) == along
		case moved && err == nil && !disk.Exists(path) && disk.Exists(along):
			return along, true // a folder above the base has moved
		}
		return path, moved
	}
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

// salvage keeps the claims of a failed apply on the files that its rollback had to leave, so that
// what x7 wrote there can still be taken out.
func (s *site) salvage(paths []string, intended store.Documents) (store.Documents, error) {
	var next records
	if err := decodeStored(s.store, intended[store.Records], &next); err != nil {
		return nil, err
	}
	kept := s.records.clone()
	kept.Base, kept.Identity = next.Base, next.Identity
	for _, path := range paths {
		if record, ok := next.Files[path]; ok {
			kept.Files[path] = record
		}
		for gitDir, record := range next.Repos {
			if _, known := kept.Repos[gitDir]; !known && (disk.Within(gitDir, path) || disk.Within(record.Root, path)) {
				kept.Repos[gitDir] = record
			}
		}
		for _, dir := range next.Folders {
			if disk.Within(dir, path) && !slices.Contains(kept.Folders, dir) {
				kept.Folders = append(kept.Folders, dir)
			}
		}
	}
	slices.Sort(kept.Folders)
	text, err := json.Marshal(kept)
	return store.Documents{store.Records: text}, err
}
