package recovery

import (
	"bytes"

	"github.com/cespare/xxhash/v2"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A step is the change from one commit to another.
type step struct{ from, to string }

// isSameChange reports whether merged is what merging a request gives: it adds and removes no line that the
// request does not, and whatever else the request does has been done already, as by a request that it was
// stacked on.
//
// Lines are counted file by file, not diffed. So neither their context nor their place matters, and the
// target branch may have moved in any way that merges cleanly.
func isSameChange(client *git.Client, request, merged step) (bool, error) {
	requested, err := client.Between(request.from, request.to)
	if err != nil {
		return false, err
	}
	made, err := client.Between(merged.from, merged.to)
	if err != nil {
		return false, err
	}
	if len(made) == 0 {
		return len(requested) == 0, nil
	}
	// This tells what became of each of the request's files, which the target branch may have renamed.
	sinceRequest, err := client.Between(request.to, merged.to)
	if err != nil {
		return false, err
	}
	fates := map[string]git.Change{}
	for _, change := range sinceRequest {
		fates[change.OldPath] = change
	}
	unexplained := map[string]git.Change{}
	for _, change := range made {
		unexplained[change.Path] = change
	}

	for _, wanted := range requested {
		fate, differs := fates[wanted.Path]
		if !differs {
			fate = wanted
		}
		got, isChanged := unexplained[fate.Path]
		if !isChanged {
			got = git.Change{Old: fate.New, New: fate.New}
		}
		delete(unexplained, fate.Path)
		same, err := isSameEdit(client, wanted, got)
		if err != nil || !same {
			return false, err
		}
	}
	return len(unexplained) == 0, nil
}

// isSameEdit is isSameChange for one file.
func isSameEdit(client *git.Client, wanted, got git.Change) (bool, error) {
	if wanted.Old == got.Old && wanted.New == got.New {
		return true, nil
	}
	// Each text is counted in the four versions: before and after the request, before and after the merge.
	counts := map[uint64][4]int{}
	for version, blob := range []string{wanted.Old, wanted.New, got.Old, got.New} {
		object, err := client.Read(blob)
		if err != nil {
			return false, err
		}
		for _, text := range hashLines(object) {
			count := counts[text]
			count[version]++
			counts[text] = count
		}
	}
	for _, count := range counts {
		asked, done := count[1]-count[0], count[3]-count[2]
		surplus := count[3] - count[1]
		addedAlready := asked > done && done >= 0 && surplus >= 0
		removedAlready := asked < done && done <= 0 && surplus <= 0
		if asked != done && !addedAlready && !removedAlready {
			return false, nil
		}
	}
	return true, nil
}

// hashLines returns a hash for each line of a blob. One that is too large to read stands as a single line.
func hashLines(object git.Object) []uint64 {
	if object.TooLarge() {
		return []uint64{xxhash.Sum64String(object.ID)}
	}
	var hashes []uint64
	for line := range bytes.Lines(object.Data) {
		hashes = append(hashes, xxhash.Sum64(bytes.TrimRight(line, "\r\n")))
	}
	return hashes
}
