package reconcile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/store"
)

// recoveredSite observes a base, after taking back every apply that died. Those of other bases go
// too: taken back later, one could remove from a shared file what this base has come to rely on.
func recoveredSite(options PlanOptions, base string) (*site, error) {
	s, err := observeSite(options.Machine, base)
	if err != nil || !s.unfinished && len(s.othersUnfinished) == 0 {
		return s, err
	}
	var notes []string
	for _, dir := range s.othersUnfinished {
		// A base that cannot be put right says so itself, when it is next applied.
		if other, err := observeSite(options.Machine, dir); err == nil {
			note, _ := other.recover(options)
			notes = append(notes, note...)
		}
	}
	note, failure := s.recover(options)
	if failure != nil && !errors.Is(failure, store.ErrDamaged) {
		return nil, fmt.Errorf("cannot take back an apply that was interrupted: %w", failure)
	}
	if s, err = observeSite(options.Machine, base); err != nil {
		return nil, err
	}
	if failure != nil && !s.setAside {
		s.distrust(failure.Error())
	}
	s.warnings = append(append(s.warnings, notes...), note...)
	return s, nil
}

// recover finishes with the base's journal, and returns what the user should know about that.
func (s *site) recover(options PlanOptions) (notes []string, err error) {
	if !s.unfinished {
		return nil, nil
	}
	left, err := s.writer(options).Recover()
	if err != nil || !s.interrupted {
		return nil, err
	}
	note := fmt.Sprintf("An earlier apply of %s was interrupted, and what it left half done has been taken back", s.base)
	if len(left) > 0 {
		note += ", except in " + strings.Join(left, ", ") + ", edited since"
	}
	return []string{note + "."}, nil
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
