package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

var oracleSeeds = flag.Int("oracle-seeds", 10, "how many random days of work TestCountsAgreeWithAnOracle plays")

// The oracle's code is functions that are alike but for their first two lines. The text says who
// wrote each: the function's name, and the argument of the call that either of the two may rewrite.
type function struct{ name, argument string }

func (f function) lines(wrapped bool) []string {
	call := []string{fmt.Sprintf("\tif err := step(%q, limit); err != nil {", f.argument)}
	if wrapped {
		call = []string{"  if err := step(", fmt.Sprintf("    '%s',", f.argument), "    limit,", "  ); err != nil {"}
	}
	return slices.Concat([]string{"func " + f.name + "() error {"}, call, []string{"\t\treturn err", "\t}", "\treturn nil", "}", ""})
}

type source struct {
	functions []function
	wrapped   bool
}

func (s source) String() (text string) {
	for _, f := range s.functions {
		text += strings.Join(f.lines(s.wrapped), "\n") + "\n"
	}
	return text
}

func parseSource(text string) (s source) {
	s.wrapped = strings.Contains(text, "step(\n")
	for _, part := range strings.Split(text, "func ")[1:] {
		name, _, _ := strings.Cut(part, "(")
		s.functions = append(s.functions, function{name, strings.FieldsFunc(part, func(c rune) bool { return c == '"' || c == '\'' })[1]})
	}
	return s
}

// A day is random work by a human and an agent.
type day struct {
	*workplace
	random *rand.Rand
	serial int
	log    func(...any)
}

func (d *day) name(author string) string {
	d.serial++
	return fmt.Sprintf("%s_%d_%x", author, d.serial, d.random.Uint64())
}

func (d *day) files() []string {
	paths, _ := filepath.Glob(filepath.Join(d.dir, "*.go"))
	for i, path := range paths {
		paths[i] = filepath.Base(path)
	}
	return paths
}

func (d *day) anyFile() string { files := d.files(); return files[d.random.IntN(len(files))] }

// change has the human, a file tool or a script make one change to the files.
func (d *day) change(what string, edit func(author string, files map[string]source)) {
	way, files := d.random.IntN(3), map[string]source{}
	for _, name := range d.files() {
		files[name] = parseSource(d.read(name))
	}
	edit([]string{"human", "agent", "agent"}[way], files)
	d.log(what, []string{"by hand", "by file tool", "by script"}[way])
	save := func(with func(name, text string)) {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if text := files[name].String(); text != d.read(name) {
				with(name, text)
			}
		}
	}
	switch way {
	case 0:
		save(d.write)
		if what != "add" {
			// Unseen, a function that is written beside one that has changed or gone may as well be that one.
			d.during(d.shellCall("make"), func() {})
		}
	case 1:
		save(func(name, text string) { d.during(d.writeCall(name, text), func() { d.write(name, text) }) })
	default:
		d.during(d.shellCall("./refactor"), func() { save(d.write) })
	}
}

func (d *day) insert(files map[string]source, name string, f function) {
	s := files[name]
	s.functions = slices.Insert(s.functions, d.random.IntN(len(s.functions)+1), f)
	files[name] = s
}

// remove takes a function out of a file that has enough of them.
func (d *day) remove(files map[string]source, name string) (f function, found bool) {
	s := files[name]
	if len(s.functions) < 3 {
		return f, false
	}
	i := d.random.IntN(len(s.functions))
	f = s.functions[i]
	s.functions = slices.Delete(s.functions, i, i+1)
	files[name] = s
	return f, true
}

func (d *day) edit() {
	name := d.anyFile()
	switch d.random.IntN(8) {
	case 0:
		d.change("delete", func(_ string, files map[string]source) { d.remove(files, name) })
	case 1:
		d.change("move", func(_ string, files map[string]source) {
			if f, found := d.remove(files, name); found {
				d.insert(files, d.anyFile(), f)
			}
		})
	case 2:
		d.change("format", func(_ string, files map[string]source) {
			files[name] = source{files[name].functions, !files[name].wrapped}
		})
	case 3:
		d.change("rewrite", func(author string, files map[string]source) {
			if s := files[name]; !s.wrapped { // which of a wrapped call's lines are whose is another matter
				s.functions[d.random.IntN(len(s.functions))].argument = d.name(author)
			}
		})
	default:
		d.change("add", func(author string, files map[string]source) {
			d.insert(files, name, function{d.name(author), d.name(author)})
		})
	}
}

// either has the human or the agent run git.
func (d *day) either(args ...string) {
	command := "git " + strings.Join(args, " ")
	if d.random.IntN(2) == 0 {
		d.log(command)
		d.git(args...)
		return
	}
	d.log("agent:", command)
	d.during(d.shellCall(command+" && make"), func() { inShell(d.workplace, command, d.shellEnv()...) })
}

// verify compares HEAD's trailer with the agent's lines that have come to a file without leaving another,
// each once and within its file's additions.
func (d *day) verify() {
	version := func(commit, name string) string {
		text, _ := d.command("git", "show", commit+":"+name).Output() // none, if the file is not there
		return string(text)
	}
	type changed struct {
		added       int
		before, now string
	}
	var files []changed
	spent, want := map[string]bool{}, 0
	for entry := range strings.Lines(d.git("show", "--format=", "--numstat", "-M")) {
		words := strings.Fields(entry) // a rename ends in `old => new`
		added, _ := strconv.Atoi(words[0])
		file := changed{added, version("HEAD~", words[2]), version("HEAD", words[len(words)-1])}
		files = append(files, file)
		for _, f := range parseSource(file.before).functions {
			for _, text := range []string{f.name, f.argument} {
				spent[text] = spent[text] || !strings.Contains(file.now, text)
			}
		}
	}
	for _, file := range files {
		s, count := parseSource(file.now), 0
		for _, f := range s.functions {
			for text, lines := range map[string]int{f.name: 6, f.argument: len(f.lines(s.wrapped)) - 6} {
				if strings.HasPrefix(text, "agent") && !spent[text] && !strings.Contains(file.before, text) {
					count, spent[text] = count+lines, true
				}
			}
		}
		want += min(count, file.added)
	}
	if got := d.trailer("HEAD"); got != strconv.Itoa(want) {
		d.fail("the trailer is %s, want %d:\n%s", got, want, d.git("show", "-M"))
	}
}

func (d *day) commit(only string, flags ...string) {
	d.git("add", "-A", only)
	d.either(append([]string{"commit", "-q", "--allow-empty", "-m", "change"}, flags...)...)
	d.verify()
}

func (d *day) step() {
	depth, _ := strconv.Atoi(d.git("rev-list", "--count", "HEAD"))
	switch choice := d.random.IntN(24); {
	case choice < 3:
		d.commit(".")
	case choice == 3:
		d.commit(d.anyFile(), "--no-verify")
	case choice == 4 && depth > 1:
		d.commit(".", "--amend")
	case choice == 5 && depth > 1:
		d.either("reset", "-q", []string{"--soft", "--mixed"}[d.random.IntN(2)], "HEAD~")
	case choice == 6:
		d.git("add", "-A")
		d.either("mv", d.anyFile(), d.name("file")+".go")
	case choice == 7 && d.git("status", "--porcelain") != "":
		d.git("add", "-A")
		d.either("stash", "-q")
		d.during(d.shellCall("make"), func() {})
		d.either("stash", "pop", "-q")
	case choice == 8:
		d.either("checkout", "-q", "--", ".")
		d.during(d.shellCall("make"), func() {})
	case choice == 9:
		d.commit(".")
		d.either("switch", "-q", "--detach", "HEAD~")
		d.either("merge", "-q", "--squash", "main")
		d.commit(".")
		d.git("switch", "-qC", "main")
	default:
		d.edit()
	}
}

func TestCountsAgreeWithAnOracle(t *testing.T) {
	t.Parallel()
	for seed := range *oracleSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			d := &day{workplace: newWorkplace(t), random: rand.New(rand.NewPCG(uint64(seed), 0)), log: t.Log}
			d.editor = schemas.Editors()[seed%len(schemas.Editors())]
			for _, name := range []string{"a.go", "b.go"} {
				var s source
				for range 4 {
					s.functions = append(s.functions, function{d.name("human"), d.name("human")})
				}
				d.write(name, s.String())
			}
			d.git("add", "-A")
			d.git("commit", "-qm", "start")
			d.count()
			d.hook(schemas.Prompt, toolCall{})
			for range 40 {
				d.step()
			}
			d.commit(".")
		})
	}
}

func newWorkplace(t testing.TB) *workplace {
	root := t.TempDir()
	w := &workplace{dir: filepath.Join(root, "repo"), editor: schemas.EditorNamed("claude"), conversation: "one", fail: t.Fatalf}
	var err error
	w.env, err = cleanEnv(root)
	w.check(err)
	w.check(os.Mkdir(w.dir, 0o755))
	w.git("init", "-q")
	return w
}
