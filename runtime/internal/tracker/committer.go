package tracker

import (
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/schemas"
)

// An agentShell is what the environment of a commit says about one editor.
type agentShell struct {
	editor *schemas.Editor
	// isInside is set if the commit is made in a shell that the editor has started.
	isInside bool
	// conversation is "" if no variable tells it. wasHeard is set if that conversation's hooks have fired.
	conversation string
	wasHeard     bool
}

func readAgentShell(c *checkpoint, editor *schemas.Editor) agentShell {
	machine := c.tree.Repo.Machine
	shell := agentShell{editor: editor, conversation: clip(machine.Getenv(editor.Payload.ConversationVar))}
	shell.isInside = machine.Getenv(editor.Payload.ShellVar) != "" || machine.Getenv(editor.Payload.OtherShellVar) != ""
	shell.wasHeard = !c.tx.Conversations.LastHeard(editor.Name, shell.conversation).IsZero()
	return shell
}

// mayBelongTo reports whether the shell may be that of a call.
func (s agentShell) mayBelongTo(call *linedb.Call, tree linedb.Tree) bool {
	switch {
	case call.DeniedAt != 0:
		return false
	case s.isInside && call.IsTurn:
		return true
	case !call.IsSweep() || call.Author.Editor != s.editor.Name:
		return false
	case s.isInside && slices.Contains([]string{"", call.Author.Conversation, call.Subagent}, s.conversation):
		return true
	}
	// Where no variable tells the conversation, the call's own command has to.
	variablesAreSilent := s.editor.Payload.ShellVar == "" || (s.isInside && !s.wasHeard)
	return variablesAreSilent && call.Commits && !call.Superseded && covers(call, tree)
}

// hasHooks reports whether the hooks of the shell's conversation fire.
func (s agentShell) hasHooks(c *checkpoint) bool {
	now := c.tree.Repo.Now
	heardLately := now.Sub(c.tx.Conversations.LastHeard(s.editor.Name, "")) < 24*time.Hour
	return heardBareHooks(c.tx, now) || (s.wasHeard && (s.conversation != "" || heardLately))
}

// findCommitter returns the call that a commit is made under, if any. If the commit comes from an agent
// whose hooks have not fired, it returns that agent's editor.
func findCommitter(c *checkpoint) (under *linedb.Call, editorWithoutHooks *schemas.Editor) {
	var candidates []*linedb.Call
	hooksFire := false
	for _, editor := range schemas.Editors() {
		shell := readAgentShell(c, editor)
		for _, call := range c.calls {
			if shell.mayBelongTo(call, c.tree.ID) {
				candidates = append(candidates, call)
			}
		}
		if shell.isInside {
			hooksFire = hooksFire || shell.hasHooks(c)
			editorWithoutHooks = editor
		}
	}
	if hooksFire || len(candidates) > 0 {
		editorWithoutHooks = nil
	}
	// A refused or interrupted call stays open, so only each agent's latest one can be meant.
	for i, call := range candidates {
		isLatest := !slices.ContainsFunc(candidates[:i], func(later *linedb.Call) bool { return isSameAgent(later, call) })
		isLikelier := under == nil || (call.Commits && !under.Commits)
		if isLatest && isLikelier && !call.Superseded {
			under = call
		}
	}
	return under, editorWithoutHooks
}
