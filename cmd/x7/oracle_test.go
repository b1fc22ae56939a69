package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

// The oracle plays random days of work by a human and an agent, through the real binary and the real git.
// Each line's text says who wrote it, so the right count can be read off any commit. Its invariant is that
// the trailer is right or absent, and absent only if the commit adds a line that a fault has touched.
//
//	oracle_source_test.go  the code that is worked on
//	oracle_edits_test.go   changes to it
//	oracle_git_test.go     commits, stashes, conflicts and worktrees
//	oracle_faults_test.go  hooks that are lost, killed or fail
//	oracle_verify_test.go  the right count

var oracleSeeds = flag.Int("oracle-seeds", 10, "how many random days of work TestCountsAgreeWithAnOracle plays")

// stepsPerDay is how many edits and commits end a day.
const stepsPerDay = 30

// A day is random work in one repository.
type day struct {
	*workplace
	random *rand.Rand
	log    func(...any)
	// serial is the last number that has been used in a name.
	serial int
	// steps is how many edits and commits have been made.
	steps int
	// hasFaults is set on a day when hooks may go wrong. touchedByFault holds the names whose author x7 may then not know.
	hasFaults      bool
	touchedByFault map[string]bool
	// faults is how many hooks have gone wrong.
	faults int
}

func TestCountsAgreeWithAnOracle(t *testing.T) {
	t.Parallel()
	for seed := range *oracleSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			d := newDay(t, seed)
			for d.steps < stepsPerDay {
				d.takeRandomStep()
			}
			d.commit()
		})
	}
}

// newDay starts with two committed files that the human has written.
func newDay(t *testing.T, seed int) *day {
	d := &day{workplace: newWorkplace(t), random: rand.New(rand.NewPCG(uint64(seed), 0)), log: t.Log, touchedByFault: map[string]bool{}}
	d.editor = schemas.Editors()[seed%len(schemas.Editors())]
	d.hasFaults = !d.oneIn(3)
	d.env = append(d.env, "GIT_EDITOR=true")
	d.log("the agent is", d.editor.Name)
	for _, file := range []string{"a.go", "b.go"} {
		var s source
		for range 4 {
			s.functions = append(s.functions, d.newFunction(human))
		}
		d.write(file, s.String())
	}
	d.count()
	d.git("add", "-A")
	d.git("commit", "-qm", "start")
	d.hook(schemas.Prompt, toolCall{})
	return d
}

func (d *day) takeRandomStep() {
	if d.oneIn(2) {
		editAtRandom(d)
		return
	}
	pick(d, gitSteps...)(d)
}

func (d *day) oneIn(n int) bool { return d.random.IntN(n) == 0 }

func pick[Item any](d *day, items ...Item) Item { return items[d.random.IntN(len(items))] }

func (d *day) newName(by author) string {
	d.serial++
	return fmt.Sprintf("%s_%d_%x", by, d.serial, d.random.Uint64())
}

func (d *day) newFunction(by author) function { return function{d.newName(by), d.newName(by)} }

func (d *day) newShortLine(by author) string {
	d.serial++
	return fmt.Sprint(by, d.serial)
}

func (d *day) files() []string {
	paths, _ := filepath.Glob(filepath.Join(d.dir, "*.go"))
	for i, path := range paths {
		paths[i] = filepath.Base(path)
	}
	return paths
}

func (d *day) anyFile() string { return pick(d, d.files()...) }

// committed returns a file as it is in a commit. One that is not there is empty.
func (d *day) committed(commit, file string) source {
	text, _ := d.command("git", "show", commit+":"+file).Output()
	return parseSource(string(text))
}

// takeCheckpoint has the agent run a command that changes nothing.
func (d *day) takeCheckpoint() { d.during(d.shellCall("make"), func() {}) }
