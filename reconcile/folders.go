package reconcile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

// planFolders checks that every step can be taken, and decides which folders to make.
func (p *planner) planFolders(t *journal.Transaction) error {
	why := map[string]string{}
	for _, step := range t.Steps {
		if other, twice := why[step.Path]; twice {
			return fmt.Errorf("%s would be written twice (%s; %s): give each its own file", step.Path, other, step.Why)
		}
		why[step.Path] = step.Why
	}
	missing := make([][]string, len(t.Steps))
	err := eachOf(len(t.Steps), nil, func(i int) (err error) {
		missing[i], err = p.foldersFor(t.Steps[i])
		return err
	})
	if err != nil {
		return err
	}
	t.MakeFolders = slices.Concat(missing...)
	slices.Sort(t.MakeFolders)
	// The state folder and those above it are made before the journal can be, and outlive a destroy.
	t.MakeFolders = slices.DeleteFunc(slices.Compact(t.MakeFolders), func(dir string) bool {
		return !p.stateless && disk.Within(dir, p.stateDir)
	})
	return nil
}

// foldersFor returns the folders to make for a step, or why it cannot be taken.
func (p *planner) foldersFor(step journal.Step) ([]string, error) {
	if !utf8.ValidString(step.Path) {
		return nil, fmt.Errorf("x7 cannot keep a record of %q, whose name is not UTF-8: rename it", step.Path)
	}
	missing, existing, err := disk.MissingFolders(filepath.Dir(step.Path))
	if err != nil {
		return nil, fmt.Errorf("cannot make %s: %w", step.Path, err)
	}
	return missing, p.checkWritable(step, existing)
}

// pruneFolders removes the folders that x7 made and is leaving empty, and records the others.
func (p *planner) pruneFolders(t *journal.Transaction) {
	owned := slices.Concat(p.next.Folders, t.MakeFolders, p.inheritedFolders())
	slices.Sort(owned)
	p.next.Folders = nil
	filled, gone := map[string]bool{}, map[string]bool{}
	for _, step := range t.Steps {
		gone[step.Path] = step.After.Kind == entry.Absent && step.KeepAs == ""
		for dir := filepath.Dir(step.Path); !gone[step.Path] && !filled[dir]; dir = filepath.Dir(dir) {
			filled[dir] = true
		}
	}
	for _, dir := range slices.Backward(slices.Compact(owned)) {
		if !filled[dir] {
			files, err := os.ReadDir(dir)
			if err != nil {
				continue
			}
			if !slices.ContainsFunc(files, func(f fs.DirEntry) bool { return !gone[filepath.Join(dir, f.Name())] }) {
				gone[dir] = true
				t.RemoveFolders = append(t.RemoveFolders, dir)
				continue
			}
		}
		if p.next.Installed {
			p.next.Folders = append(p.next.Folders, dir)
		}
	}
	slices.Reverse(p.next.Folders)
}

// inheritedFolders returns the folders that other bases made for files that this one shares, since
// either may be the last to leave.
func (p *planner) inheritedFolders() (folders []string) {
	for _, other := range p.others {
		for path := range other.records.Files {
			if _, shared := p.next.Files[path]; !shared {
				continue
			}
			for _, dir := range other.records.Folders {
				if disk.Within(dir, path) {
					folders = append(folders, dir)
				}
			}
		}
	}
	return folders
}

// checkWritable goes by the mode even for root, whom nothing would stop from writing into the Nix store.
func (p *planner) checkWritable(step journal.Step, folder string) error {
	readOnly := func(path string) bool {
		if info, err := os.Stat(path); err == nil && info.Mode()&0o222 == 0 {
			// Some systems give root a home with no write bit, and on Windows a folder's means nothing.
			if !info.IsDir() || p.Machine.OS != "windows" && path != schemas.RealPath(p.Machine.Home) {
				return true
			}
		}
		return !disk.Writable(path)
	}
	culprit := folder
	if step.Before.Kind == entry.File && step.After.Kind == entry.File && step.Before.Sum == "" && readOnly(step.Path) {
		culprit = step.Path
	} else if !readOnly(folder) {
		return nil
	}
	remedy := "Make it writable, or run x7 as its owner"
	if _, editors := p.next.Files[step.Path]; editors {
		remedy += "; or, if Nix or another tool generates the file, change its source: `x7 filter` prints the file with x7's hooks in it"
	}
	return fmt.Errorf("cannot write %s (%s): %s is read-only. %s", step.Path, step.Why, culprit, remedy)
}
