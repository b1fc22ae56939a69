package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestPlan(t *testing.T)  { runScripts(t, "plan", applyVerbs()) }
func TestApply(t *testing.T) { runScripts(t, "apply", applyVerbs()) }

func applyVerbs() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		// exits N PROGRAM ARGS... demands an exit status.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			status := 0
			if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
				status = exit.ExitCode()
			}
			if strconv.Itoa(status) != args[0] {
				ts.Fatalf("exit status %d, want %s", status, args[0])
			}
		},
		"converged": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(ts.Exec("x7", append([]string{"plan", "--detailed-exitcode"}, args...)...))
		},
		// edit FILE OLD NEW replaces the first OLD.
		"edit": func(ts *testscript.TestScript, _ bool, args []string) {
			before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
			if !found {
				ts.Fatalf("%s lacks %s", args[0], args[1])
			}
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o644))
		},
		// untouched demands that no file has been written, made or removed since remember.
		"remember": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Setenv("REMEMBERED", listWork(ts)) },
		"untouched": func(ts *testscript.TestScript, _ bool, _ []string) {
			if now := listWork(ts); now != ts.Getenv("REMEMBERED") {
				ts.Fatalf("the files were\n%s\nand are now\n%s", ts.Getenv("REMEMBERED"), now)
			}
		},
	}
}

func listWork(ts *testscript.TestScript) string {
	var list strings.Builder
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			fmt.Fprintln(&list, path)
			return err
		}
		info, err := d.Info()
		if err == nil {
			fmt.Fprintln(&list, path, info.Mode(), info.Size(), info.ModTime())
		}
		return err
	}))
	return list.String()
}
