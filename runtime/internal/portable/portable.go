// Package portable serves a portable hook: it shows an editor's event to a script as Claude Code
// would, and gives the script's answer back in that editor's own words.
//
// It starts the user's command. In a base's state folder, it writes faults to the log and counts held stops.
// It tells the count of a call that the script denies, and of what the script changes after a call.
package portable

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

// A Call is one call of a portable hook.
type Call struct {
	Machine schemas.Machine
	Hook    schemas.PortableHook
	Owner   *schemas.Editor // Owner's file holds the hook. Another editor may be running it.
	Stderr  io.Writer       // Stderr takes the script's own messages, and x7's about a fault.
}

// isTrial reports whether the doctor is trying the hook, which must then leave no record.
func (c Call) isTrial() bool { return c.Machine.Getenv(schemas.PortableTrialVar) != "" }

// Serve reads the payload, runs the script, and returns the JSON object to give to the editor.
func (c Call) Serve(ctx context.Context, stdin io.Reader) string {
	ctx, expire := context.WithTimeoutCause(ctx, c.Hook.Timeout, fmt.Errorf("it ran out of time after %v", c.Hook.Timeout))
	defer expire()
	event, err := c.readEvent(stdin)
	var answer verdict
	if err != nil {
		event = payload.Translated{
			Editor: c.Owner, Translation: c.Owner.Translation(), NativeEvent: c.Owner.Events.Portable[c.Hook.Event][0],
		}
		answer = c.failed(event, findFolders(c, event), err)
	} else if !slices.Contains(c.Hook.Except, event.Editor.Name) && len(event.Views) > 0 {
		answer = c.decide(ctx, event)
	}
	object := reply(c.Hook.Event, event, answer)
	if c.isTrial() {
		unheard := object == noObjection && (answer.blocks || answer.halts || answer.context != "")
		report, _ := json.Marshal(schemas.PortableTrial{Runs: answer.runs, Fault: answer.fault, Unheard: unheard}) // Its fields are plain values.
		fmt.Fprintf(c.Stderr, "%s=%s\n", schemas.PortableTrialVar, report)
	}
	return object
}

// decide returns the script's verdict on an event, within the cap on held stops.
func (c Call) decide(ctx context.Context, event payload.Translated) verdict {
	folders := findFolders(c, event)
	views, err := c.selected(event, folders)
	if err != nil {
		return c.failed(event, folders, err)
	}
	if len(views) == 0 {
		return verdict{}
	}
	answer := c.askAndCount(ctx, event, folders, views)
	if isStop := c.Hook.Event == schemas.Stop || c.Hook.Event == schemas.SubagentStop; isStop && !c.isTrial() {
		held := countHeldStops(c.Hook, event, folders.stateDir(c.Machine))
		answer.blocks = answer.blocks && held < maxHeldStops
	}
	return answer
}

func (c Call) readEvent(stdin io.Reader) (payload.Translated, error) {
	data, err := payload.Read(stdin)
	if err != nil {
		return payload.Translated{}, err
	}
	return payload.Translate(data, c.Owner, c.Hook.Event, c.Machine)
}

// selected returns the views that the hook's tools, matcher and files all select.
func (c Call) selected(event payload.Translated, folders folders) ([]payload.View, error) {
	matcher, err := schemas.ReadPortableMatcher(c.Hook.Matcher)
	if err != nil {
		return nil, fmt.Errorf("its matcher cannot be read: %w", err)
	}
	onTool := c.Hook.Event.IsAboutTool()
	var views []payload.View
	for _, view := range event.Views {
		switch {
		case (onTool || view.Subject != "") && !matcher.Selects(view.Subject):
		case onTool && len(c.Hook.Tools) > 0 && !slices.Contains(c.Hook.Tools, view.Kind):
		case onTool && len(c.Hook.Files) > 0 && (event.Failed || !matchesFile(c.Hook.Files, view.File, folders.project)):
		default:
			views = append(views, view)
		}
	}
	return views, nil
}

// matchesFile tries the patterns from the top of the project and of the file's repository. A link
// goes by its own name and by its target's.
func matchesFile(patterns []string, file, project string) bool {
	if file == "" {
		return false
	}
	ownName := filepath.Join(schemas.RealPath(filepath.Dir(file)), filepath.Base(file))
	for _, path := range []string{ownName, schemas.RealPath(file)} {
		tops := []string{project}
		if repo, found := schemas.FindRepository(filepath.Dir(path)); found {
			tops = append(tops, repo.Root)
		}
		for _, top := range tops {
			relative, err := filepath.Rel(top, path)
			if err == nil && exclude.Ignored(filepath.ToSlash(relative), patterns) {
				return true
			}
		}
	}
	return false
}

// askScript runs the script for each view, until one run denies the call.
func (c Call) askScript(ctx context.Context, event payload.Translated, folders folders, views []payload.View) verdict {
	var all verdict
	input := event.Input
	for _, view := range views {
		one, err := runScript(ctx, c, event, folders, view)
		if err == nil && one.updatedInput.IsObject() && !one.blocks && c.Hook.Event == schemas.PreTool {
			input, err = rewrite(event, view, input, one)
		}
		if err != nil {
			one.add(c.failed(event, folders, err))
		}
		all.add(one)
		all.runs++
		if ctx.Err() != nil || (all.blocks && c.Hook.Event == schemas.PreTool) {
			break
		}
	}
	if input != event.Input {
		all.newInput = input
	}
	return all
}

// rewrite returns the tool's input with a script's change. With an error, it returns the input unchanged.
func rewrite(event payload.Translated, view payload.View, input string, answer verdict) (string, error) {
	changed, err := view.Rewrite(input, answer.updatedInput)
	if err != nil {
		return input, err
	}
	if changed != input && event.Translation.Answers[schemas.PreTool].Rewrite == "" {
		return input, fmt.Errorf("%s cannot run a tool with another input", event.Editor.Title)
	}
	return changed, nil
}

// failed records a fault for the doctor, and returns the verdict that onError asks for.
func (c Call) failed(event payload.Translated, folders folders, cause error) verdict {
	fault := fmt.Errorf(schemas.PortableFault, c.Hook.Name, c.Hook.Event, event.Editor.Title, cause)
	answer := verdict{fault: cause.Error()}
	if c.Hook.DenyOnError && c.Hook.Event.CanDeny() {
		answer.blocks, answer.reason = true, fmt.Sprintf("Denied, because %s.", fault)
	}
	if c.isTrial() {
		return answer
	}
	fmt.Fprintln(c.Stderr, "x7:", logbook.Plain(fault.Error()))
	if dir := folders.stateDir(c.Machine); dir != "" {
		logbook.Book{Dir: dir}.Fault(fault)
	}
	return answer
}
