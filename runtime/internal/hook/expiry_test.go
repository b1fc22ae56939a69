package hook_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

const day = 24 * time.Hour

// An expiry is a story with a pause in it, and the count that it gives if the pause is shorter or longer than a limit.
type expiry struct {
	story           func(m *machine, pause func())
	limit, margin   time.Duration
	shorter, longer int
}

var expiries = map[string]expiry{
	"an open call": {limit: 12 * time.Hour, margin: time.Minute, shorter: 3, longer: none, story: func(m *machine, pause func()) {
		c := m.begin(m.command("make"))
		pause()
		m.add("a.txt", 3)
		m.end(c)
	}},
	"a short block that has left another file": {limit: time.Hour, margin: time.Minute, shorter: 0, longer: 1, story: func(m *machine, pause func()) {
		line := m.lines(1)
		m.write("old.txt", "keep\n"+line)
		m.commit(0)
		m.agentWrites("old.txt", "keep\n")
		pause()
		m.agentWrites("b.txt", m.read("b.txt")+line)
	}},
	"the authors of a version": {limit: 365 * day, margin: 2 * day, shorter: 1, longer: 0, story: func(m *machine, pause func()) {
		m.agentWrites("new.txt", "x\n")
		m.sh("git add -A; git stash -q")
		m.agentRuns(func() {})
		pause()
		m.fillPool() // The stashed line is over 30 days old, so this pushes it out.
		m.sh("git stash pop -q")
	}},
	"a conversation that was heard from": {limit: 90 * day, margin: 2 * day, shorter: 0, longer: none, story: func(m *machine, pause func()) {
		const id = "0b1c2d3e-0000-4000-8000-000000000001"
		m.begin(m.command("ls").with("session_id", id))
		pause()
		m.keepsConversation(id, ".")
		m.add("a.txt", 1)
	}},
	"the time at which a command ran": {limit: 90 * day, margin: 2 * day, shorter: none, longer: 0, story: func(m *machine, pause func()) {
		m.write(".git/info/exclude", "hidden\n")
		m.agentRuns(func() { m.add("hidden", 4) })
		pause()
		m.sh("git add -f hidden")
	}},
}

// fillPool has the agent write and delete as many lines as the pool holds.
func (m *machine) fillPool() {
	m.agentAdds("scratch.txt", 8000)
	m.agentWrites("scratch.txt", "")
}

func TestRecordsExpire(t *testing.T) {
	stories := map[string]func(*machine){}
	for name, e := range expiries {
		for length, want := range map[time.Duration]int{e.limit - e.margin: e.shorter, e.limit + e.margin: e.longer} {
			stories[fmt.Sprint(name, " after ", length)] = func(m *machine) {
				e.story(m, func() {
					m.later += length
					m.send("stop", m.json(call{"session_id": "other", "cwd": m.system.Dir}), "--editor", "claude")
				})
				m.commit(want)
			}
		}
	}
	stories["uncommitted lines are kept for good"] = func(m *machine) {
		m.agentAdds("a.txt", 3)
		m.later = 1000 * day
		m.stop()
		m.add("a.txt", 1)
		m.commit(3)
	}
	stories["a removed worktree is kept for 30 days"] = func(m *machine) {
		m.sh("git worktree add -q ../tree")
		tree := linedb.TreeAt(m.path(".git"), m.path(".git/worktrees/tree"))
		m.inside("../tree", func() { m.agentAdds("a.txt", 3) })
		m.sh("git worktree remove --force ../tree")
		for _, step := range []struct {
			after time.Duration
			files int
		}{{29 * day, 1}, {32 * day, 0}} {
			m.later = step.after
			m.stop()
			m.must(linedb.Read(m.path(".git"), func(tx *linedb.Tx) {
				if got := len(tx.Files.All(tree.Key)); got != step.files {
					m.t.Errorf("after %v it has %d files, want %d", step.after, got, step.files)
				}
			}))
		}
	}
	play(t, stories)
}
