package tracker

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/transcript"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

func authorOf(event payload.Event) linedb.Author {
	author := linedb.Author{Model: clip(event.Model), Conversation: clip(event.Conversation)}
	if event.Editor != nil {
		author.Editor = event.Editor.Name
	}
	return author
}

// modelOf reads the conversation's own file if the payload names no model.
func modelOf(event payload.Event) string {
	if event.Model != "" || event.Transcript == "" {
		return clip(event.Model)
	}
	return clip(transcript.Model(event.Editor, event.Transcript, event.Subagent))
}

// clip bounds a name that is stored.
func clip(name string) string { return name[:min(len(name), 200)] }

// recordHeard notes that the hooks of a call's conversation fire. An event with no call is a bare hook's,
// which serves every editor.
func recordHeard(tx *linedb.Tx, event payload.Event, now time.Time) {
	if event.Call != nil && event.Call.Relayed {
		return
	}
	recordConversation(tx, event, now)
	if event.Call == nil {
		recordConversation(tx, payload.Event{}, now)
	}
}

// recordConversation leaves a recent note as it is, which spares most hooks a write.
func recordConversation(tx *linedb.Tx, event payload.Event, now time.Time) {
	author := authorOf(event)
	for _, conversation := range []string{"", author.Conversation, clip(event.Subagent)} {
		if now.Sub(tx.Conversations.LastHeard(author.Editor, conversation)).Abs() > time.Minute {
			tx.Conversations.SetLastHeard(author.Editor, conversation, now)
		}
	}
}

// RecordEvent notes that an event which changes no file was heard. At a prompt or a stop, it also settles any doubt about the trees.
func (t *Tracker) RecordEvent(event payload.Event, moment schemas.Event, trees []*workspace.Worktree) error {
	agent := newCall(event, t.repo.Now)
	return t.Transact(func(s *Session) error {
		recordConversation(s.Tx, event, t.repo.Now)
		if moment != schemas.Prompt && moment != schemas.Stop {
			return nil
		}
		for _, call := range s.calls.list {
			// A command that commits may run on after a stop.
			if isSameAgent(call, agent) && (moment == schemas.Prompt || !call.Commits) {
				call.Superseded = true
			}
		}
		for _, tree := range trees {
			s.state(tree).NoteEnded(turnKeyOf(event))
			if err := s.settleDoubt(tree); err != nil {
				return err
			}
		}
		s.expireIfDue()
		return nil
	})
}

// heardBareHooks reports whether hooks that name no editor fired within a day before a moment.
func heardBareHooks(tx *linedb.Tx, moment time.Time) bool {
	return moment.Sub(tx.Conversations.LastHeard("", "")) < 24*time.Hour
}

func hooksNotLoaded(editor *schemas.Editor) string {
	return fmt.Sprintf("a conversation in %s worked here, and its hooks have not fired", editor.Title)
}

// suspectUnhookedConversations looks in the editors' own files for conversations that x7 has not heard from.
func suspectUnhookedConversations(c *checkpoint) error {
	repo := c.tree.Repo
	since := time.Unix(0, c.state.ConversationsChecked)
	if c.state.ConversationsChecked == 0 {
		var loaded bool
		since, loaded = firstCutoff(c)
		if !loaded {
			return content.ErrNotLoaded
		}
	}
	wasHeard := func(editor, id string) bool { return !c.tx.Conversations.LastHeard(editor, clip(id)).IsZero() }
	if c.answers.conversations == nil {
		c.answers.conversations = append([]transcript.Conversation{}, transcript.Find(repo.Machine, c.tree.Git.Root, since, wasHeard)...)
	}
	for _, conversation := range c.answers.conversations {
		// Its folder may be in another repository or worktree beneath this one.
		place, _ := schemas.FindRepository(conversation.Dir)
		if place.GitDir != c.tree.Git.GitDir || !conversation.LastActive.After(since) || heardBareHooks(c.tx, conversation.LastActive) {
			continue
		}
		from := c.state.ConversationsChecked
		if !conversation.Started.IsZero() {
			from = max(from, conversation.Started.UnixNano())
		}
		c.state.Suspect(linedb.Suspicion{From: from, Until: repo.Now.UnixNano(), Reason: hooksNotLoaded(conversation.Editor)})
	}
	c.state.ConversationsChecked = repo.Now.UnixNano()
	return nil
}

// firstCutoff returns how far back the first search goes: to x7's installation, or to HEAD's last move if that was earlier.
func firstCutoff(c *checkpoint) (cutoff time.Time, loaded bool) {
	moves, loaded := c.answers.moves(0)
	if len(moves) > 0 {
		cutoff = moves[len(moves)-1].At
	}
	installed, err := os.Stat(filepath.Join(c.tree.Repo.Base.StateDir, schemas.InstallFile))
	if err == nil && installed.ModTime().Before(cutoff) {
		cutoff = installed.ModTime()
	}
	return cutoff, loaded
}
