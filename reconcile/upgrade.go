package reconcile

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

// planUpgrade deals with what an earlier install left: one by the npm package x7-code-line, or one
// by x7 from before the base became a repository's root.
func (p *planner) planUpgrade(files stateFiles) error {
	if !files.install.current {
		if err := p.retire(p.stateDir); err != nil {
			return err
		}
	}
	if p.formerDir == "" {
		return nil
	}
	former, err := readStateFiles(p.formerDir)
	if err != nil {
		return err
	}
	p.add(former.removal()...)
	return p.retire(p.formerDir)
}

// retire keeps the npm package's line records aside, and moves x7's own into the state folder.
func (p *planner) retire(dir string) error {
	cache := filepath.Join(dir, schemas.AuthorshipDB)
	if info, _ := os.Lstat(cache); info == nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	keepAs, why := filepath.Join(p.stateDir, schemas.AuthorshipDB), "the line records move into the git folder"
	if !isBolt(cache) {
		keepAs = disk.FreeName(cache + ".npm")
		why = "kept as " + filepath.Base(keepAs)
		p.warn("x7 cannot read the records of x7-code-line, and keeps them as %s. "+
			"Agent lines that are not yet committed will count as the human's.", keepAs)
	} else if !p.listed || disk.Exists(keepAs) {
		return nil
	}
	sum, err := disk.SumFile(cache)
	p.add(journal.Step{Path: cache, Before: journal.Version{Entry: entry.Entry{Kind: entry.File}, Sum: sum}, KeepAs: keepAs, Why: why})
	return err
}

// isBolt looks for bbolt's magic number, which follows the first page's header.
func isBolt(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var start [20]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && binary.NativeEndian.Uint32(start[16:]) == 0xED0CDAED
}
