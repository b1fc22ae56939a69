package runtime

import (
	"io/fs"

	"github.com/x7-code-line/x7/runtime/internal/report"
	"github.com/x7-code-line/x7/schemas"
)

// BlameFolderOptions names a folder in a working tree.
type BlameFolderOptions struct {
	Machine  schemas.Machine
	Folder   string                // Folder is absolute, or from Machine.Dir.
	Ignore   []string              // Ignore is as in StatusOptions.
	Progress func(done, total int) // Progress may be nil.
}

// LineCounts divides the lines of some files by who wrote them.
type LineCounts struct {
	Total    int            `json:"total_lines"`
	AI       int            `json:"ai_lines"`
	Human    int            `json:"human_lines"`
	Unknown  int            `json:"unknown_lines"`
	ByEditor map[string]int `json:"by_editor"`
}

func (c *LineCounts) add(writer report.Writer, lines int) {
	c.Total += lines
	switch writer.Kind {
	case report.ByAgent:
		c.AI += lines
		c.ByEditor[writer.Editor] += lines
	case report.ByHuman:
		c.Human += lines
	case report.ByUnknown:
		c.Unknown += lines
	}
}

// FileShare is the lines that one file has today.
type FileShare struct {
	Path string `json:"path"` // Path is from the repository's root.
	LineCounts
}

// BlameFolderResult is the lines of a folder's files, without those that count for nobody.
type BlameFolderResult struct {
	Path string `json:"path"` // Path is from the repository's root.
	LineCounts
	Files    []FileShare `json:"files"`
	Warnings []string    `json:"warnings"`
}

// BlameFolder tells how much of each file in a folder agents wrote. It changes nothing.
func BlameFolder(options BlameFolderOptions) (BlameFolderResult, error) {
	repo, folder, err := locate(options.Machine, options.Folder, fs.FileMode.IsDir, "folder")
	if err != nil {
		return BlameFolderResult{}, err
	}
	files, warnings, err := report.BlameFolder(options.Machine, repo, folder, options.Ignore, orSilent(options.Progress))
	if err != nil {
		return BlameFolderResult{}, err
	}
	result := BlameFolderResult{
		Path: folder, LineCounts: LineCounts{ByEditor: map[string]int{}},
		Files: make([]FileShare, len(files)), Warnings: append([]string{}, warnings...),
	}
	for i, file := range files {
		result.Files[i] = FileShare{Path: file.Path, LineCounts: LineCounts{ByEditor: map[string]int{}}}
		for writer, lines := range file.Lines {
			result.Files[i].add(writer, lines)
			result.add(writer, lines)
		}
	}
	return result, nil
}
