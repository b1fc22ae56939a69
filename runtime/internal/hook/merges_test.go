package hook_test

import (
	"strings"
	"testing"
	"time"
)

// block returns a function that differs from every other only in its name.
func block(name string) string {
	return "func " + name + "WithALongName() {\n\tdefer done()\n}\n\n"
}

// diverge commits a.txt with a block of the agent's on the branch "side", and as the human writes it on main.
func (m *machine) diverge(byAgent, byHuman string) {
	m.t.Helper()
	m.sh("git checkout -qb side")
	m.agentWrites("a.txt", byAgent)
	m.commit(4)
	m.sh("git checkout -q main")
	m.write("a.txt", byHuman)
	m.commit(0)
}

func (m *machine) bringsInVersionOfBranch() {
	m.t.Helper()
	m.add("b.txt", 6)
	m.sh("git checkout -qb theirs; git commit -qam theirs; git checkout -q main")
	m.later = time.Second
	m.agentRuns(func() { m.sh("git checkout theirs -- b.txt") })
	m.commit(0)
}

func TestAuthorsSurviveGitMerges(t *testing.T) {
	play(t, map[string]func(*machine){
		"each side of a conflict keeps its own braces": func(m *machine) {
			start := m.read("a.txt")
			m.diverge(start+block("agents"), start+block("humans"))
			m.sh("! git merge --squash side")
			m.write("a.txt", start+block("humans")+block("agents"))
			m.commit(4)
		},
		"an agent that restores the braces of both sides has not written them": func(m *machine) {
			start := m.read("a.txt")
			m.diverge(start+block("agents"), start+block("humans"))
			m.sh("! git merge side")
			m.agentWrites("a.txt", start+block("agents")+block("humans"))
			m.commit(0)
		},
		"a squash keeps the agent's braces beside a block that the human has moved": func(m *machine) {
			blocks := func(names string) (text string) {
				for name := range strings.FieldsSeq(names) {
					text += block(name)
				}
				return text
			}
			m.write("a.txt", blocks("one two three four five"))
			m.commit(0)
			m.diverge(blocks("one agents two three four five"), blocks("one two five three four"))
			m.sh("git merge -q --squash side")
			m.commit(4)
		},
		"a short line survives a stash's conflict that git has forgotten": func(m *machine) {
			start := m.read("a.txt")
			m.agentWrites("a.txt", start+"import json\n")
			m.sh("git stash -q")
			m.write("a.txt", start+"import re\n")
			m.commit(0)
			m.sh("! git stash pop")
			m.write("a.txt", start+"import re\nimport json\n")
			m.sh("git reset -q; git stash drop -q")
			m.commit(1)
		},
		"a stash holds a rename that no hook has seen": func(m *machine) {
			m.agentWrites("a.txt", m.read("a.txt")+"x = 1\n")
			m.sh("git mv a.txt renamed.txt; git stash -q")
			m.agentRuns(func() {})
			m.sh("git stash pop -q")
			m.commit(1)
		},
		"a stash follows its file through a rename": func(m *machine) {
			m.agentWrites("a.txt", m.read("a.txt")+"x = 1\n")
			m.agentWrites("b.txt", m.read("b.txt")+"y = 2\n")
			m.sh("git stash -q; git mv a.txt first.txt")
			m.agentRuns(func() {})
			m.sh("git mv b.txt second.txt")
			m.commit(0)
			m.sh("git stash pop -q")
			m.commit(2)
		},
		"the human writes a block like one that the agent wrote on another branch": func(m *machine) {
			start := m.read("a.txt")
			m.diverge(start+block("agents"), start+block("humans"))
		},
		"lines are picked from a branch that was left unseen": func(m *machine) {
			start := m.read("a.txt")
			m.diverge(start+block("agents"), m.lines(1)+start)
			m.sh("git diff main...side | git apply")
			m.commit(4)
		},
		"an edit with no event before it follows a switch of branch": func(m *machine) {
			start := m.read("a.txt")
			m.sh("git checkout -qb side")
			m.agentWrites("a.txt", start+block("first"))
			m.commit(4)
			m.sh("git checkout -q main")
			m.write("a.txt", start+block("second"))
			m.end(m.call("Write", map[string]string{"file_path": m.path("a.txt"), "content": m.read("a.txt")}))
			m.commit(none)
			m.sh("! git merge --squash side")
			m.write("a.txt", start+block("second")+block("first"))
			m.commit(4)
		},
		"a program brings in a branch's version, and git gives it CRLF": func(m *machine) {
			m.sh("git config core.autocrlf true")
			m.bringsInVersionOfBranch()
		},
		"a program brings in a branch's version, where git uses SHA-256": func(m *machine) {
			if !strings.Contains(m.sh("git init -h || true"), "object-format") {
				m.t.Skip("this git has only SHA-1")
			}
			m.sh("rm -rf .git; git init -q --template= --object-format=sha256; git checkout -qb main; git add -A; git commit -qm start")
			m.bringsInVersionOfBranch()
		},
		"commits without git hooks are followed past the limit on their number": func(m *machine) {
			m.agentRuns(func() {
				m.sh("for i in $(seq 50); do git commit -q --allow-empty -m $i; done")
				m.add("new.txt", 3)
				m.sh("git add -A; git commit -qm last")
			})
			m.amend(3)
		},
	})
}
