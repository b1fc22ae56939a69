package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

// BenchmarkCodemod times one command that changes a line in every file: the hook after it, and its commit.
func BenchmarkCodemod(b *testing.B) {
	for _, files := range []int{1000, 3000, 10_000} {
		b.Run(fmt.Sprint("files=", files), func(b *testing.B) {
			c := newCourse(b, files)
			codemod := func() {
				c.serial++
				for i := range files {
					lines := slices.Collect(strings.Lines(c.read(sourceName(i))))
					lines[c.serial%len(lines)] = freshLines(1)
					c.both(sourceName(i), strings.Join(lines, ""))
				}
			}
			for b.Loop() {
				call := c.shellCall("./codemod")
				c.hook(schemas.PreTool, call)
				codemod()
				c.timeHook("hook", schemas.PostTool, call)
				c.time("plain", c.twin.command("git", "commit", "-qam", "work"))
				c.time("commit", c.command("git", "commit", "-qam", "work"))
				if got := c.trailer("HEAD"); got != strconv.Itoa(files) {
					c.fail("the trailer is %s, want %d", got, files)
				}
			}
			c.report()
			c.peakMemory(codemod)
		})
	}
}

// BenchmarkMonorepo times a shell tool's hooks among 100,000 files, with a file monitor and the untracked cache.
// The monitor is a script that reports no changes.
func BenchmarkMonorepo(b *testing.B) {
	c := newCourse(b, 100_000)
	monitor := filepath.Join(c.dir, "..", "monitor")
	c.check(os.WriteFile(monitor, []byte("#!/bin/sh\nprintf 'token\\0'\n"), 0o755))
	c.git("config", "core.fsmonitor", monitor)
	c.git("config", "core.untrackedCache", "true")
	for range 3 {
		c.git("status") // This fills the caches in the index.
	}
	for b.Loop() {
		call := c.shellCall("make")
		c.timeHook("shell-pre", schemas.PreTool, call)
		c.timeHook("shell-post", schemas.PostTool, call)
		c.time("status", c.command("git", "--no-optional-locks", "status", "--porcelain"))
	}
	c.report()
}
