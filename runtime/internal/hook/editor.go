package hook

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/shell"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/schemas"
)

// A Command is one that an editor's hook runs.
type Command struct {
	Event schemas.Event
	// Alias is the editor in the name of one of x7-code-line's aliases. They are bare all the same.
	Alias string
}

// Lookup finds a Command by its name.
func Lookup(name string) (Command, bool) {
	editor, _, _ := strings.Cut(name, "-")
	switch name {
	case "prompt-submit":
		return Command{Event: schemas.Prompt}, true
	case "stop", "pre-tool", "post-tool":
		return Command{Event: schemas.Event(name)}, true
	case "cursor-before-submit-prompt", "codex-user-prompt-submit":
		return Command{schemas.Prompt, editor}, true
	case "cursor-stop", "codex-stop":
		return Command{schemas.Stop, editor}, true
	}
	return Command{}, false
}

// editorFlag returns the value of --editor, and whether it is there at all.
func editorFlag(args []string) (string, bool) {
	for i, arg := range args {
		if name, found := strings.CutPrefix(arg, "--editor="); found {
			return name, true
		}
		if arg == "--editor" && i+1 < len(args) {
			return args[i+1], true
		}
	}
	return "", false
}

// Editor serves a Command.
func (r *Run) Editor(name string, args []string, stdin io.Reader) error {
	command, _ := Lookup(name)
	editor, named := editorFlag(args)
	onTool := command.Event == schemas.PreTool || command.Event == schemas.PostTool
	bare := !named && !onTool
	data, err := readPayload(stdin, bare)
	if err != nil && !bare {
		r.note(func() { r.losing = command.Event == schemas.PostTool && errors.Is(err, payload.ErrTooLarge) })
		return err
	}
	event := payload.Parse(data, schemas.EditorNamed(cmp.Or(editor, command.Alias)), r.machine)
	switch {
	case bare:
		event.Call = nil
		return r.turn(name, command.Event == schemas.Prompt, event)
	case !onTool && event.Editor != nil:
		r.hear(name, event, command.Event)
	case onTool && event.Call != nil && event.Call.Kind == schemas.EditTool:
		r.edit(name, command.Event == schemas.PreTool, event)
	case onTool && event.Call != nil:
		r.sweep(name, command.Event == schemas.PreTool, event)
	}
	return nil
}

// readPayload gives up on a stream that stays open and silent, and sooner where no payload is needed.
func readPayload(stdin io.Reader, optional bool) ([]byte, error) {
	if stdin == nil {
		return nil, nil
	}
	patience := 3 * time.Second
	if optional {
		patience = time.Second / 2
	}
	type result struct {
		data []byte
		err  error
	}
	done := make(chan result, 1)
	go func() {
		data, err := payload.Read(stdin)
		done <- result{data, err}
	}()
	select {
	case read := <-done:
		return read.data, read.err
	case <-time.After(patience):
		return nil, errors.New("no whole payload arrived within " + patience.String())
	}
}

func (r *Run) hear(name string, event payload.Event, moment schemas.Event) {
	found := r.newSearch()
	found.near(event.Dirs)
	for _, group := range found.groups {
		r.within(group, name, func(t *tracker.Tracker) error { return t.Hear(event, moment) })
	}
}

func (r *Run) edit(name string, begins bool, event payload.Event) {
	found, edits := r.newSearch(), map[*group][]tracker.Edit{}
	for _, edit := range event.Call.Edits {
		edit.Path = schemas.RealPath(edit.Path)
		if repo, in := found.around(edit.Path); in != nil {
			edits[in] = append(edits[in], tracker.Edit{Edit: edit, Repo: repo})
		}
	}
	r.note(func() { r.losing = !begins })
	for _, group := range found.groups {
		r.within(group, name, func(t *tracker.Tracker) error {
			if begins {
				return t.BeginEdit(event, edits[group])
			}
			return t.EndEdit(event, edits[group])
		})
	}
}

func (r *Run) sweep(name string, begins bool, event payload.Event) {
	effect := shell.Effect{Writes: true, Paths: event.Call.Paths}
	if event.Call.Kind == schemas.ShellTool {
		effect = shell.Read(event.Call.Command, event.Dirs[0], r.machine.Home)
	}
	opens := effect.Writes || effect.Commits
	if !opens && !effect.Restores && !begins {
		return
	}
	found := r.newSearch()
	if found.near(event.Dirs); opens || effect.Restores {
		found.named(effect.Paths)
	}
	if opens && !begins && len(found.groups) == 0 {
		// The command may have left the folder that it began in.
		for base := range schemas.Bases(r.machine) {
			found.groups = append(found.groups, &group{base: base})
		}
	}
	r.note(func() { r.losing = effect.Writes })
	for _, group := range found.groups {
		sweep := tracker.Sweep{Commits: effect.Commits}
		if effect.Writes {
			sweep.Repos, sweep.Revisions = group.repos, effect.Revisions
		}
		r.within(group, name, func(t *tracker.Tracker) error {
			switch {
			case !opens && effect.Restores:
				return t.Look(event, group.repos)
			case !opens:
				return t.Hear(event, schemas.PreTool)
			case begins:
				return t.BeginSweep(event, sweep)
			}
			return t.EndSweep(event, sweep)
		})
	}
}

var errNoBase = errors.New("no base was found: run `x7 apply` or `x7 install`, or set " + schemas.BaseVar)

// turn serves a bare prompt-submit or stop, between which everything in the base is the agent's.
func (r *Run) turn(name string, begins bool, event payload.Event) error {
	for base := range schemas.Bases(r.machine) {
		found := r.newSearch()
		for _, project := range base.Projects {
			found.project(base, project, func(string) bool { return true })
		}
		in := append(found.groups, &group{base: base})[0]
		sweep := tracker.Sweep{Repos: in.repos}
		r.note(func() { r.losing = true })
		r.within(in, name, func(t *tracker.Tracker) error {
			t.Log.Note("%s: %d working trees", name, len(sweep.Repos))
			if begins {
				return t.BeginSweep(event, sweep)
			}
			return t.EndSweep(event, sweep)
		})
		return nil
	}
	return errNoBase
}
