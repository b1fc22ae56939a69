package state

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

// VisibleDir returns the state folder that lies among a base's own files. A base that is not a
// repository's root keeps its state there, and so did every base of the npm package x7-code-line.
func VisibleDir(base string) string {
	return filepath.Join(base, ".x7-code-line")
}

// findLegacyStateDir returns the base's VisibleDir if an earlier install used it and it can be
// trusted. Otherwise it returns "".
func findLegacyStateDir(m schemas.Machine, base string, listed bool) string {
	dir := VisibleDir(base)
	used := disk.Exists(filepath.Join(dir, schemas.InstallFile)) || disk.Exists(filepath.Join(dir, schemas.AuthorshipDB))
	if !used || rejectUntrustedStateDir(m, dir, listed) != nil {
		return ""
	}
	return dir
}

// rejectUntrustedStateDir returns an error for a VisibleDir that may have come with a clone. If its
// base were listed, every hook would write in that folder, and through its symlinks.
func rejectUntrustedStateDir(m schemas.Machine, dir string, baseListed bool) error {
	info, err := os.Lstat(dir)
	if disk.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := rejectTrackedStateDir(m, dir); err != nil {
		return err
	}
	if baseListed {
		return nil
	}
	hasSymlink := info.Mode()&fs.ModeSymlink != 0
	if info.IsDir() {
		files, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		hasSymlink = slices.ContainsFunc(files, func(f fs.DirEntry) bool { return f.Type()&fs.ModeSymlink != 0 })
	}
	if hasSymlink {
		return fmt.Errorf("the state folder %s is or holds a symlink, and x7 did not make it here: move it away", dir)
	}
	return nil
}

func rejectTrackedStateDir(m schemas.Machine, dir string) error {
	repo, inRepo := schemas.FindRepository(filepath.Dir(dir))
	if !inRepo {
		return nil
	}
	paths := []string{dir}
	for _, name := range []string{
		schemas.InstallFile, schemas.ProjectsFile, schemas.HookStateFile, schemas.PendingFile,
		schemas.LogFile, schemas.OwnershipDB, schemas.AuthorshipDB,
	} {
		paths = append(paths, filepath.Join(dir, name))
	}
	tracked, err := git.Tracked(m, repo, paths...)
	if err != nil {
		return err
	}
	if len(tracked) > 0 {
		return fmt.Errorf("git tracks the state folder %s, so it may have come with a clone: remove it with `git rm -r`", dir)
	}
	return nil
}
