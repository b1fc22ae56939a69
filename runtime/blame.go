package runtime

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/report"
	"github.com/x7-code-line/x7/schemas"
)

// BlameOptions names a file in a working tree.
type BlameOptions struct {
	Machine schemas.Machine
	File    string   // absolute, or from Machine.Dir
	Ranges  []string // as git blame's -L takes them; none for every line
}

// BlameLine is one line, and who wrote it.
type BlameLine struct {
	Line   int       `json:"line"`
	AI     bool      `json:"ai"`     // false also where nothing is known
	Editor string    `json:"editor"` // "" unless AI; "unknown" if nothing tells it
	Model  string    `json:"model"`  // likewise
	Commit string    `json:"commit"` // "" if the line is not committed
	Author string    `json:"author"` // the commit's
	Date   time.Time `json:"date,omitzero"`
	Text   string    `json:"text"`
	// Unknown is set if nothing tells whether an agent or a person wrote the line.
	Unknown bool `json:"unknown"`
}

// BlameResult is the lines of a file.
type BlameResult struct {
	Path     string      `json:"path"` // from the repository's root
	Lines    []BlameLine `json:"lines"`
	Warnings []string    `json:"warnings"`
}

// Blame tells which lines of a file agents wrote. It changes nothing.
func Blame(options BlameOptions) (BlameResult, error) {
	repo, path, err := locate(options.Machine, options.File, fs.FileMode.IsRegular, "file")
	if err != nil {
		return BlameResult{}, err
	}
	reader, err := report.Open(options.Machine, repo, nil)
	if err != nil {
		return BlameResult{}, err
	}
	defer reader.Close()
	lines, err := reader.Blame(path, options.Ranges)
	result := BlameResult{path, make([]BlameLine, len(lines)), append([]string{}, reader.Warnings()...)}
	for i, line := range lines {
		blamed := BlameLine{Line: line.Number, Text: line.Text, Editor: line.Writer.Editor, Model: line.Writer.Model}
		blamed.AI = line.Writer.Kind == report.ByAgent
		blamed.Unknown = line.Writer.Kind == report.ByUnknown
		if c := line.Commit; c != nil {
			blamed.Commit, blamed.Author, blamed.Date = c.ID, c.Author, c.Date
		}
		result.Lines[i] = blamed
	}
	return result, err
}

// locate returns the repository around a file or a folder, and its path from the root with slashes.
func locate(m schemas.Machine, name string, isKind func(fs.FileMode) bool, kind string) (schemas.Repository, string, error) {
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.Dir, path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return schemas.Repository{}, "", err
	}
	if !isKind(info.Mode()) {
		return schemas.Repository{}, "", fmt.Errorf("%s is not a %s", name, kind)
	}
	path = schemas.RealPath(path)
	repo, err := repositoryAround(path)
	if err != nil {
		return repo, "", err
	}
	path, err = filepath.Rel(repo.Root, path)
	return repo, filepath.ToSlash(path), err
}
