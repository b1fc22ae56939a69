package reconcile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// neighbour is another of the user's bases.
type neighbour struct {
	base    string
	records records
}

// Bases returns the user's bases, the newest last. One may have been deleted since it was listed.
func Bases(m schemas.Machine) ([]string, error) {
	list, err := readBaseList(m)
	return list.doc.Bases, err
}

func readBaseList(m schemas.Machine) (stateFile[schemas.BaseList], error) {
	path, err := disk.Resolve(schemas.BaseListPath(m))
	if err != nil {
		return stateFile[schemas.BaseList]{}, err
	}
	return readStateFile[schemas.BaseList](path)
}

func (s *site) readNeighbours() error {
	for _, base := range s.list.doc.Bases {
		if base == s.base || schemas.RealPath(base) == s.base {
			continue
		}
		path := filepath.Join(schemas.StateDir(base), schemas.OwnershipDB)
		other := neighbour{base: base}
		documents, err := store.Read(path, store.Records, store.Journal)
		if documents[store.Journal] != nil {
			s.othersUnfinished = append(s.othersUnfinished, base)
		}
		if !isBase(base) {
			continue
		}
		if err == nil {
			err = decodeStored(path, documents[store.Records], &other.records)
		}
		if err != nil && !errors.Is(err, store.ErrDamaged) {
			return fmt.Errorf("cannot tell what the base %s has installed: %w", base, err)
		}
		if err != nil || other.records.Base != base {
			other.records = records{NeedsLauncher: true} // for all that x7 knows
		}
		s.others = append(s.others, other)
	}
	return nil
}

// countedElsewhere maps the git folder of each repository that another base counts to that base.
func (s *site) countedElsewhere() (map[string]string, error) {
	counted := map[string]string{}
	for _, other := range s.others {
		file, err := readStateFile[schemas.Projects](filepath.Join(schemas.StateDir(other.base), schemas.ProjectsFile))
		if err != nil {
			return nil, err
		}
		for _, project := range file.doc.Projects {
			counted[project.GitDir] = other.base
		}
	}
	return counted, nil
}

// sharedDigest changes whenever another base changes its claim on a file that w depends on.
func (s *site) sharedDigest(w work) string {
	paths := slices.Sorted(maps.Keys(w.Unchanged))
	for _, step := range w.Transaction.Steps {
		paths = append(paths, step.Path)
	}
	var claims []byte
	for _, other := range s.others {
		for _, path := range paths {
			if file, ok := other.records.Files[path]; ok {
				claims = append(append(claims, path...), file.Record...)
			}
		}
	}
	return disk.Sum(claims)
}

// planBaseList adds the base to the list, or takes it off.
func (p *planner) planBaseList() error {
	if p.next.Installed == p.listed && p.movedFrom == "" {
		return nil
	}
	// A base whose parent is missing too may be on a drive that is not mounted.
	bases := slices.DeleteFunc(slices.Clone(p.list.doc.Bases), func(base string) bool {
		return base == p.base || base == p.movedFrom || !disk.Exists(base) && disk.Exists(filepath.Dir(base))
	})
	if found := p.list.found; found.Kind == entry.File && !p.list.current && !json.Valid(found.Data) {
		p.warn("%s cannot be read, and is started afresh: if you have other bases, run `x7 apply` in each.", p.list.path)
	}
	if p.next.Installed {
		bases = append(bases, p.base)
	}
	const why = "the list of your bases"
	if len(bases) == 0 {
		p.add(p.list.removal(why)...)
		return nil
	}
	steps, err := p.list.replacement(schemas.BaseList{FormatVersion: schemas.FormatVersion, Bases: bases}, why)
	p.add(steps...)
	return err
}
