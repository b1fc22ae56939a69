package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/x7-code-line/x7/schemas"
)

// A fault is a way in which one of a call's two hooks goes wrong.
type fault struct {
	name  string
	event schemas.Event
	run   func(w *workplace, hook *exec.Cmd)
}

var (
	faultsOfAnyCall = []fault{
		{"is never started", schemas.PreTool, func(*workplace, *exec.Cmd) {}},
		{"is killed", schemas.PostTool, runAndKill},
		{"gets half a payload", schemas.PostTool, runWithPayload(`{"tool_name": "Ba`)},
		{"gets no payload", schemas.PostTool, runWithPayload("")},
	}
	faultsOfCommands = append([]fault{
		{"is killed", schemas.PreTool, runAndKill},
		{"fails", schemas.PreTool, runWithDamagedIndex},
		{"fails", schemas.PostTool, runWithDamagedIndex},
	}, faultsOfAnyCall...)
)

// callAtRisk plays a call, in which a hook goes wrong now and then. The agent's turn then ends.
func callAtRisk(d *day, call toolCall, act func()) {
	if !d.hasFaults || !d.oneIn(4) {
		d.during(call, act)
		return
	}
	chosen := pick(d, faultsOfAnyCall...)
	if call.command != "" {
		chosen = pick(d, faultsOfCommands...)
	}
	d.faults++
	d.log("the", chosen.event, "hook", chosen.name)
	send := func(event schemas.Event) {
		if event == chosen.event {
			chosen.run(d.workplace, d.hookCommand(event, call))
		} else {
			d.hook(event, call)
		}
	}
	// x7 has to know the authors of what it saw before the call. Without that checkpoint, only committed lines are safe.
	safe := workingSources(d)
	if chosen.event == schemas.PreTool {
		safe = committedSources(d)
	}
	send(schemas.PreTool)
	act()
	send(schemas.PostTool)
	d.hook(schemas.Stop, toolCall{})
	noteTouched(d, safe)
}

func workingSources(d *day) map[string]source {
	sources := map[string]source{}
	for _, file := range d.files() {
		sources[file] = parseSource(d.read(file))
	}
	return sources
}

func committedSources(d *day) map[string]source {
	sources := map[string]source{}
	for _, file := range d.files() {
		sources[file] = d.committed("HEAD", file)
	}
	return sources
}

// noteTouched takes every name that a file has beyond its safe version to be touched by a fault.
func noteTouched(d *day, safe map[string]source) {
	for file, now := range workingSources(d) {
		for _, name := range now.namesBeyond(safe[file]) {
			d.touchedByFault[name] = true
		}
	}
}

// runAndKill keeps the records locked, and kills the hook once its marker shows that it is at work.
func runAndKill(w *workplace, hook *exec.Cmd) {
	repo, _ := schemas.FindRepository(w.dir)
	folder := schemas.RecordsDir(repo.CommonDir)
	records, err := bbolt.Open(filepath.Join(folder, schemas.AuthorshipDB), 0o600, nil)
	w.check(err)
	defer func() { w.check(records.Close()) }()
	w.check(hook.Start())
	defer func() {
		w.check(hook.Process.Kill())
		_ = hook.Wait() // It reports the signal.
	}()
	for range 4000 {
		if markers, _ := filepath.Glob(filepath.Join(folder, "hook *")); len(markers) > 0 {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
	w.fail("the hook has left no marker")
}

func runWithDamagedIndex(w *workplace, hook *exec.Cmd) {
	repo, _ := schemas.FindRepository(w.dir)
	index := filepath.Join(repo.GitDir, "index")
	w.check(os.Rename(index, index+".kept"))
	w.check(os.WriteFile(index, []byte("damaged"), 0o644))
	w.check(hook.Run())
	w.check(os.Rename(index+".kept", index))
}

func runWithPayload(payload string) func(*workplace, *exec.Cmd) {
	return func(w *workplace, hook *exec.Cmd) {
		hook.Stdin = strings.NewReader(payload)
		w.check(hook.Run())
	}
}
