// Package lineage follows lines through commits, by the rules that a checkpoint uses: a line stays
// the same line when it is indented, wrapped, moved or in a renamed file.
//
// It only reads git's objects, so every clone gets the same answers.
package lineage

import (
	"bytes"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A Place is one line of a file. Line counts from 1.
type Place struct {
	Path string
	Line int
}

// ReadLines returns the lines of a blob. One that is absent, binary or too large to follow has none.
func ReadLines(client *git.Client, blob string) ([]authorship.Line, error) {
	object, err := client.Read(blob)
	if err != nil || object.TooLarge() {
		return nil, err
	}
	return Split(object.Data), nil
}

// Split returns the lines of a file. One that is binary or has too many to follow has none.
func Split(content []byte) []authorship.Line {
	if exclude.Binary(content) || bytes.Count(content, []byte("\n")) > authorship.MaxLines {
		return nil
	}
	return authorship.Split(bytes.TrimPrefix(content, []byte("\uFEFF")))
}

// A Comparison tells, for each line of each changed file, where it was before the change.
// A new line has the zero Place.
type Comparison map[string][]Place

// Before returns where a line was before the change, or false if the line is new.
func (c Comparison) Before(place Place) (Place, bool) {
	places, changed := c[place.Path]
	if !changed {
		return place, true
	}
	if place.Line > len(places) {
		return Place{}, false
	}
	before := places[place.Line-1]
	return before, before.Line > 0
}

// Compare finds where the lines of the changed files come from, in their own file or in another of them.
//
// Lines for which isNew holds take no part. Where blank lines or braces repeat, a diff has a choice of
// which ones to call new, and this makes it agree with a note.
func Compare(client *git.Client, changes []git.Change, isNew func(Place) bool) (Comparison, error) {
	files := make([]filePair, len(changes))
	for i, change := range changes {
		before, err := ReadLines(client, change.Old)
		if err != nil {
			return nil, err
		}
		after, err := ReadLines(client, change.New)
		if err != nil {
			return nil, err
		}
		files[i] = filePair{path: change.Path, isAdded: change.Old == "", before: before, after: after}
	}
	comparison := Comparison{}
	for i, sources := range matchFiles(files, isNew).sources {
		places := make([]Place, len(sources))
		for n, source := range sources {
			if source != noLine {
				places[n] = Place{Path: changes[source.file].OldPath, Line: int(source.index) + 1}
			}
		}
		comparison[changes[i].Path] = places
	}
	return comparison, nil
}

// maxFilesForMoves is the size of the largest change in which lines are followed from one file to another.
const maxFilesForMoves = 1000

// CompareCommits compares two commits, reading only the files that the question needs.
func CompareCommits(client *git.Client, from, to string, question Question) (Comparison, error) {
	changes, err := client.Between(from, to)
	if err != nil {
		return nil, err
	}
	isFollowed := func(change git.Change) bool { return question.IsFollowed(change.Path) }
	if !slices.ContainsFunc(changes, isFollowed) {
		return Comparison{}, nil
	}
	withMoves := question.Moves && len(changes) <= maxFilesForMoves
	changes = slices.DeleteFunc(changes, func(change git.Change) bool {
		maySupplyLines := withMoves && !exclude.ByName(change.Path)
		return !isFollowed(change) && !maySupplyLines
	})
	isNew := question.IsNew
	if isNew == nil {
		isNew = func(Place) bool { return false }
	}
	return Compare(client, changes, isNew)
}

// A Question says what is asked of CompareCommits.
type Question struct {
	IsFollowed func(path string) bool // The Comparison answers only for these files.
	IsNew      func(Place) bool       // IsNew is as for Compare, and may be nil.
	Moves      bool                   // Moves also seeks lines in the files that are not followed.
}
