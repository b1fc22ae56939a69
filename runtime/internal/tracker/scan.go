package tracker

import (
	"errors"
	"maps"
	goruntime "runtime"
	"slices"
	"sync"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

// A Sweep is a call that may write anywhere: a shell or MCP tool, or a bare hook's whole turn.
type Sweep struct {
	Repos     []schemas.Repository // to scan; none for a command that only has git make commits
	Commits   bool
	Revisions []string
}

// A scan is what git says of one Tree at one moment.
type scan struct {
	*Tree
	status git.Status
	mark   int64
	err    error
	past   map[int64]*past // by the mark that it starts from
}

func (t *Tracker) scanAll(repos []schemas.Repository, willRead bool) (scans []*scan, err error) {
	var group sync.WaitGroup
	slots := make(chan struct{}, goruntime.NumCPU())
	for _, repo := range repos {
		s := &scan{Tree: t.Tree(repo), past: map[int64]*past{}}
		scans = append(scans, s)
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			s.mark = s.Git.Mark()
			s.stashNames = append([]string{}, s.Git.Stashes()...)
			s.status, s.err = s.Git.Status()
		})
		if willRead && len(repos) == 1 {
			_ = s.Git.StartReading() // a failure shows again when it is needed
		}
	}
	group.Wait()
	// One broken repository does not stop the others.
	scans = slices.DeleteFunc(scans, func(s *scan) bool {
		err = errors.Join(err, s.err)
		return s.err != nil
	})
	for _, s := range scans {
		for _, dirty := range s.status.Dirty {
			// A file that is deleted from the index and still there is listed again, as untracked.
			if name := at(s.status.Head, dirty.Path); name != "" && s.aliases[name] == "" {
				s.aliases[name] = dirty.InHead
			}
		}
	}
	return scans, err
}

// BeginSweep takes a checkpoint of whole repositories, and opens a call that covers them.
func (t *Tracker) BeginSweep(event payload.Event, sweep Sweep) error {
	scans, scanErr := t.scanAll(sweep.Repos, false)
	opened := t.newCall(event)
	opened.Turn, opened.Commits, opened.Revisions = event.Call == nil, sweep.Commits, sweep.Revisions
	for _, s := range scans {
		opened.Trees, opened.Roots = append(opened.Trees, []byte(s.key)), append(opened.Roots, []byte(s.Git.Root))
		// The command may move a name, or fetch what it will stand for, so both readings are kept.
		for _, name := range sweep.Revisions {
			if s.fetch(name) == nil && s.objects[name].id != "" {
				opened.Revisions = append(opened.Revisions, s.objects[name].id)
			}
		}
	}
	return errors.Join(scanErr, t.transact(func(r records) error {
		t.hearSweep(r, event)
		calls, _ := t.others(r, opened.key)
		err := observeScans(r, calls, scans)
		r.saveCalls(append(calls, opened))
		return err
	}))
}

// Look takes a checkpoint of whole repositories, for a call that claims nothing.
func (t *Tracker) Look(event payload.Event, repos []schemas.Repository) error {
	scans, scanErr := t.scanAll(repos, false)
	return errors.Join(scanErr, t.transact(func(r records) error {
		t.hear(r, event)
		calls := t.openCalls(r)
		err := observeScans(r, calls, scans)
		r.saveCalls(calls)
		return err
	}))
}

// hearSweep also notes a bare hook under no editor's name: it serves them all.
func (t *Tracker) hearSweep(r records, event payload.Event) {
	if t.hear(r, event); event.Call == nil {
		t.hear(r, payload.Event{})
	}
}

// EndSweep takes a checkpoint again, and gives the agent what has changed. The call may have ended in
// another folder, so of the sweep's repositories it only takes the worktrees that the call has made.
func (t *Tracker) EndSweep(event payload.Event, sweep Sweep) error {
	var ended *call
	err := t.transact(func(r records) error {
		if open, found := load[call](r.Get(callBucket, t.newCall(event).key)); found {
			ended = &open
		}
		return nil
	})
	if ended == nil {
		return err
	}
	var repos []schemas.Repository
	for _, root := range ended.Roots {
		if repo, found := schemas.RepositoryAt(string(root)); found {
			repos = append(repos, repo)
		}
	}
	for _, repo := range sweep.Repos {
		if !slices.Contains(repos, repo) && ended.covers(t.Tree(repo)) {
			repos = append(repos, repo)
		}
	}
	scans, scanErr := t.scanAll(repos, true)
	err = t.transact(func(r records) error {
		t.hearSweep(r, event)
		calls, ending := t.others(r, t.newCall(event).key)
		if ended = ending; ending == nil {
			return nil
		}
		if event.Call != nil && event.Call.Took > 0 {
			ending.waited = max(0, t.Now.Add(-event.Call.Took).UnixNano()-ending.Started)
		}
		if err := observeScans(r, append(calls, ending), scans); err != nil {
			return err
		}
		r.end(ending)
		r.saveCalls(calls)
		return nil
	})
	for _, s := range scans {
		if err == nil && ended != nil {
			err = s.recordMade(ended)
		}
	}
	return errors.Join(scanErr, err)
}

func observeScans(r records, calls []*call, scans []*scan) (err error) {
	for _, s := range scans {
		// Each says what it wants, so that one more pass serves them all.
		wants := s.wants
		s.wants = nil
		err = errors.Join(err, s.observe(s.checkpoint(r, calls)))
		s.wants = append(wants, s.wants...)
	}
	return err
}

func (s *scan) observe(c *checkpoint) error {
	if err := s.catchUp(c); err != nil {
		return err
	}
	watched := c.watched(c.records)
	dirty := map[string]string{} // with the blob that is staged, if any
	for _, d := range s.status.Dirty {
		if !s.Follows(d.Path) {
			continue
		}
		if dirty[d.Path] = d.InIndex; d.InIndex == d.InHead {
			dirty[d.Path] = ""
		}
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(dirty)), maps.Keys(watched))
	slices.Sort(paths)
	c.head = s.status.Head
	changes := c.changed(slices.Compact(paths), watched)
	for _, change := range changes {
		_, isDirty := dirty[change.path]
		change.checkedOut = !isDirty
	}
	if err := c.observe(changes); err != nil {
		return err
	}
	if len(changes) > 0 {
		watched = c.watched(c.records)
	}
	for path, now := range watched {
		if staged, isDirty := dirty[path]; now.clean == isDirty || now.staged != staged {
			now.clean, now.staged = !isDirty, staged
			watched[path] = now
			c.Put(seenBucket, c.key+path, now.encode())
		}
	}
	c.retire(watched)
	c.state.Scanned, c.state.Head, c.state.Mark, c.state.Stashes = true, s.status.Head, s.mark, s.stashNames
	c.finish()
	return nil
}
