package runtime

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/x7-code-line/x7/runtime/internal/report"
	"github.com/x7-code-line/x7/schemas"
)

// Lines is a number of added lines, and how many of them agents wrote.
type Lines struct {
	AI    int `json:"ai_lines"`
	Added int `json:"added_lines"`
}

func (l *Lines) add(ai, added int) { l.AI, l.Added = l.AI+ai, l.Added+added }

// Uncommitted is the lines that the working tree adds to HEAD. Its two parts add up to more where a
// staged line has been changed again.
type Uncommitted struct {
	Lines
	Staged   Lines `json:"staged"`   // from HEAD to the index
	Unstaged Lines `json:"unstaged"` // from the index to the working tree, untracked files included
	// Unknown is how many of the added lines an agent may or may not have written. They are not in AI.
	Unknown int `json:"unknown_lines"`
}

func (u *Uncommitted) include(file report.Pending) {
	u.add(file.All.AI, file.All.Added)
	u.Unknown += file.Unknown
	u.Staged.add(file.Staged.AI, file.Staged.Added)
	u.Unstaged.add(file.Unstaged.AI, file.Unstaged.Added)
}

// FileStatus is the uncommitted lines of one file.
type FileStatus struct {
	Path string `json:"path"` // from the repository's root
	Uncommitted
}

// StatusOptions names the repository around Machine.Dir.
type StatusOptions struct {
	Machine schemas.Machine
	Ignore  []string // globs that stand in for the base's, if none counts the repository
}

// StatusResult is the uncommitted lines of a working tree.
type StatusResult struct {
	Uncommitted
	Files    []FileStatus `json:"files"`
	Warnings []string     `json:"warnings"`
}

// Status counts the lines that have not been committed. It changes nothing.
func Status(options StatusOptions) (StatusResult, error) {
	repo, err := repositoryAround(options.Machine.Dir)
	if err != nil {
		return StatusResult{}, err
	}
	files, warnings, err := report.Uncommitted(options.Machine, repo, options.Ignore)
	result := StatusResult{Files: make([]FileStatus, len(files)), Warnings: append([]string{}, warnings...)}
	for i, file := range files {
		result.Files[i].Path = file.Path
		result.Files[i].include(file)
		result.include(file)
	}
	return result, err
}

func repositoryAround(path string) (schemas.Repository, error) {
	repo, found := schemas.FindRepository(path)
	if !found {
		return repo, fmt.Errorf("%s is not in the working tree of a git repository", path)
	}
	return repo, nil
}

// historyAround also takes a bare clone.
func historyAround(dir string) (schemas.Repository, error) {
	dir = schemas.RealPath(dir)
	_, noHead := os.Stat(filepath.Join(dir, "HEAD"))
	_, noObjects := os.Stat(filepath.Join(dir, "objects", "pack"))
	if noHead == nil && noObjects == nil && filepath.Base(dir) != ".git" {
		return schemas.Repository{Root: dir, GitDir: dir, CommonDir: dir}, nil
	}
	return repositoryAround(dir)
}

// openReport opens the repository around the working folder.
func openReport(m schemas.Machine, ignore []string) (*report.Reader, error) {
	repo, err := historyAround(m.Dir)
	if err != nil {
		return nil, err
	}
	return report.Open(m, repo, ignore)
}
