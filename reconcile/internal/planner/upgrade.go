package planner

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// planUpgrade deals with what an earlier install left. That was either an install of the npm package
// x7-code-line, or one of x7 from before the base became a repository's root.
func planUpgrade(d *draft, found state.RuntimeFiles) error {
	if !found.Install.Valid {
		if err := moveOldLineRecords(d, d.base.StateDir); err != nil {
			return err
		}
	}
	if d.base.LegacyStateDir == "" {
		return nil
	}
	if err := removeLegacyRuntimeFiles(d); err != nil {
		return err
	}
	return moveOldLineRecords(d, d.base.LegacyStateDir)
}

func removeLegacyRuntimeFiles(d *draft) error {
	if d.base.LegacyStateDir == "" {
		return nil
	}
	found, err := state.ReadRuntimeFiles(d.base.LegacyStateDir)
	if err != nil {
		return err
	}
	removeRuntimeFiles(d, found)
	return nil
}

// moveOldLineRecords moves the line records that lie in dir. If they are x7's, they go to the state
// folder. If they are the npm package's, which x7 cannot read, they get another name.
func moveOldLineRecords(d *draft, dir string) error {
	path := filepath.Join(dir, schemas.AuthorshipDB)
	info, _ := os.Lstat(path)
	if info == nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	step := journal.Step{Path: path}
	if isBoltFile(path) {
		step.KeepAs = filepath.Join(d.base.StateDir, schemas.AuthorshipDB)
		step.Why = "the line records move into the git folder"
		if !d.base.Listed || disk.Exists(step.KeepAs) {
			return nil
		}
	} else {
		step.KeepAs = disk.FreeName(path + ".npm")
		step.Why = "kept as " + filepath.Base(step.KeepAs)
		d.warnf("x7 cannot read the records of x7-code-line, and keeps them as %s. "+
			"Agent lines that are not yet committed will count as the human's.", step.KeepAs)
	}
	sum, err := disk.SumFile(path)
	if err != nil {
		return err
	}
	step.Before = journal.Version{Entry: entry.Entry{Kind: entry.File}, Sum: sum}
	d.add(step)
	return nil
}

// isBoltFile looks for bbolt's magic number, which follows the first page's header.
func isBoltFile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var start [20]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && binary.NativeEndian.Uint32(start[16:]) == 0xED0CDAED
}
