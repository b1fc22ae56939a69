package reconcile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// plainStateDir names the state folder of a base that is no repository's root, and of any that the npm package made.
const plainStateDir = ".x7-code-line"

// site is one base as it is found: its records, how far they can be trusted, and the other bases.
type site struct {
	machine         schemas.Machine
	base            string
	stateDir, store string
	formerDir       string // a state folder in the working tree of a base that is a repository's root; "" if none

	list             stateFile[schemas.BaseList]
	listed           bool
	others           []neighbour
	othersUnfinished []string // the listed bases whose store holds a journal

	records     records
	ownStore    bool   // the store was written for this base, where it now lies
	movedFrom   string // the base's earlier path
	setAside    bool   // the store is damaged or someone else's, and a new one must take its place
	unfinished  bool   // the store holds the journal of an apply of this base
	interrupted bool   // and that apply did not reach its commit
	warnings    []string
}

func emptySite(m schemas.Machine, base string) *site {
	stateDir := schemas.StateDir(base)
	return &site{machine: m, base: base, stateDir: stateDir, store: filepath.Join(stateDir, schemas.OwnershipDB)}
}

func observeSite(m schemas.Machine, base string) (*site, error) {
	s := emptySite(m, base)
	var err error
	if s.list, err = readBaseList(m); err != nil {
		return nil, err
	}
	s.listed = slices.Contains(s.list.doc.Bases, base)
	if !s.inGitFolder() {
		if err := s.refusePlanted(s.stateDir); err != nil {
			return nil, err
		}
	} else if former := filepath.Join(base, plainStateDir); s.hasFormer(former) {
		s.formerDir = former
	}
	err = s.readRecords()
	if errors.Is(err, store.ErrDamaged) {
		s.distrust(err.Error())
	} else if err != nil {
		return nil, err
	}
	return s, s.readNeighbours()
}

// inGitFolder reports whether the state folder lies where no clone or pull can write.
func (s *site) inGitFolder() bool {
	return s.stateDir != filepath.Join(s.base, plainStateDir)
}

// vouched reports whether the state folder is known to be of this user's making.
func (s *site) vouched() bool { return s.listed || s.inGitFolder() }

func (s *site) stateFolders() []string {
	if s.formerDir != "" {
		return []string{s.formerDir, s.stateDir}
	}
	return []string{s.stateDir}
}

func (s *site) hasFormer(dir string) bool {
	used := disk.Exists(filepath.Join(dir, schemas.InstallFile)) || disk.Exists(filepath.Join(dir, schemas.AuthorshipDB))
	return used && s.refusePlanted(dir) == nil
}

// refusePlanted rejects a state folder that a repository may have brought. Listing its base would
// make every hook write there, and through its links.
func (s *site) refusePlanted(dir string) error {
	info, err := os.Lstat(dir)
	if disk.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	if repo, ok := schemas.FindRepository(s.base); ok {
		paths := []string{dir}
		for _, name := range []string{
			schemas.InstallFile, schemas.ProjectsFile, schemas.HookStateFile, schemas.PendingFile,
			schemas.LogFile, schemas.OwnershipDB, schemas.AuthorshipDB,
		} {
			paths = append(paths, filepath.Join(dir, name))
		}
		tracked, err := git.Tracked(s.machine, repo, paths...)
		if err != nil {
			return err
		}
		if len(tracked) > 0 {
			return fmt.Errorf("git tracks the state folder %s, so it may have come with a clone: remove it with `git rm -r`", dir)
		}
	}
	if s.listed {
		return nil
	}
	linked := info.Mode()&fs.ModeSymlink != 0
	if info.IsDir() {
		files, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		linked = slices.ContainsFunc(files, func(f fs.DirEntry) bool { return f.Type()&fs.ModeSymlink != 0 })
	}
	if linked {
		return fmt.Errorf("the state folder %s is or holds a symlink, and x7 did not make it here: move it away", dir)
	}
	return nil
}

func (s *site) readRecords() error {
	dir := s.stateDir
	if s.formerDir != "" && s.listed && !disk.Exists(s.store) {
		dir = s.formerDir // `git init` has made the base a repository's root
	}
	path := filepath.Join(dir, schemas.OwnershipDB)
	documents, err := store.Read(path, store.Records, store.Journal)
	if err != nil {
		return err
	}
	var found records
	var last journal.Unfinished
	if err := errors.Join(decodeStored(path, documents[store.Records], &found), decodeStored(path, documents[store.Journal], &last)); err != nil {
		return err
	}
	vouched := s.vouched()
	s.unfinished = dir == s.stateDir && (last.ID == s.journalID() || vouched && strings.HasPrefix(last.ID, s.base+"\n"))
	s.interrupted = s.unfinished && !last.Done
	sameFolder := found.Identity != 0 && found.Identity == disk.Identity(dir)
	switch {
	case found.Base == "":
	case found.Base == s.base && (vouched || sameFolder):
		s.records, s.ownStore = found, dir == s.stateDir
	case found.Base != s.base && !isBase(found.Base) && (sameFolder || slices.Contains(s.list.doc.Bases, found.Base)):
		s.records, s.movedFrom = found.relocated(s.base, true), found.Base
	case vouched:
		s.records = found.relocated(s.base, false)
	default:
		s.distrust(fmt.Sprintf("%s was not written in this folder, and %s is not on the base list", path, s.base))
	}
	return nil
}

func (s *site) distrust(cause string) {
	s.records, s.ownStore, s.unfinished, s.interrupted = records{}, false, false, false
	s.setAside = disk.Exists(s.store)
	s.warnings = append(s.warnings, cause+". Its records are ignored, and it is set aside when x7 next writes. "+
		"x7 still knows its own commands, but takes declared hooks and settings that are in place for yours.")
}

// journalID ties a journal to this very folder: the first apply writes one before the base is listed.
func (s *site) journalID() string {
	return fmt.Sprintf("%s\n%d", s.base, disk.Identity(s.stateDir))
}

// isBase reports whether x7 is applied to dir.
func isBase(dir string) bool {
	return disk.Exists(filepath.Join(schemas.StateDir(dir), schemas.InstallFile))
}
