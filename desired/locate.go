package desired

import (
	"cmp"
	"errors"

	"github.com/x7-code-line/x7/desired/internal/bases"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/schemas"
)

// Locate returns the base that a configuration was applied to, or would be. It works when
// repositories are gone, and when the file no longer validates or has been deleted.
func Locate(options Options) (base string, err error) {
	m := options.Machine
	src, err := source.Find(source.Query(options))
	if err != nil {
		return baseOfDeletedFile(m, err)
	}
	l, err := newLoader(m, src, nil)
	if err != nil {
		appliedBase, _ := bases.AppliedFrom(m, src.File)
		return cmp.Or(appliedBase, src.Dir), nil //nolint:nilerr // A file that cannot be read names no other base.
	}
	base = l.resolveBase()
	if bases.IsInstalled(m, base) && (src.Trusted || base == src.Dir) {
		return base, nil
	}
	if appliedBase, ok := bases.AppliedFrom(m, src.File); ok {
		return appliedBase, nil
	}
	if sibling, ok := bases.InSiblingWorktree(m, src.Dir); ok && !src.Trusted && !options.ReadOnly {
		return sibling, nil
	}
	// A file that came with a clone must not aim destroy at somebody's other base.
	_, err = l.confine(&State{Base: base}, nil)
	return base, err
}

// baseOfDeletedFile returns the base that is left of a file that the search failed to find.
// If there is none, it returns the search's error.
func baseOfDeletedFile(m schemas.Machine, searchErr error) (string, error) {
	if missing, ok := errors.AsType[source.MissingFileError](searchErr); ok {
		if missing.Base != "" {
			return missing.Base, nil
		}
		if base, ok := bases.AppliedFrom(m, missing.File); ok {
			return base, nil
		}
	}
	if _, ok := errors.AsType[source.NotFoundError](searchErr); ok {
		// The user may still be working inside the base.
		for base := range schemas.Bases(m) {
			if paths.Within(base.Dir, schemas.RealPath(m.Dir)) {
				return base.Dir, nil
			}
		}
	}
	return "", searchErr
}
