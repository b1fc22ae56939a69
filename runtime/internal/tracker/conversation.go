package tracker

import (
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

func authorOf(event payload.Event) Author {
	author := Author{Model: clip(event.Model), Conversation: clip(event.Conversation)}
	if event.Editor != nil {
		author.Editor = event.Editor.Name
	}
	return author
}

// clip bounds a name that is stored.
func clip(name string) string { return name[:min(len(name), 200)] }

// hear notes that a conversation's hooks fire. To spare most hooks a write, a recent note stands.
func (t *Tracker) hear(r records, event payload.Event) {
	author := authorOf(event)
	for _, conversation := range []string{"", author.Conversation, clip(event.Subagent)} {
		if t.Now.Sub(r.lastHeard(author.Editor, conversation)).Abs() > time.Minute {
			r.Put(conversationBucket, author.Editor+"\x00"+conversation, numbers(t.Now.Unix()))
		}
	}
}

// lastHeard takes "" for any of an editor's conversations.
func (r records) lastHeard(editor, conversation string) time.Time {
	return time.Unix(first(r.Get(conversationBucket, editor+"\x00"+conversation)), 0)
}

// Hear records an event that changes no file.
func (t *Tracker) Hear(event payload.Event, moment schemas.Event) error {
	return t.transact(func(r records) error {
		t.hear(r, event)
		if moment != schemas.Prompt && moment != schemas.Stop {
			return nil
		}
		author, calls := authorOf(event), t.openCalls(r)
		for _, c := range calls {
			// A command that commits may run on after a stop.
			if !c.Overtaken && c.isBy(author, event.Subagent) && (moment == schemas.Prompt || !c.Commits) {
				c.Overtaken, c.changed = true, true
			}
		}
		r.saveCalls(calls)
		return t.upkeep(r)
	})
}

func (c *call) isBy(author Author, subagent string) bool {
	return c.Author.Editor == author.Editor && c.Author.Conversation == author.Conversation && c.Subagent == subagent
}

// committer returns the call that a commit is made under, if any. The editor's variables show that an
// agent is committing; stranger is that editor if its hooks have not fired in this conversation.
func (t *Tree) committer(r records, calls []*call) (under *call, stranger *schemas.Editor) {
	heard := false
	var candidates []*call
	for _, editor := range schemas.Editors() {
		marked := editor.Payload.ShellVar != "" && t.machine.Getenv(editor.Payload.ShellVar) != ""
		conversation := clip(t.machine.Getenv(editor.Payload.ConversationVar))
		known := r.Get(conversationBucket, editor.Name+"\x00"+conversation) != nil
		for _, c := range calls {
			ours := c.claimsAnything() && c.Author.Editor == editor.Name
			switch {
			case marked && c.Turn,
				marked && ours && (conversation == "" || conversation == c.Author.Conversation || conversation == c.Subagent),
				// Where no variable tells the conversation, the call's own command has to.
				ours && c.Commits && !c.Overtaken && c.covers(t) && (editor.Payload.ShellVar == "" || marked && !known):
				candidates = append(candidates, c)
			}
		}
		if marked {
			const day = 24 * time.Hour
			bare := t.Now.Sub(r.lastHeard("", "")) < day
			heard = heard || bare || known && (conversation != "" || t.Now.Sub(r.lastHeard(editor.Name, "")) < day)
			stranger = editor
		}
	}
	if heard || len(candidates) > 0 {
		stranger = nil
	}
	// A refused or interrupted call stays open, so only each agent's latest can be meant.
	for i, c := range candidates {
		superseded := slices.ContainsFunc(candidates[:i], func(later *call) bool { return later.isBy(c.Author, c.Subagent) })
		if !c.Overtaken && !superseded && (under == nil || c.Commits && !under.Commits) {
			under = c
		}
	}
	return under, stranger
}

// Health returns what the doctor asks about.
func (t *Tracker) Health() (schemas.Health, error) {
	health := schemas.Health{LastCall: map[string]time.Time{}, Faults: t.Log.Faults()}
	err := t.transact(func(r records) error {
		for key, data := range r.Scan(conversationBucket, "") {
			if editor, isAny := strings.CutSuffix(key, "\x00"); isAny && editor != "" {
				health.LastCall[editor] = time.Unix(first(data), 0)
			}
		}
		for _, data := range r.Scan(unhookedBucket, "") {
			if commit, found := load[schemas.UnhookedCommit](data); found {
				health.Unhooked = append(health.Unhooked, commit)
			}
		}
		return nil
	})
	return health, err
}
