package reconcile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/launcher"
)

func TestLauncherLinksToTheLastingName(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the launcher is a copy")
	}
	r := newRig(t)
	r.project()
	run := func(binary, path, want string) {
		t.Helper()
		options := r.options("repo")
		options.Executable = r.path(binary)
		options.Machine.Env = append(options.Machine.Env, "PATH="+r.path(path)+":"+os.Getenv("PATH"))
		r.apply(options)
		r.wantConverged(options)
		if got, err := os.Readlink(r.path("home/.x7/bin/x7")); got != r.path(want) {
			t.Errorf("running %s with %s on PATH, the launcher links to %q (%v), want %s", binary, path, got, err, want)
		}
	}
	r.putProgram("cellar/1.0/x7", "#!/bin/sh\n")
	r.must(os.Mkdir(r.path("brew"), 0o755))
	r.must(os.Symlink("../cellar/1.0/x7", r.path("brew/x7")))
	run("cellar/1.0/x7", "bin", "cellar/1.0/x7")          // the x7 on PATH is another one
	run("cellar/1.0/x7", "home/.x7/bin", "cellar/1.0/x7") // never to itself
	run("cellar/1.0/x7", "brew", "brew/x7")
	run("cellar/1.0/x7", "nowhere", "brew/x7") // another PATH is no drift
	run("bin/x7", "nowhere", "bin/x7")
}

func TestLauncherMovesWithAHomeThatHoldsX7(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the launcher is a copy")
	}
	r := newRig(t)
	r.project()
	r.putProgram("home/go/bin/x7", "the binary")
	options := r.options("repo")
	options.Executable = r.path("home/go/bin/x7")
	r.apply(options)
	r.wantConverged(options)
	r.must(os.Rename(r.path("home"), r.path("moved")))
	if got := r.read("moved/.x7/bin/x7"); got != "the binary" {
		t.Errorf("the launcher runs %q", got)
	}
}

func TestLauncherIsACopyWhereALinkWouldNotLast(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ os, binary, launcher string }{
		{"linux", goRunBinary, "home/.x7/bin/x7"},
		{"darwin", "cache/ab/" + strings.Repeat("a", 64) + "-d/x7", "home/.x7/bin/x7"},
		{"windows", "tools/x7.exe", "home/.x7/bin/x7.exe"},
	} {
		r := newRig(t)
		r.project()
		options, destroying := r.options("repo"), r.destroying("repo")
		options.Machine.OS, destroying.Machine.OS, options.Executable = c.os, c.os, r.path(c.binary)
		for _, version := range []string{"\x00one", "\x00two"} {
			r.putProgram(c.binary, version)
			r.apply(options)
			r.wantConverged(options)
			r.must(os.Remove(r.path(c.binary)))
			if got := r.read(c.launcher); got != version {
				t.Errorf("%s: the launcher holds %q, want %q", c.os, got, version)
			}
		}
		r.apply(destroying)
		if left, ok := r.tree()["home/.x7"]; ok {
			t.Errorf("%s: destroy left .x7: %s", c.os, left)
		}
	}
}

func TestABinaryInstalledAsTheLauncherIsNeverRemoved(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.project()
	name := "home/.x7/bin/" + filepath.Base(launcher.Name(r.machine()))
	r.putProgram(name, "the only x7")
	options := r.options("repo")
	options.Executable = r.path(name)
	r.apply(options)
	r.apply(r.destroying("repo"))
	if got := r.read(name); got != "the only x7" {
		t.Errorf("got %q", got)
	}
}

func TestLauncherGoesWhenNoBaseNeedsIt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.project()
	r.apply(r.options("repo"))
	r.put("repo/x7.yaml", "binary: x7\n")
	r.apply(r.options("repo"))
	if left, ok := r.tree()["home/.x7"]; ok {
		t.Errorf("left %s", left)
	}
}
