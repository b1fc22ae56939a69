package hook

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/shell"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// A sweep serves the events of a call whose input does not show which files it writes.
type sweep struct {
	run    *Run
	event  payload.Event
	effect shell.Effect
}

func newSweep(r *Run, event payload.Event) sweep {
	effect := shell.Effect{Writes: true, Paths: event.Call.Paths}
	if event.Call.Kind == schemas.ShellTool {
		effect = shell.Read(event.Call.Command, event.Dirs[0], r.machine.Home)
	}
	return sweep{r, event, effect}
}

func (s sweep) opensCall() bool { return s.effect.Writes || s.effect.Commits }

// paths returns the call's folders, and the paths that it names.
func (s sweep) paths() []string { return slices.Concat(s.event.Dirs, s.effect.Paths) }

// places returns the working trees around the call's folders, beneath them, and named by it.
// A worktree inside another one of its repository is someone else's, unless isOurs holds for it.
func (s sweep) places(isOurs func(schemas.Repository) bool) []place {
	found := s.run.newSearch()
	found.near(s.event.Dirs)
	if s.opensCall() || s.effect.Restores {
		found.named(s.effect.Paths)
	}
	places := placesOf(found.groups)
	for i, at := range places {
		places[i].trees = slices.DeleteFunc(slices.Clone(at.trees), func(tree schemas.Repository) bool {
			isNested := slices.ContainsFunc(at.trees, func(outer schemas.Repository) bool { return outer != tree && holds(outer.Root, tree.Root) })
			return isNested && !holdsAny(tree.Root, s.event.Dirs) && !holdsAny(tree.Root, s.effect.Paths) && !isOurs(tree)
		})
	}
	return places
}

// holds reports whether a path is a folder or lies beneath it.
func holds(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func holdsAny(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return holds(folder, schemas.RealPath(path)) })
}

func noTree(schemas.Repository) bool { return false }

func (s sweep) begin() {
	places := s.places(noTree)
	bases := basesOf(places)
	if len(bases) == 0 && s.effect.Writes {
		bases = s.run.basesAwaiting(s.paths())
	}
	writeStart(bases, places, tracker.KeyOf(s.event), s.effect)
	if !s.opensCall() && !s.effect.Restores {
		s.run.recordEvent(places, s.event, schemas.PreTool)
		return
	}
	s.run.inEach(places, withSettings(func(repo *workspace.Repository, trees []*workspace.Worktree) error {
		switch {
		case !s.opensCall():
			return tracker.New(repo).Look(s.event, trees)
		case !s.effect.Writes:
			return tracker.New(repo).BeginSweep(s.event, tracker.Sweep{Commits: true})
		}
		return tracker.New(repo).BeginSweep(s.event, tracker.Sweep{Trees: trees, Commits: s.effect.Commits, Revisions: s.effect.Revisions})
	}))
}

func (s sweep) end() {
	places := s.places(noTree)
	begun, found := takeStart(basesOf(places), tracker.KeyOf(s.event))
	if !found && s.opensCall() {
		// The command may have left the folder that it began in.
		begun, found = takeStart(slices.Collect(schemas.Bases(s.run.machine)), tracker.KeyOf(s.event))
	}
	if found {
		places = s.placesSince(begun)
	} else {
		begun = start{at: s.earliestStart(), writes: s.effect.Writes, opensCall: s.opensCall()}
	}
	call := s.event.Call
	wroteNothing := call.Refused || (call.Failed && call.Kind == schemas.EditTool)
	switch {
	case !begun.opensCall:
	case !begun.writes || wroteNothing || call.Interrupted:
		s.run.inEach(places, func(repo *workspace.Repository, _ []*workspace.Worktree) error {
			return tracker.New(repo).DropCall(s.event)
		})
	default:
		s.run.inEach(places, withSettings(func(_ *workspace.Repository, trees []*workspace.Worktree) error {
			if err := beginIfNewborn(s.event, trees, begun); err != nil {
				return err
			}
			return endSweep(s.event, trees, begun.at)
		}))
		s.run.noteEarlyWork(s.paths(), begun.at)
	}
}

// earliestStart is for a call whose start was not recorded.
func (s sweep) earliestStart() time.Time {
	if took := s.event.Call.Took; took > 0 {
		return s.run.now.Add(-took - time.Minute)
	}
	return s.run.now.Add(-tracker.CallLifetime)
}

// placesSince returns the working trees that a call began in, those that it has made, and the one that it has ended in.
func (s sweep) placesSince(begun start) []place {
	found := s.run.newSearch()
	found.named(begun.roots)
	if !begun.writes {
		return placesOf(found.groups)
	}
	found.named(s.event.Dirs)
	isNew := func(tree schemas.Repository) bool { return content.Created(tree.GitDir).After(begun.at) }
	for _, at := range s.places(isNew) {
		for _, tree := range at.trees {
			if isNew(tree) {
				found.around(tree.Root)
			}
		}
	}
	return placesOf(found.groups)
}

func basesOf(places []place) (bases []schemas.Base) {
	for _, at := range places {
		if !slices.ContainsFunc(bases, func(base schemas.Base) bool { return base.StateDir == at.base.StateDir }) {
			bases = append(bases, at.base)
		}
	}
	return bases
}

// endSweep ends a sweep in one repository, and counts the commits that ran no git hook during it.
func endSweep(event payload.Event, trees []*workspace.Worktree, earliestStart time.Time) error {
	unhooked, err := tracker.New(trees[0].Repo).EndSweep(event, trees, earliestStart)
	if err != nil {
		return err
	}
	return recordUnhooked(event, trees, unhooked)
}

func recordUnhooked(event payload.Event, trees []*workspace.Worktree, commits []linedb.CommitInTree) error {
	editor := ""
	if event.Editor != nil {
		editor = event.Editor.Name
	}
	for _, commit := range commits {
		i := slices.IndexFunc(trees, func(tree *workspace.Worktree) bool { return tree.ID.Key == commit.Tree })
		if i < 0 {
			continue
		}
		if err := count.RecordUnhooked(trees[i], commit.ID, editor); err != nil {
			return err
		}
	}
	return nil
}
