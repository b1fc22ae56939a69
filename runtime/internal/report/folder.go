package report

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/lineage"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// FileWriters says how many lines of a file each writer wrote.
type FileWriters struct {
	Path  string
	Lines map[Writer]int
}

// BlameFolder returns the files of a folder in the working tree that count, by path. folder is from the root.
func BlameFolder(m schemas.Machine, repo schemas.Repository, folder string, ignore []string, progress Progress) (files []FileWriters, warnings []string, err error) {
	err = withScratchIndex(m, repo, ignore, func(r *Reader, scratch scratchIndex) error {
		files, err = blameFolder(r, scratch, folder, progress)
		warnings = r.Warnings()
		return err
	})
	return files, warnings, err
}

func blameFolder(r *Reader, scratch scratchIndex, folder string, progress Progress) ([]FileWriters, error) {
	head, err := r.git.Commit("HEAD")
	if err != nil {
		return nil, err
	}
	_, working, err := scratch.snapshot()
	if err != nil {
		return nil, err
	}
	tip, err := filesIn(r, working, folder)
	if err != nil || len(tip) == 0 {
		return nil, err
	}

	d := newDescent(r, progress)
	// A line that is not followed is unknown, which is all that a commit with no count could say of it.
	err = d.followCommits(Selection{}, func(commits []*Commit) ([]*Commit, error) {
		return those(commits, func(c *Commit) bool { return c.Counted || c.isInDoubt() }), nil
	})
	if err != nil {
		return nil, err
	}
	_, err = d.addCommits("")
	if err != nil {
		return nil, err
	}
	err = d.addUncommitted(head.ID, working)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(tip))
	for i, file := range tip {
		paths[i] = file.Path
	}
	err = d.ruleOn(paths)
	if err != nil {
		return nil, err
	}
	tip = slices.DeleteFunc(tip, func(file lineage.Version) bool { return !d.paths[file.Path] })
	outcome, err := d.follow(tip)
	if err != nil {
		return nil, err
	}
	return d.sumFiles(head, tip, outcome)
}

// addUncommitted ends the history with the step from HEAD to the tree of the working files.
func (d *descent) addUncommitted(head, working string) error {
	changes, err := d.reader.git.Between(head, working)
	if err != nil {
		return err
	}
	files := slices.Collect(slices.Chunk(changes, 1))
	err = d.ruleOn(pathsIn(files))
	d.add(files, d.newTagger(writers{unlisted: uncommittedWriter(d.reader)}, nil))
	return err
}

// uncommittedWriter returns who wrote the uncommitted lines that this machine's records do not list.
func uncommittedWriter(r *Reader) Writer {
	if r.counted {
		return Writer{Kind: ByHuman}
	}
	return Writer{}
}

// sumFiles leaves out the files that have no lines, or are generated.
func (d *descent) sumFiles(head git.Commit, tip []lineage.Version, outcome *lineage.Outcome) ([]FileWriters, error) {
	blobs := make([]string, len(tip))
	for i, file := range tip {
		blobs[i] = file.Blob
	}
	var files []FileWriters
	read := wholeBlobs(d.reader.git.Root, d.reader.plumbing.fileBlobs)
	err := read(blobs, func(i int, content []byte) {
		path := tip[i].Path
		size := len(lineage.Split(content))
		if size == 0 || !d.counts(path, content) {
			return
		}
		written := writtenHere(d.reader, head, path)
		file := FileWriters{Path: path, Lines: map[Writer]int{}}
		for line := 1; line <= size; line++ {
			written.unlisted = d.writers[outcome.TagAt(lineage.Place{Path: path, Line: line})]
			file.Lines[written.of(path, line)]++
		}
		files = append(files, file)
	})
	return files, err
}

// writtenHere returns the lines of a working file that this machine's records know, committed or not.
// They follow a line where history cannot, such as through a squash or a cut and a later paste.
func writtenHere(r *Reader, head git.Commit, path string) writers {
	var written writers
	r.consult(func(tree *workspace.Worktree) error {
		defer tree.Forget()
		record, err := count.Written(tree, head, path)
		written.record = &record
		return err
	})
	return written
}
