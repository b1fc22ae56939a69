package report

import (
	"bytes"
	"maps"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
)

const (
	// headerSize is as much of a file as can show it to be generated.
	headerSize = 8000
	// fewVersions is how many headers can be read in no time to speak of.
	fewVersions = 500
)

// dropExcluded leaves in each list the files with additions that count. The lists are in order of time.
func (r *Reader) dropExcluded(lists ...*[]git.Change) error {
	versions := map[string][]string{}
	for _, list := range lists {
		*list = slices.DeleteFunc(*list, func(change git.Change) bool { return change.Added == 0 })
		for _, change := range *list {
			versions[change.Path] = append(versions[change.Path], change.New)
		}
	}
	r.lock.Lock()
	rulings, err := count.Rulings(r.tree, slices.Collect(maps.Keys(versions)))
	r.lock.Unlock()
	if err != nil {
		return err
	}
	maps.DeleteFunc(versions, func(path string, _ []string) bool { return rulings[path] == content.Excluded })
	traits, err := r.readTraits(slices.Collect(maps.Values(versions)))
	for _, list := range lists {
		*list = slices.DeleteFunc(*list, func(change git.Change) bool {
			ruling := rulings[change.Path]
			trait := traits[change.New]
			return ruling == content.Excluded || trait == tooLarge || (ruling == content.NoRuling && trait == generated)
		})
	}
	return err
}

// A trait is what a file's content says about whether it counts.
type trait uint8

const (
	ordinary trait = iota
	generated
	tooLarge
)

func traitOf(blob git.Object) trait {
	mayHaveTooManyLines := blob.Size > authorship.MaxLines
	switch {
	case blob.TooLarge() || (mayHaveTooManyLines && bytes.Count(blob.Data, []byte("\n")) > authorship.MaxLines):
		return tooLarge
	case exclude.Generated(blob.Data):
		return generated
	default:
		return ordinary
	}
}

// readTraits returns the trait of each version of some files. Reading them all would double the time of
// a long walk, so there a file whose first and last versions agree is not read between.
func (r *Reader) readTraits(files [][]string) (map[string]trait, error) {
	traits := map[string]trait{}
	read := func(blobs []string) error {
		return r.plumbing.fileBlobs.Each(blobs, git.MaxObject, func(i int, blob git.Object) { traits[blobs[i]] = traitOf(blob) })
	}
	if all := slices.Concat(files...); len(all) <= fewVersions {
		return traits, read(all)
	}
	var ends, between []string
	for _, blobs := range files {
		ends = append(ends, slices.Compact([]string{blobs[0], blobs[len(blobs)-1]})...)
	}
	if err := read(ends); err != nil {
		return nil, err
	}
	for _, blobs := range files {
		first := traits[blobs[0]]
		if first != traits[blobs[len(blobs)-1]] {
			between = append(between, blobs...)
			continue
		}
		for _, blob := range blobs {
			traits[blob] = first
		}
	}
	return traits, read(between)
}
