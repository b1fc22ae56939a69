package githook

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

// A world is a throwaway home and repository, with a launcher that logs its calls to $LOG,
// except those that leave the work to a later one.
// Its folder's name holds what a shell would choke on.
type world struct {
	*testing.T
	dir     string
	machine schemas.Machine
	repo    schemas.Repository
	state   *desired.State
	record  Record
}

// newWorld uses the git on PATH, which claims the given version if that is not "".
func newWorld(t *testing.T, claimed string) *world {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs POSIX modes and links")
	}
	dir := filepath.Join(schemas.RealPath(t.TempDir()), `it's a "$dir"`)
	w := &world{T: t, dir: dir, machine: schemas.Machine{OS: runtime.GOOS, Home: filepath.Join(dir, "home"), Dir: dir}}
	w.machine.Env = []string{
		"HOME=" + w.machine.Home, "LOG=" + filepath.Join(dir, "log"), "GIT_CONFIG_NOSYSTEM=1",
		"PATH=" + filepath.Join(dir, "bin") + ":" + os.Getenv("PATH"),
	}
	w.repo.Root = dir
	w.put("home/.gitconfig", "[user]\nname = Dev\nemail = dev@example.invalid\n[maintenance]\nauto = false\n", 0o644)
	w.put("home/.x7/bin/x7", "#!/bin/sh\n[ -z \"${"+laterScriptVar+"-}\" ] || exit 0\necho \"x7 $1\" >>\"$LOG\"\nprintf %s \"${X7_CODE_LINE_BASE-}\" >\"$LOG.base\"\n", 0o755)
	w.sh("git init -q repo")
	w.repo, _ = schemas.RepositoryAt(filepath.Join(dir, "repo"))
	w.state = &desired.State{File: filepath.Join(dir, "x7.yaml"), Base: dir, Repos: []schemas.Repository{w.repo}}
	if claimed != "" {
		w.claimGit(claimed)
	}
	return w
}

const (
	oldGit = "2.39.5"
	newGit = "2.54.0"
)

// claimGit puts a git first on PATH that gives this version, and is otherwise the real one.
func (w *world) claimGit(version string) {
	program, err := exec.LookPath("git")
	w.must(err)
	w.put(filepath.Join("..", version, "git"),
		fmt.Sprintf("#!/bin/sh\n[ \"${*%%version}\" = \"$*\" ] || exec echo git version %s\nexec '%s' \"$@\"\n", version, program), 0o755)
	w.machine.Env = append(w.machine.Env, "PATH="+filepath.Join(w.dir, version)+":"+w.machine.Getenv("PATH"))
}

// underEachGit runs a test with hook files only, and again with configured hooks if git has them.
func underEachGit(t *testing.T, test func(w *world)) {
	t.Helper()
	t.Run("files", func(t *testing.T) { test(newWorld(t, oldGit)) })
	t.Run("config", func(t *testing.T) {
		w := newWorld(t, "")
		if version, err := git.InstalledVersion(w.machine); err != nil || !version.HasConfigHooks() {
			t.Skip("needs git 2.54 or later")
		}
		test(w)
	})
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(name string) string { return filepath.Join(w.repo.Root, name) }

func (w *world) put(name, text string, mode fs.FileMode) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	w.must(os.WriteFile(w.path(name), []byte(text), mode))
	w.must(os.Chmod(w.path(name), mode))
}

func (w *world) read(name string) string { return peek(w.path(name)) }

func (w *world) try(script string) (string, error) {
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = w.repo.Root, w.machine.Env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (w *world) sh(script string) string {
	w.Helper()
	out, err := w.try(script)
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

// logged checks what the hooks have logged since the last check.
func (w *world) logged(want ...string) {
	w.Helper()
	var got []string
	for line := range strings.Lines(w.read("../log")) {
		got = append(got, strings.TrimSuffix(line, "\n"))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		w.Fatalf("hooks ran (-want +got):\n%s", diff)
	}
	w.put("../log", "", 0o644)
}

const (
	commit     = "git commit -q --allow-empty -m fine"
	x7Prepare  = "x7 git-prepare-commit-msg"
	x7Message  = "x7 git-commit-msg"
	commitHook = ".git/hooks/commit-msg"
)

func (w *world) plan(state *desired.State) (Result, error) {
	return Plan(Request{Machine: w.machine, Repo: w.repo, State: state, Record: w.record})
}

// reach makes the planned changes, and demands that nothing is then left to do.
func (w *world) reach(state *desired.State) Result {
	w.Helper()
	result, err := w.plan(state)
	w.must(err)
	for _, change := range result.Changes {
		if now, _ := observe(change.Path); !same(now, change.Before) || change.Why == "" {
			w.Fatalf("the change to %s starts from the wrong entry, or has no reason", change.Path)
		}
		_ = os.Remove(change.Path)
		w.must(os.MkdirAll(filepath.Dir(change.Path), 0o755))
		switch change.After.Kind {
		case entry.File:
			w.must(os.WriteFile(change.Path, change.After.Data, 0o600))
			w.must(os.Chmod(change.Path, change.After.Mode))
		case entry.Link:
			w.must(os.Symlink(change.After.Target, change.Path))
		}
	}
	stored, err := json.Marshal(result.Record)
	w.must(err)
	w.record = Record{}
	w.must(json.Unmarshal(stored, &w.record))
	if state != nil {
		again, err := w.plan(state)
		w.must(err)
		for _, change := range again.Changes {
			w.Fatalf("a second plan changes %s:\n%s\nto\n%s", change.Path, change.Before.Data, change.After.Data)
		}
		if diff := cmp.Diff(result.Record, again.Record); diff != "" {
			w.Fatalf("a second plan changes the record:\n%s", diff)
		}
	}
	return result
}

func (w *world) apply() Result   { w.Helper(); return w.reach(w.state) }
func (w *world) destroy() Result { w.Helper(); return w.reach(nil) }

func (w *world) refused(causes ...string) {
	w.Helper()
	_, err := w.plan(w.state)
	for _, cause := range causes {
		if err == nil || !strings.Contains(err.Error(), cause) {
			w.Fatalf("got error %v, want one about %q", err, cause)
		}
	}
}

// snapshot describes every file and link, bar those that a commit writes.
func (w *world) snapshot() map[string]string {
	files := map[string]string{}
	w.must(filepath.WalkDir(w.dir, func(path string, item fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, w.dir+"/")
		inGit, _ := strings.CutPrefix(name, "repo/.git/")
		relevant := inGit == name || strings.Contains(inGit, "hooks") || inGit == "config" || inGit == "info/exclude"
		if err == nil && !item.IsDir() && relevant && !strings.HasPrefix(name, "log") && !strings.HasPrefix(name, "2.") {
			e, _ := observe(path)
			files[name] = fmt.Sprintf("%v %s%s", e.Mode, e.Data, e.Target)
		}
		return err
	}))
	return files
}

func (w *world) unchangedSince(before map[string]string) {
	w.Helper()
	if diff := cmp.Diff(before, w.snapshot()); diff != "" {
		w.Fatalf("files differ (-before +now):\n%s", diff)
	}
}

// roundTrip applies, runs use, and destroys: first with the record, then with none.
func (w *world) roundTrip(use func()) {
	w.Helper()
	before := w.snapshot()
	w.apply()
	use()
	w.destroy()
	w.unchangedSince(before)

	w.apply()
	installed := w.snapshot()
	w.record = Record{}
	w.apply()
	w.unchangedSince(installed)
	w.record = Record{}
	w.destroy()
	w.unchangedSince(before)
}

func (w *world) declare(name, hook, run string) *desired.Hook {
	w.state.Hooks = append(w.state.Hooks, desired.Hook{Name: name, Run: run, Events: []desired.Event{{Owner: desired.Git, Name: hook}}})
	return &w.state.Hooks[len(w.state.Hooks)-1]
}
