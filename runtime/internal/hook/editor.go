package hook

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// Editor serves a Command.
func (r *Run) Editor(args []string, stdin io.Reader) error {
	command, _ := Lookup(r.command)
	editor, namesEditor := editorFlag(args)
	owner := schemas.EditorNamed(cmp.Or(editor, command.Alias))
	isToolEvent := command.Event == schemas.PreTool || command.Event == schemas.PostTool
	if !namesEditor && !isToolEvent {
		data, _ := payload.ReadOptional(stdin) // A bare hook works without one.
		return serveTurn(r, payload.Parse(data, owner, r.machine), command.Event)
	}
	data, err := payload.Read(stdin)
	if err != nil {
		if command.Event == schemas.PostTool {
			r.loseEnd(editor, true)
		}
		return err
	}
	event := payload.Parse(data, owner, r.machine)
	if command.Event != schemas.PostTool {
		r.endFailedCommands(event)
	}
	switch {
	case !isToolEvent && event.Editor != nil:
		r.recordEvent(r.placesNear(event.Dirs), event, command.Event)
	case command.Event == schemas.PostTool && event.Call == nil && payload.IsBlank(data):
		r.loseEnd(editor, false)
	case !isToolEvent || event.Call == nil:
	case event.Call.Kind == schemas.EditTool && event.Call.InputProblem != payload.NoPath:
		r.edit(event, command.Event)
	case command.Event == schemas.PreTool:
		newSweep(r, event).begin()
	default:
		newSweep(r, event).end()
	}
	return nil
}

func (r *Run) placesNear(dirs []string) []place {
	found := r.newSearch()
	found.near(dirs)
	return placesOf(found.groups)
}

// recordEvent serves an event that changes no file. Above many repositories, it leaves out those that have no open call.
func (r *Run) recordEvent(places []place, event payload.Event, moment schemas.Event) {
	isIdle := func(at place) bool {
		holdsAgent := slices.ContainsFunc(at.trees, func(tree schemas.Repository) bool { return holdsAny(tree.Root, event.Dirs) })
		return !holdsAgent && r.now.Sub(linedb.LastWritten(at.trees[0].CommonDir)) > tracker.CallLifetime
	}
	if len(places) > 1 {
		first := places[0]
		places = slices.DeleteFunc(places, isIdle)
		if len(places) == 0 {
			places = []place{first} // The doctor asks when each editor was last heard from.
		}
	}
	r.inEach(places, func(repo *workspace.Repository, trees []*workspace.Worktree) error {
		return tracker.New(repo).RecordEvent(event, moment, trees)
	})
}

// endFailedCommands stands in for the event that some editors do not send after a command which has failed.
func (r *Run) endFailedCommands(next payload.Event) {
	if next.Editor == nil || !next.Editor.Tools.Outcome.FailsSilently {
		return
	}
	r.inEach(r.placesNear(next.Dirs), withSettings(func(repo *workspace.Repository, trees []*workspace.Worktree) error {
		return tracker.New(repo).EndFailedSweeps(next, trees)
	}))
}

// loseEnd serves the end of a call whose payload does not say which call it was.
func (r *Run) loseEnd(editor string, mayHaveWritten bool) {
	r.inEach(r.placesNear([]string{r.machine.Dir}), func(repo *workspace.Repository, trees []*workspace.Worktree) error {
		return tracker.New(repo).LoseEnd(editor, trees, mayHaveWritten)
	})
}

func (r *Run) edit(event payload.Event, moment schemas.Event) {
	found := r.newSearch()
	byGitDir := map[string][]payload.Edit{}
	for _, edit := range event.Call.Edits {
		edit.Path = schemas.RealPath(edit.Path)
		if location, in := found.around(edit.Path); in != nil {
			byGitDir[location.GitDir] = append(byGitDir[location.GitDir], edit)
		} else if moment == schemas.PostTool {
			r.noteEarlyWork([]string{edit.Path}, r.now.Add(-time.Minute))
		}
	}
	r.inEach(placesOf(found.groups), withSettings(func(repo *workspace.Repository, trees []*workspace.Worktree) error {
		var edits []tracker.Edit
		for _, tree := range trees {
			for _, input := range byGitDir[tree.Git.GitDir] {
				edits = append(edits, tracker.Edit{Input: input, Tree: tree})
			}
		}
		switch {
		case moment == schemas.PreTool:
			return tracker.New(repo).BeginEdit(event, edits)
		case event.Call.Failed || event.Call.Interrupted:
			return tracker.New(repo).DropCall(event)
		}
		return tracker.New(repo).EndEdit(event, edits)
	}))
}

var errNoBase = errors.New("no installation of x7 was found: run `x7 apply` or `x7 install`, or set " + schemas.BaseVar)

// serveTurn serves a bare prompt-submit or stop. All that changes between them, in any of the base's repositories, is the agent's.
func serveTurn(r *Run, event payload.Event, moment schemas.Event) error {
	event.Call = nil
	for base := range schemas.Bases(r.machine) {
		found := r.newSearch()
		for _, project := range base.Projects {
			found.project(base, project, func(string) bool { return true })
		}
		places := placesOf(found.groups)
		r.logOf(base).Note("%s: %d repositories", r.command, len(places))
		r.inEach(places, withSettings(func(repo *workspace.Repository, trees []*workspace.Worktree) error {
			if moment == schemas.Prompt {
				return tracker.New(repo).BeginSweep(event, tracker.Sweep{Trees: trees})
			}
			return endSweep(event, trees, r.now.Add(-tracker.CallLifetime))
		}))
		return nil
	}
	return errNoBase
}
