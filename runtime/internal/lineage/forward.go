package lineage

import (
	"slices"
	"sync"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
)

// A BlobReader gives the content of each blob to use, in order. use does not keep it.
type BlobReader func(ids []string, use func(i int, content []byte)) error

// FollowOptions says how a History is followed.
type FollowOptions struct {
	Tip     []Version    // Tip lists the files in which lines are sought at the end.
	Readers []BlobReader // As many steps are compared at once as there are Readers.
	// Counts tells whether new lines in a file with this content are tagged. It is called from several goroutines.
	Counts   func(path string, content []byte) bool
	Progress func(done, total int)
}

// stepsAhead is how many comparisons may wait for their turn, for each reader.
const stepsAhead = 8

// Follow takes the tagged lines through all the commits. It may be called once.
//
// A comparison does not depend on the steps before it, so those that are likely to be needed run ahead on
// every reader. Only their results are applied in order.
func (h *History) Follow(options FollowOptions) (*Outcome, error) {
	outcome := &Outcome{tags: []Tag{0}, hosts: map[lineID]lineID{}, tip: map[string]*versionState{}}
	for _, file := range options.Tip {
		outcome.tip[file.Path] = h.use(file.Path, file.Blob)
	}
	h.versions = nil
	f := follower{counts: options.Counts, idle: make(chan BlobReader, len(options.Readers)), outcome: outcome, paths: map[string]bool{}}
	for _, reader := range options.Readers {
		f.idle <- reader
	}
	defer f.running.Wait()

	next := 0
	for i, s := range h.steps {
		for ; next < len(h.steps) && f.waiting < stepsAhead*len(options.Readers); next++ {
			f.startAhead(h.steps[next])
		}
		err := f.take(s)
		if err != nil {
			return nil, err
		}
		h.steps[i] = nil
		options.Progress(i+1, len(h.steps))
	}
	return outcome, nil
}

type follower struct {
	counts  func(path string, content []byte) bool
	idle    chan BlobReader
	running sync.WaitGroup
	waiting int // waiting is how many steps have been started and not taken.
	// paths holds the files that have had tagged lines, or are about to.
	paths   map[string]bool
	outcome *Outcome
}

// An attempt is a comparison that has been started, of a step or of some of its files.
type attempt struct {
	part *step
	wait func() comparedStep
}

func (f *follower) start(part *step) *attempt {
	result := make(chan comparedStep, 1)
	f.running.Go(func() {
		reader := <-f.idle
		result <- compareStep(part, reader, f.counts)
		f.idle <- reader
	})
	return &attempt{part: part, wait: sync.OnceValue(func() comparedStep { return <-result })}
}

// startAhead starts to compare those of a step's files that are likely to matter.
func (f *follower) startAhead(s *step) {
	isFollowed := func(v *versionState) bool { return v != nil && f.paths[v.Path] }
	part := &step{tagger: s.tagger}
	for _, change := range s.changes {
		if s.tagger != nil || slices.ContainsFunc(change.before, isFollowed) {
			part.changes = append(part.changes, change)
		}
	}
	for _, change := range part.changes {
		if change.after != nil {
			f.paths[change.after.Path] = true
		}
	}
	if len(part.changes) > 0 && !s.onlyRenames() {
		s.ahead = f.start(part)
		f.waiting++
	}
}

// compare returns the comparison of as much of a step as bears on the tagged lines, and that part of the step.
func (f *follower) compare(s *step) (*step, comparedStep) {
	if s.onlyRenames() {
		return s, comparedStep{}
	}
	if s.ahead != nil {
		part := s.ahead.part
		compared := s.ahead.wait()
		if compared.err != nil || len(part.changes) == len(s.changes) {
			return part, compared
		}
		// A tagged line that has left its file may be in any of the others.
		if part.taggedFiles() == s.taggedFiles() && !compared.removesTaggedLine(part) {
			return part, compared
		}
	}
	return s, f.start(s).wait()
}

// take gives their lines to the versions that a step makes.
func (f *follower) take(s *step) error {
	if s.ahead != nil {
		s.ahead.wait() // Even one that is not needed is waited for, so that such work cannot pile up.
		f.waiting--
	}
	if s.tagger != nil || s.taggedFiles() > 0 {
		part, compared := f.compare(s)
		if compared.err != nil {
			return compared.err
		}
		f.outcome.apply(part, compared)
	}
	for _, change := range s.changes {
		if change.after.hasTaggedLines() {
			f.paths[change.after.Path] = true
		}
		change.after.release()
		for _, before := range change.before {
			before.release()
		}
	}
	return nil
}

// A comparedStep is a step's matching with each of its parents.
type comparedStep struct {
	byParent []matching
	counts   []bool // counts tells for each file whether its new lines are tagged.
	err      error
}

func (c comparedStep) removesTaggedLine(s *step) bool {
	for parent, matching := range c.byParent {
		for file, fates := range matching.fates {
			for n, fate := range fates {
				if fate == deleted && s.changes[file].before[parent].line(int32(n)) != 0 {
					return true
				}
			}
		}
	}
	return false
}

func compareStep(s *step, read BlobReader, counts func(path string, content []byte) bool) comparedStep {
	var wanted []*versionState
	for _, change := range s.changes {
		wanted = append(append(wanted, change.before...), change.after)
	}
	wanted = slices.DeleteFunc(wanted, func(v *versionState) bool { return v == nil })
	blobs := make([]string, len(wanted))
	for i, version := range wanted {
		blobs[i] = version.Blob
	}
	lines := map[*versionState][]authorship.Line{}
	contentCounts := map[*versionState]bool{}
	err := read(blobs, func(i int, content []byte) {
		lines[wanted[i]] = Split(content)
		contentCounts[wanted[i]] = s.tagger != nil && counts(wanted[i].Path, content)
	})
	if err != nil {
		return comparedStep{err: err}
	}

	var compared comparedStep
	files := make([]filePair, len(s.changes))
	for i, change := range s.changes {
		compared.counts = append(compared.counts, contentCounts[change.after])
		if change.after != nil {
			files[i] = filePair{path: change.after.Path, after: lines[change.after]}
		}
	}
	isNew := func(Place) bool { return false }
	if s.tagger != nil {
		isNew = s.tagger.IsNew
	}
	for parent := range s.changes[0].before {
		for i, change := range s.changes {
			files[i].before = lines[change.before[parent]]
			files[i].isAdded = change.before[parent] == nil
		}
		compared.byParent = append(compared.byParent, matchFiles(files, isNew))
	}
	return compared
}
