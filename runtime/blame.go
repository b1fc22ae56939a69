package runtime

import (
	"cmp"
	"fmt"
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
}

// BlameResult is the lines of a file.
type BlameResult struct {
	Path     string      `json:"path"` // from the repository's root
	Lines    []BlameLine `json:"lines"`
	Warnings []string    `json:"warnings"`
}

// Blame tells which lines of a file agents wrote. It changes nothing.
func Blame(options BlameOptions) (BlameResult, error) {
	m, file := options.Machine, options.File
	if !filepath.IsAbs(file) {
		file = filepath.Join(m.Dir, file)
	}
	if info, err := os.Stat(file); err != nil {
		return BlameResult{}, err
	} else if !info.Mode().IsRegular() {
		return BlameResult{}, fmt.Errorf("%s is not a file", options.File)
	}
	file = schemas.RealPath(file)
	repo, err := repositoryAround(file)
	if err != nil {
		return BlameResult{}, err
	}
	path, err := filepath.Rel(repo.Root, file)
	if err != nil {
		return BlameResult{}, err
	}
	reader, err := report.Open(m, repo, nil)
	if err != nil {
		return BlameResult{}, err
	}
	defer reader.Close()
	lines, err := reader.Blame(filepath.ToSlash(path), options.Ranges)
	result := BlameResult{filepath.ToSlash(path), make([]BlameLine, len(lines)), append([]string{}, reader.Warnings()...)}
	for i, line := range lines {
		blamed := BlameLine{Line: line.Number, Text: line.Text, AI: line.Agent != nil}
		if c := line.Commit; c != nil {
			blamed.Commit, blamed.Author, blamed.Date = c.ID, c.Author, c.Date
		}
		if blamed.AI {
			blamed.Editor, blamed.Model = cmp.Or(line.Agent.Editor, report.Unknown), cmp.Or(line.Agent.Model, report.Unknown)
		}
		result.Lines[i] = blamed
	}
	return result, err
}
