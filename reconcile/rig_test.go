package reconcile

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/schemas"
)

// rig is a throwaway machine. Its methods take paths from its root, which holds home/ and bin/x7.
type rig struct {
	testing.TB
	root string
}

const (
	userSettings = "{\n\t\"model\": \"opus\",\n\t\"ratio\": 1.50\n}\n"
	userHook     = "#!/bin/sh\necho mine\n"
	// goRunBinary is an x7 of which the launcher is a copy.
	goRunBinary = "go-build1/b001/exe/x7"
)

func newRig(t testing.TB) rig {
	t.Helper()
	r := rig{t, schemas.RealPath(t.TempDir())}
	r.put("home/.gitconfig", "")
	r.putProgram("bin/x7", "#!/bin/sh\n")
	return r
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) path(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

func (r rig) machine() schemas.Machine {
	return schemas.Machine{OS: runtime.GOOS, Home: r.path("home"), Dir: r.root, Env: []string{
		"HOME=" + r.path("home"), "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH"),
	}}
}

func (r rig) put(name, text string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.WriteFile(r.path(name), []byte(text), 0o644))
}

func (r rig) putProgram(name, text string) {
	r.Helper()
	r.put(name, text)
	r.must(os.Chmod(r.path(name), 0o755))
}

func (r rig) read(name string) string {
	r.Helper()
	data, err := os.ReadFile(r.path(name))
	r.must(err)
	return string(data)
}

func (r rig) repository(name string) {
	r.Helper()
	cmd := exec.Command("git", "init", "-q", "--template=", r.path(name))
	cmd.Env = r.machine().Env
	r.must(cmd.Run())
	r.put(name+"/.git/description", "")
}

// options loads the x7.yaml in a folder.
func (r rig) options(dir string) PlanOptions {
	r.Helper()
	state, err := desired.Load(desired.Options{Machine: r.machine(), File: r.path(dir)})
	r.must(err)
	return PlanOptions{Machine: r.machine(), State: state, Executable: r.path("bin/x7")}
}

func (r rig) destroying(base string) PlanOptions {
	return PlanOptions{Machine: r.machine(), Base: r.path(base), Destroy: true, Executable: r.path("bin/x7")}
}

func (r rig) apply(options PlanOptions) *Plan {
	r.Helper()
	plan, err := Apply(options)
	r.must(err)
	return plan
}

func (r rig) wantConverged(options PlanOptions) {
	r.Helper()
	plan, err := NewPlan(options)
	r.must(err)
	for _, change := range plan.Changes {
		r.Errorf("a second plan is not empty:\n%s", change.Diff())
	}
}

// tree describes everything on the machine but the stores, in words that hold for any root and time.
func (r rig) tree() map[string]string {
	r.Helper()
	installedAt := regexp.MustCompile(`"installedAt": ".*"`)
	roots := strings.NewReplacer(r.root, "ROOT", filepath.ToSlash(r.root), "ROOT", strings.ReplaceAll(r.root, `\`, `\\`), "ROOT")
	tree := map[string]string{}
	r.must(fs.WalkDir(os.DirFS(r.root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || strings.HasPrefix(d.Name(), schemas.OwnershipDB) {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		text, _ := os.Readlink(r.path(name))
		if d.Type().IsRegular() {
			text = installedAt.ReplaceAllString(r.read(name), "")
		}
		tree[name] = info.Mode().String() + " " + roots.Replace(text)
		return nil
	}))
	return tree
}

func (r rig) wantTree(when string, want map[string]string) {
	r.Helper()
	if diff := cmp.Diff(want, r.tree()); diff != "" {
		r.Fatalf("%s (-want +got):\n%s", when, diff)
	}
}

func (r rig) wantWarning(plan *Plan, text string) {
	r.Helper()
	if !strings.Contains(strings.Join(plan.Warnings, "\n"), text) {
		r.Errorf("no warning says %q: %q", text, plan.Warnings)
	}
}

func (r rig) wantError(err error, text string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		r.Fatalf("got %v, want an error that says %q", err, text)
	}
}

// project makes a repository with files of the user's, and an x7.yaml that counts it.
func (r rig) project() {
	r.Helper()
	r.repository("repo")
	r.put("repo/.claude/settings.json", userSettings)
	r.putProgram("repo/.git/hooks/commit-msg", userHook)
	r.put("repo/x7.yaml", "editors: [claude, cursor]\nhooks:\n  beads: {events: [session-start], run: bd prime}\n")
}
