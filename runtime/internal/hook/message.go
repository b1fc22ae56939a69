package hook

import (
	"errors"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/commitmsg"
	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// GitHook serves a git hook, and returns what belongs on standard output. Where other message hooks are
// about to run and x7 will be called again after them, it only hides the trailer from them.
func (r *Run) GitHook(name string, args []string) (reply string, err error) {
	if name == "applypatch-msg" && len(args) > 0 {
		return "", r.beforePatch(args[0])
	}
	if !strings.HasSuffix(name, "commit-msg") || len(args) == 0 {
		return "", serveCommit(r, name, args)
	}
	reply, calledAgain := r.isCalledAgain()
	if !calledAgain && !commitmsg.HasCopy(r.path(args[0])) {
		return "", serveCommit(r, name, args)
	}
	message := r.messageHook(name, args[0])
	if len(args) > 1 {
		message.Source = args[1]
	}
	if calledAgain {
		return reply, message.HideTrailer()
	}
	r.messageBeforeHooks, err = message.RestoreTrailer()
	return "", errors.Join(err, serveCommit(r, name, args))
}

func (r *Run) messageHook(name, file string) commitmsg.Hook {
	repo, _ := schemas.FindRepository(r.machine.Dir)
	return commitmsg.Hook{Machine: r.machine, Repo: repo, Parent: process.FindGit(), Name: name, Path: r.path(file)}
}

// beforePatch serves applypatch-msg.
func (r *Run) beforePatch(file string) error {
	removed, err := r.messageHook("applypatch-msg", file).RemoveTrailerBeforeConflict()
	if removed && err == nil {
		r.report.uncounted("its patch may conflict, and git runs no hook once a conflict is resolved")
	}
	return err
}

// isCalledAgain reports whether x7 will get a later turn in this hook, and the reply that asks for it.
func (r *Run) isCalledAgain() (reply string, calledAgain bool) {
	if later := r.machine.Getenv(commitmsg.LaterScriptVar); later != "" {
		return "", commitmsg.ReadScript(r.path(later)).StartsWithX7
	}
	if caller, isKnown := r.callingScript(); isKnown {
		script := commitmsg.ReadScript(caller)
		return commitmsg.RerunReply, script.StartsWithX7 && script.HasMore
	}
	return "", false
}

// callingScript returns the hook script whose block has called x7. A name with no folder in it does not
// tell, since the shell would search PATH for it.
func (r *Run) callingScript() (path string, isKnown bool) {
	caller := r.machine.Getenv(commitmsg.ScriptVar)
	return r.path(caller), strings.ContainsAny(caller, `/\`)
}

// messageState is what prepare-commit-msg learns about a message, and commit-msg needs.
type messageState struct {
	Cleanup  trailer.Cleanup `json:"cleanup"`
	Template string          `json:"template,omitempty"` // This is a digest of the template's text.
	Left     string          `json:"left,omitempty"`     // This is a digest of the message as x7 left it.
	HasCount bool            `json:"has_count"`          // It is set if x7 left its count in the message.

	Disclosure disclosure `json:"disclosure,omitzero"`
}

// readMessageState describes a message that x7 has not yet touched in this commit.
func (c *commit) readMessageState(hook, source, text string) messageState {
	message := commitmsg.Hook{Machine: c.run.machine, Repo: c.tree.Git.Repository, Parent: c.parent, Name: hook, Source: source}
	state := messageState{Cleanup: message.Cleanup(text)}
	if source == "template" {
		if c.run.messageBeforeHooks != "" {
			text = c.run.messageBeforeHooks
		}
		state.Template = digest(trailer.ParseDraft(text, state.Cleanup).Text())
	}
	return state
}

// applyVerdict writes, keeps or removes the trailer in the file at path, which holds text.
// A message that git would abort on is left for git to abort on.
func (s *messageState) applyVerdict(path, text string, verdict count.Verdict) error {
	if verdict.Action == count.Keep || digest(text) == s.Left {
		return nil
	}
	var err error
	message := trailer.ParseDraft(text, s.Cleanup)
	message.RemoveLines(s.Disclosure.Added)
	if _, endsWithCount := message.Count(); s.HasCount && !endsWithCount {
		message.RemoveBuried(verdict.Count)
	}
	switch {
	case digest(message.Text()) == s.Template:
	case message.IsEmpty():
		message.Clear()
	default:
		everywhere := verdict.Rewrites || s.Cleanup.Edited
		if !s.HasCount {
			s.Disclosure.takeInherited(message, everywhere)
		}
		message.Remove(everywhere)
		s.Disclosure.addTo(message, verdict)
		if verdict.Action != count.Write {
			break
		}
		s.HasCount = message.Add(verdict.Count)
		if !s.HasCount {
			err = errors.New("the message has an " + trailer.Key + " trailer with other text in it: take that line out")
		}
	}
	s.Left = digest(message.String())
	return errors.Join(err, commitmsg.Replace(path, text, message.String()))
}
