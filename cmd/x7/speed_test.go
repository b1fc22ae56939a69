package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// A course is a counted repository and a twin of it with no hooks, in which whole processes are timed.
type course struct {
	*workplace
	twin    *workplace
	b       *testing.B
	samples map[string][]time.Duration
	serial  int
}

const filesPerFolder, editedFiles = 50, 500

func sourceName(i int) string { return fmt.Sprintf("pkg%d/file%d.go", i/filesPerFolder, i) }

func newCourse(b *testing.B, files int) *course {
	c := &course{workplace: newWorkplace(b), twin: newWorkplace(b), b: b, samples: map[string][]time.Duration{}}
	for i := range files {
		c.both(sourceName(i), freshLines(60))
	}
	time.Sleep(1100 * time.Millisecond) // git reads again any file that is as new as the index
	for _, w := range []*workplace{c.workplace, c.twin} {
		w.git("add", "-A")
		w.git("commit", "-qm", "start")
	}
	c.count()
	return c
}

func (c *course) both(name, text string) {
	c.write(name, text)
	c.twin.write(name, text)
}

func (c *course) time(step string, cmd *exec.Cmd) {
	start := time.Now()
	out, err := cmd.CombinedOutput()
	c.samples[step] = append(c.samples[step], time.Since(start))
	if err != nil {
		c.fail("%s: %v: %s", step, err, out)
	}
}

// timeHook goes through sh, as an editor does.
func (c *course) timeHook(step string, event schemas.Event, call toolCall) {
	hook := c.hookCommand(event, call)
	cmd := c.command("sh", "-c", `eval '~/.x7/bin/x7 `+strings.Join(hook.Args[1:], " ")+` || echo {}' "#\$(exit)"`)
	cmd.Stdin = hook.Stdin
	c.time(step, cmd)
}

// nextEdit replaces two lines of one of the edited files, and adds eight.
func (c *course) nextEdit() (name, text string) {
	c.serial++
	name = sourceName(c.serial * 7 % editedFiles)
	lines := slices.Collect(strings.Lines(c.read(name)))
	at := c.serial % 50
	return name, strings.Join(slices.Replace(lines, at, at+2, freshLines(10)), "")
}

// turn times one turn of an agent's, and the commit of its 20 lines.
func (c *course) turn() {
	c.timeHook("prompt", schemas.Prompt, toolCall{})
	for _, step := range []string{"file", "shell"} {
		name, text := c.nextEdit()
		call := c.writeCall(name, text)
		if step == "shell" {
			call = c.shellCall("./generate")
		}
		c.timeHook(step+"-pre", schemas.PreTool, call)
		c.both(name, text)
		c.timeHook(step+"-post", schemas.PostTool, call)
	}
	c.timeHook("stop", schemas.Stop, toolCall{})
	c.time("status", c.twin.command("git", "--no-optional-locks", "status", "--porcelain"))
	c.time("plain", c.twin.command("git", "commit", "-qam", "work"))
	c.time("commit", c.command("git", "commit", "-qam", "work"))
	if got := c.trailer("HEAD"); got != "20" {
		c.fail("the trailer is %s, want 20", got)
	}
}

func (c *course) median(step string) float64 {
	samples := slices.Sorted(slices.Values(c.samples[step]))
	return samples[len(samples)/2].Seconds() * 1000
}

// report gives the median of each step in milliseconds.
func (c *course) report() {
	c.b.ReportMetric(0, "ns/op")
	for step := range c.samples {
		c.b.ReportMetric(c.median(step), step+"-ms")
	}
}

// peakMemory reports the largest resident size of a shell call's hooks and of its commit, git included, where GNU time can tell.
// work is what the call does.
func (c *course) peakMemory(work func()) {
	const gnuTime = "/usr/bin/time"
	if c.command(gnuTime, "-f", "%M", "true").Run() != nil {
		c.b.Log("no peak memory: GNU time is not installed")
		return
	}
	most := 0
	measure := func(measured *exec.Cmd) {
		cmd := c.command(gnuTime, append([]string{"-f", "%M"}, measured.Args...)...)
		cmd.Stdin = measured.Stdin
		out, _ := cmd.CombinedOutput()
		kilobytes, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(string(out), "{}")))
		c.check(err)
		most = max(most, kilobytes)
	}
	call := c.shellCall("./generate")
	measure(c.hookCommand(schemas.PreTool, call))
	work()
	measure(c.hookCommand(schemas.PostTool, call))
	measure(c.command("git", "commit", "-qam", "work"))
	c.b.ReportMetric(float64(most)/1024, "peak-MB")
}

// BenchmarkHooks times a turn in the usual setting, and with each thing that can grow at ten times its size.
func BenchmarkHooks(b *testing.B) {
	for _, setting := range []struct {
		name    string
		files   int
		prepare func(*course)
	}{
		{"usual", 10_000, func(*course) {}},
		{"files=100000", 100_000, func(*course) {}},
		{"dirty=100", 10_000, func(c *course) { c.leaveUntracked(100) }},
		{"dirty=1000", 10_000, func(c *course) { c.leaveUntracked(1000) }},
		{"calls=1000", 10_000, func(c *course) { c.age(1000) }},
		{"calls=10000", 10_000, func(c *course) { c.age(10_000) }},
		{"repos=50", 10_000, func(c *course) { c.addRepositories(49) }},
		{"repos=500", 10_000, func(c *course) { c.addRepositories(499) }},
	} {
		b.Run(setting.name, func(b *testing.B) {
			c := newCourse(b, setting.files)
			setting.prepare(c)
			for b.Loop() {
				c.turn()
			}
			c.report()
			c.peakMemory(func() { c.write(c.nextEdit()) })
			info, err := os.Stat(filepath.Join(schemas.RecordsDir(filepath.Join(c.dir, ".git")), schemas.AuthorshipDB))
			c.check(err)
			b.ReportMetric(float64(info.Size())/(1<<20), "store-MB")
		})
	}
}

func (c *course) leaveUntracked(files int) {
	c.during(c.shellCall("./generate"), func() {
		for i := range files {
			c.both("new/"+sourceName(i), freshLines(60))
		}
	})
}

// age plays tool calls, with a commit after every ten.
func (c *course) age(calls int) {
	for i := range calls {
		name, text := c.nextEdit()
		c.during(c.writeCall(name, text), func() { c.both(name, text) })
		if i%10 == 9 {
			c.git("commit", "-qam", "work")
		}
	}
	c.twin.git("commit", "-qam", "work")
}

func (c *course) addRepositories(count int) {
	for i := range count {
		c.git("init", "-q", "--template=", fmt.Sprint("../repo", i))
	}
	c.write("../x7.yaml", "repos: ['repo*']\neditors: {claude: {scope: user}}\n")
	c.run(binary, "apply", "-f", "../x7.yaml")
}

// BenchmarkNothingToDo times a plan with no changes, beside `git status` and `lefthook install`.
func BenchmarkNothingToDo(b *testing.B) {
	c := newCourse(b, 10_000)
	lefthook, err := exec.LookPath("lefthook")
	if err != nil {
		b.Log("lefthook is not on PATH")
	} else {
		c.twin.write("lefthook.yml", "pre-commit:\n  jobs:\n    - run: 'true'\n")
		c.twin.run(lefthook, "install")
	}
	for b.Loop() {
		c.time("status", c.twin.command("git", "--no-optional-locks", "status", "--porcelain"))
		c.time("plan", c.command(binary, "plan", "--detailed-exitcode"))
		if lefthook != "" {
			c.time("lefthook", c.twin.command(lefthook, "install"))
		}
	}
	c.report()
}

// BenchmarkRebase gives what x7 adds to each of 100 replayed commits, beside what it adds to a commit.
// The new base changes either none of their files, or all of them.
func BenchmarkRebase(b *testing.B) {
	const commits = 100
	c := newCourse(b, 10_000)
	for range commits {
		c.turn()
	}
	for b.Loop() {
		for step, first := range map[string]int{"apart": editedFiles, "overlap": 0} {
			for prefix, w := range map[string]*workplace{"": c.workplace, "plain-": c.twin} {
				w.git("checkout", "-qB", "upstream", fmt.Sprint("HEAD~", commits))
				for i := first; i < first+editedFiles; i++ {
					w.write(sourceName(i), w.read(sourceName(i))+freshLines(1))
				}
				w.git("commit", "-qam", "upstream")
				w.git("checkout", "-q", "-")
				c.time(prefix+step, w.command("git", "rebase", "-q", "upstream"))
			}
		}
	}
	if got := c.trailer("HEAD"); got != "20" {
		c.fail("the trailer is %s, want 20", got)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.median("commit")-c.median("plain"), "commit-extra-ms")
	for _, step := range []string{"apart", "overlap"} {
		b.ReportMetric((c.median(step)-c.median("plain-"+step))/commits, step+"-extra-ms")
	}
}
