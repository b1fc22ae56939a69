package tracker

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// An Edit is what a file tool does to one file. The path of its input is free of symlinks.
type Edit struct {
	Input payload.Edit
	Tree  *workspace.Worktree
}

// An editedFile is the file of an Edit, as it is now.
type editedFile struct {
	input payload.Edit
	tree  *workspace.Worktree
	path  string
	bytes []byte
	// showsLines is set if the input has the lines as git stores them. A payload is UTF-8, and knows of no clean filter.
	showsLines bool
}

// readEdited leaves out the files whose lines cannot count.
func readEdited(edits []Edit) (files []editedFile, err error) {
	for _, edit := range edits {
		path, counts := edit.Tree.PathOf(edit.Input.Path)
		if !counts {
			continue
		}
		isConverted, err := edit.Tree.Content.Attributes.IsConverted(path)
		if err != nil {
			return nil, err
		}
		reader := edit.Tree.Content.Files
		data, _ := reader.Bytes(content.Stamped{Path: path, Stamp: reader.Stamp(path)}) // The checkpoint logs a file that cannot be read.
		showsLines := !edit.Input.Opaque && !isConverted && utf8.Valid(data)
		files = append(files, editedFile{edit.Input, edit.Tree, path, content.WithoutBOM(data), showsLines})
	}
	return files, nil
}

// target returns the file with the lines that turn one text into another.
func (f editedFile) target(before, after []byte) linedb.Target {
	target := linedb.Target{Tree: f.tree.ID.Key, Path: []byte(f.path)}
	if f.showsLines && len(after) <= git.MaxObject {
		added := authorship.Added(authorship.Split(before), authorship.Split(content.WithoutBOM(after)))
		target.Expected = authorship.AppendLines(nil, added)
	}
	return target
}

// targetOfText is for an input that does not show where its text goes.
func (f editedFile) targetOfText() linedb.Target { return f.target(nil, []byte(f.input.Text)) }

func treesEdited(files []editedFile) (trees []*workspace.Worktree) {
	for _, file := range files {
		if !slices.Contains(trees, file.tree) {
			trees = append(trees, file.tree)
		}
	}
	return trees
}

func pathsEdited(files []editedFile, tree *workspace.Worktree) (paths []string) {
	for _, file := range files {
		if file.tree == tree {
			paths = append(paths, file.path)
		}
	}
	return paths
}

// BeginEdit records the files that a file tool is about to write, and opens its call.
func (t *Tracker) BeginEdit(event payload.Event, edits []Edit) error {
	files, err := readEdited(edits)
	if err != nil {
		return err
	}
	opened := newCall(event, t.repo.Now)
	for _, file := range files {
		if after, exact := file.input.After(file.bytes, git.MaxObject); exact {
			opened.Targets = append(opened.Targets, file.target(file.bytes, after))
		} else {
			opened.Targets = append(opened.Targets, file.targetOfText())
		}
	}
	return t.Transact(func(s *Session) error {
		recordHeard(s.Tx, event, t.repo.Now)
		if len(files) == 0 {
			return nil
		}
		// The same call begins again after a refusal, and what was typed in between is not its own.
		s.calls.drop(opened.Key)
		for _, tree := range treesEdited(files) {
			c := s.checkpoint(tree)
			if err := c.observe(readChangedWithAgentFiles(c, pathsEdited(files, tree))); err != nil {
				return err
			}
		}
		s.calls.add(opened)
		return nil
	})
}

// An editResult is the files that a file tool has written.
type editResult struct {
	files []editedFile
	// originals holds what each file was before the edit, at the same index. It is nil where the input does not show that.
	originals [][]byte
	// targets is a second reading of the input, which holds even if a file changed during a permission prompt.
	targets []linedb.Target
}

func readResult(edits []Edit, isCompletion bool) (result editResult, err error) {
	result.files, err = readEdited(edits)
	result.originals = make([][]byte, len(result.files))
	for i, file := range result.files {
		isUnsaved := isCompletion && !bytes.Contains(file.bytes, firstLine(file.input.Text))
		if before, exact := file.input.Before(file.bytes, git.MaxObject); exact && !isUnsaved {
			result.originals[i] = append([]byte{}, before...)
			result.targets = append(result.targets, file.target(before, file.bytes))
		}
	}
	return result, err
}

func firstLine(text string) []byte {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return []byte(strings.TrimSpace(line))
}

// EndEdit records what a file tool has written, and gives it to the agent.
func (t *Tracker) EndEdit(event payload.Event, edits []Edit) error {
	const longestEdit = time.Minute
	var trees []*workspace.Worktree
	for _, edit := range edits {
		if _, counts := edit.Tree.PathOf(edit.Input.Path); counts && !slices.Contains(trees, edit.Tree) {
			trees = append(trees, edit.Tree)
		}
	}
	if len(trees) == 0 {
		return t.DropCall(event)
	}
	held := holdMarkers(t.repo, trees, linedb.Marker{CallInTurn: callInTurn(event), IsEnd: true, From: t.repo.Now.Add(-longestEdit).UnixNano()})
	defer held.Abandon()
	result, err := readResult(edits, event.Call.Completion)
	if err != nil {
		return err
	}
	return t.Transact(func(s *Session) error {
		s.Tx.Markers.RemoveOnCommit(held)
		recordHeard(s.Tx, event, t.repo.Now)
		return s.endEdit(event, result)
	})
}

func (s *Session) endEdit(event payload.Event, result editResult) error {
	ending := s.calls.find(KeyOf(event))
	wasBegun := ending != nil
	if !wasBegun {
		ending = newCall(event, s.repo.Now)
		for i, file := range result.files {
			if result.originals[i] == nil {
				ending.Targets = append(ending.Targets, file.targetOfText())
			}
		}
	}
	ending.Targets = append(ending.Targets, result.targets...)
	for _, tree := range treesEdited(result.files) {
		c := s.checkpoint(tree)
		changes := readChangedWithAgentFiles(c, pathsEdited(result.files, tree))
		if !wasBegun {
			if err := observeOriginals(c, result, changes); err != nil {
				return err
			}
			c.calls = append(slices.Clone(c.calls), ending)
		}
		if err := c.observe(changes); err != nil {
			return err
		}
		if mayRepeatHumanLines(result, changes) {
			ending.Doubt = cmp.Or(ending.Doubt, startNotRecorded)
		}
	}
	// Only an edit whose lines are known may wait, since any other would take what the user types next.
	isLate := event.Call.MayBeUnsaved && len(ending.Offered) == 0 && !slices.ContainsFunc(ending.Targets, func(t linedb.Target) bool { return t.Expected == nil })
	ending.AwaitsSave = isLate || (event.Call.Completion && result.targets == nil)
	switch {
	case !ending.AwaitsSave:
		s.endCall(event, ending)
	case !wasBegun:
		s.calls.add(ending)
	}
	return nil
}

// mayRepeatHumanLines reports whether an edit with no event before it has written the whole of an existing file.
// Its input then includes whatever the human had typed there since the file was last seen.
func mayRepeatHumanLines(result editResult, changes []*change) bool {
	return slices.ContainsFunc(changes, func(change *change) bool {
		isWhole := func(file editedFile) bool { return file.path == change.path && (file.input.Whole || !file.showsLines) }
		return change.kind == overwritten && len(change.earlier) > 0 && slices.ContainsFunc(result.files, isWhole)
	})
}

// observeOriginals stands in for the checkpoint before an edit that had no event before it.
func observeOriginals(c *checkpoint, result editResult, changes []*change) error {
	for _, now := range changes {
		i := slices.IndexFunc(result.files, func(file editedFile) bool { return file.tree == c.tree && file.path == now.path })
		if i < 0 {
			continue
		}
		if result.originals[i] == nil || !result.files[i].showsLines {
			now.kind = overwritten
			continue
		}
		if last, found := c.tx.Files.Get(c.tree.ID.Key, now.path); found && last.Fingerprint == authorship.Fingerprint(now.text.Lines) {
			continue
		}
		original := &change{path: now.path, text: content.Text{Lines: authorship.Split(result.originals[i])}, stamp: content.Stamp{}.Unsettled()}
		if err := c.observe([]*change{original}); err != nil {
			return err
		}
	}
	return nil
}
