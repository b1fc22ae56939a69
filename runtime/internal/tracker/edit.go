package tracker

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

// An Edit is what a file tool does to one file of a counted repository. Its Path is free of symlinks.
type Edit struct {
	payload.Edit
	Repo schemas.Repository
}

// An aim is an Edit, with its file as it is now.
type aim struct {
	payload.Edit
	tree *Tree
	path string
	text []byte
}

func (t *Tracker) aims(edits []Edit) (aims []aim) {
	for _, edit := range edits {
		tree := t.Tree(edit.Repo)
		if path, counts := tree.inTree(edit.Path); counts {
			text, _ := tree.readText(path, tree.stamp(path)) // the checkpoint logs a file that cannot be read
			aims = append(aims, aim{edit.Edit, tree, path, text})
		}
	}
	return aims
}

// target returns the aim with the lines that turn one text into another.
func (a aim) target(before, after []byte) target {
	target := target{File: []byte(a.tree.key + a.path)}
	// A payload is UTF-8, so it cannot show the lines of a file in another encoding.
	if !a.Opaque && utf8.Valid(a.text) && len(after) <= git.MaxObject {
		target.Expected = authorship.AppendLines(nil, authorship.Added(authorship.Split(before), authorship.Split(decode(after))))
	}
	return target
}

func (t *Tracker) newCall(event payload.Event) *call {
	c := &call{Author: authorOf(event), Subagent: clip(event.Subagent), Started: t.Now.UnixNano(), changed: true}
	c.key = digest(c.Author.Conversation) // a bare turn may begin and end under different aliases
	if event.Call != nil {
		c.key = digest(c.Author.Editor, c.Author.Conversation, string(event.Call.Kind), event.Call.ID)
	}
	return c
}

// others returns the open calls apart from the one with a key, and that one if it is open.
func (t *Tracker) others(r records, key string) (others []*call, found *call) {
	others = t.openCalls(r)
	if i := slices.IndexFunc(others, func(c *call) bool { return c.key == key }); i >= 0 {
		found = others[i]
		others = slices.Delete(others, i, i+1)
	}
	return others, found
}

// BeginEdit records the files that a file tool is about to write, and opens its call.
func (t *Tracker) BeginEdit(event payload.Event, edits []Edit) error {
	aims, opened := t.aims(edits), t.newCall(event)
	for _, a := range aims {
		if after, exact := a.After(a.text, git.MaxObject); exact {
			opened.Targets = append(opened.Targets, a.target(a.text, after))
		} else {
			opened.Targets = append(opened.Targets, a.target(nil, []byte(a.Text)))
		}
	}
	return t.transact(func(r records) error {
		t.hear(r, event)
		if len(aims) == 0 {
			return nil
		}
		// The same call begins again after a refusal, and what was typed in between is not its own.
		calls, _ := t.others(r, opened.key)
		err := t.observeAims(r, calls, aims, func(*checkpoint, aim, *change) error { return nil })
		r.saveCalls(append(calls, opened))
		return err
	})
}

// EndEdit records what a file tool has written, and gives it to the agent.
func (t *Tracker) EndEdit(event payload.Event, edits []Edit) error {
	aims := t.aims(edits)
	// The result is a second reading of the input, which holds even if the file changed during a permission prompt.
	var readings []target
	earlier := map[string][]byte{}
	for _, a := range aims {
		unsaved := event.Call.Completion && !bytes.Contains(a.text, firstLine(a.Text))
		if before, exact := a.Before(a.text, git.MaxObject); exact && !unsaved {
			readings, earlier[a.tree.key+a.path] = append(readings, a.target(before, a.text)), before
		}
	}
	return t.transact(func(r records) error {
		t.hear(r, event)
		calls, ending := t.others(r, t.newCall(event).key)
		begun := ending != nil
		if event.Call.Failed || len(aims) == 0 {
			r.Delete(callBucket, t.newCall(event).key)
			return nil
		}
		if !begun {
			ending = t.newCall(event)
			for _, a := range aims {
				if _, exact := earlier[a.tree.key+a.path]; !exact {
					ending.Targets = append(ending.Targets, a.target(nil, []byte(a.Text)))
				}
			}
		}
		ending.Targets = append(ending.Targets, readings...)
		err := t.observeAims(r, append(calls, ending), aims, func(c *checkpoint, a aim, now *change) error {
			if before, exact := earlier[c.key+a.path]; exact && !begun {
				return c.observeEarlier(calls, now, before)
			}
			now.fromHead = !begun
			return nil
		})
		if ending.Ended = event.Call.Completion && readings == nil; !ending.Ended {
			r.end(ending)
		}
		r.saveCalls(append(calls, ending))
		return err
	})
}

func firstLine(text string) []byte {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return []byte(strings.TrimSpace(line))
}

// observeEarlier stands in for the checkpoint before a call that had no event before it.
func (c *checkpoint) observeEarlier(others []*call, now *change, text []byte) error {
	if last, found := c.seen(c.records, now.path); c.wanting() != nil || found && last.fingerprint == authorship.Fingerprint(now.lines) {
		return c.wanting()
	}
	all := c.calls
	defer func() { c.calls = all }()
	c.calls = others
	return c.observe([]*change{{path: now.path, file: file{content: &content{lines: authorship.Split(text)}, stamp: unsettled, read: time.Now()}}})
}

// observeAims takes a checkpoint of the aims' files. prepare is given each one that has changed.
func (t *Tracker) observeAims(r records, calls []*call, aims []aim, prepare func(*checkpoint, aim, *change) error) error {
	for _, tree := range t.trees {
		var paths []string
		byPath := map[string]aim{}
		for _, a := range aims {
			if a.tree == tree {
				paths, byPath[a.path] = append(paths, a.path), a
			}
		}
		c := tree.checkpoint(r, calls)
		changes := c.withStrays(paths)
		for _, change := range changes {
			if a, aimed := byPath[change.path]; aimed {
				if err := prepare(c, a, change); err != nil {
					return err
				}
			}
		}
		if err := c.observe(changes); err != nil {
			return err
		}
		c.finish()
	}
	return nil
}
