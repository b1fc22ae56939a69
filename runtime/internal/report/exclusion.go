package report

import (
	"maps"
	"slices"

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
	maps.DeleteFunc(versions, func(path string, _ []string) bool { return rulings[path] != content.NoRuling })
	generated, err := r.generated(slices.Collect(maps.Values(versions)))
	for _, list := range lists {
		*list = slices.DeleteFunc(*list, func(change git.Change) bool {
			ruling := rulings[change.Path]
			return ruling == content.Excluded || (ruling == content.NoRuling && generated[change.New])
		})
	}
	return err
}

// generated tells which versions of some files have a generator's header. Reading them all would
// double the time of a long walk, so there a file whose first and last versions agree is not read between.
func (r *Reader) generated(files [][]string) (map[string]bool, error) {
	generated := map[string]bool{}
	read := func(blobs []string) error {
		return r.readBlobs(&r.servers[headerServer], blobs, headerSize, func(i int, start []byte) { generated[blobs[i]] = exclude.Generated(start) })
	}
	if all := slices.Concat(files...); len(all) <= fewVersions {
		return generated, read(all)
	}
	var ends, between []string
	for _, blobs := range files {
		ends = append(ends, slices.Compact([]string{blobs[0], blobs[len(blobs)-1]})...)
	}
	if err := read(ends); err != nil {
		return nil, err
	}
	for _, blobs := range files {
		if first := generated[blobs[0]]; first != generated[blobs[len(blobs)-1]] {
			between = append(between, blobs...)
		} else if first {
			for _, blob := range blobs {
				generated[blob] = true
			}
		}
	}
	return generated, read(between)
}
