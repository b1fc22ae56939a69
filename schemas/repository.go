package schemas

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Repository locates a git working tree. Its paths are absolute and free of symlinks.
type Repository struct {
	Root      string // the top of the working tree
	GitDir    string // this working tree's git folder
	CommonDir string // the git folder that linked worktrees share; it identifies the repository
}

// FindRepository returns the repository around path, which need not exist. It follows
// gitrepository-layout(5) and does not start git, which would cost a hook more than all its work.
func FindRepository(path string) (Repository, bool) {
	for dir := RealPath(path); ; dir = filepath.Dir(dir) {
		if repo, ok := RepositoryAt(dir); ok {
			return repo, true
		}
		if dir == filepath.Dir(dir) {
			return Repository{}, false
		}
	}
}

// RepositoryAt returns the repository whose working tree starts exactly at dir.
func RepositoryAt(dir string) (Repository, bool) {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return Repository{}, false
	}
	if !info.IsDir() {
		target, ok := strings.CutPrefix(readPointer(gitDir), "gitdir: ")
		if !ok {
			return Repository{}, false
		}
		gitDir = from(dir, target)
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return Repository{}, false
	}
	repo := Repository{Root: RealPath(dir), GitDir: RealPath(gitDir)}
	repo.CommonDir = repo.GitDir
	if common := readPointer(filepath.Join(repo.GitDir, "commondir")); common != "" {
		repo.CommonDir = RealPath(from(repo.GitDir, common))
	}
	return repo, true
}

// RealPath resolves the symlinks in as much of an absolute path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// readPointer returns the one line of a small file, or "".
func readPointer(path string) string {
	return strings.TrimRight(string(readStart(path, 8<<10)), "\r\n")
}

// readStart returns up to limit bytes of a regular file, or nil. Opening a pipe would hang.
func readStart(path string, limit int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, limit))
	return data
}
