package desired

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/x7-code-line/x7/schemas"
)

// world is a throwaway folder with a home and a repository in it. Its paths are written from that
// folder with slashes, and messages call the folder $W.
type world struct {
	testing.TB
	root    string
	machine schemas.Machine
}

func newWorld(t testing.TB) *world {
	w := &world{TB: t, root: schemas.RealPath(t.TempDir())}
	w.machine = schemas.Machine{OS: runtime.GOOS, Home: w.path("home"), Dir: w.path("repo")}
	w.setenv("HOME=$W/home", "GIT_CONFIG_NOSYSTEM=1", "PATH="+os.Getenv("PATH"))
	w.write("home/.gitconfig", "[user]\nname = Dev\nemail = dev@example.invalid\n")
	w.repos("repo")
	return w
}

func (w *world) path(name string) string { return filepath.Join(w.root, name) }

func (w *world) expand(text string) string {
	return strings.ReplaceAll(text, "$W", filepath.ToSlash(w.root))
}

func (w *world) short(text string) string {
	if runtime.GOOS == "windows" {
		text = filepath.ToSlash(text)
	}
	return strings.ReplaceAll(text, filepath.ToSlash(w.root), "$W")
}

func (w *world) setenv(variables ...string) {
	for _, variable := range variables {
		w.machine.Env = append(w.machine.Env, w.expand(variable))
	}
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) cd(name string) {
	w.machine.Dir = w.path(name)
	w.must(os.MkdirAll(w.machine.Dir, 0o755))
}

func (w *world) write(name, text string) {
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	w.must(os.WriteFile(w.path(name), []byte(w.expand(text)), 0o644))
}

func (w *world) link(name, target string) {
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	if err := os.Symlink(w.path(target), w.path(name)); err != nil {
		w.Skip("cannot make a symlink:", err)
	}
}

// repos makes the least that git takes for a repository.
func (w *world) repos(names ...string) {
	for _, name := range names {
		w.write(name+"/.git/HEAD", "ref: refs/heads/main\n")
		w.must(os.MkdirAll(w.path(name+"/.git/objects"), 0o755))
		w.must(os.MkdirAll(w.path(name+"/.git/refs"), 0o755))
	}
}

func (w *world) git(dir string, args ...string) {
	w.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = w.path(dir), w.machine.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// applied leaves what an apply of config, which may be "", leaves for the search to find.
func (w *world) applied(base, config string, repos ...string) {
	state, err := filepath.Rel(w.root, schemas.StateDir(w.path(base)))
	w.must(err)
	if config != "" {
		config = w.path(config)
	}
	var projects, listedBases []string
	for _, repo := range repos {
		projects = append(projects, `{"path":`+strconv.Quote(w.path(repo))+`,"gitDir":`+strconv.Quote(w.path(repo+"/.git"))+`}`)
	}
	for _, listed := range append(schemas.ListedBases(w.machine), w.path(base)) {
		listedBases = append(listedBases, strconv.Quote(listed))
	}
	w.write(state+"/install.json", `{"format_version":1,"config":`+strconv.Quote(config)+`}`)
	w.write(state+"/projects.json", `{"format_version":1,"projects":[`+strings.Join(projects, ",")+`]}`)
	w.write("home/.x7-code-line-base.json", `{"format_version":1,"bases":[`+strings.Join(listedBases, ",")+`]}`)
}

func (w *world) tryLoad() (*State, error) { return Load(Options{Machine: w.machine}) }

func (w *world) load() *State {
	w.Helper()
	state, err := w.tryLoad()
	w.must(err)
	return state
}

func (w *world) roots(state *State) (roots []string) {
	for _, repo := range state.Repos {
		roots = append(roots, w.short(repo.Root))
	}
	return roots
}

// edited returns what a state's edits would leave in each file.
func (w *world) edited(state *State) map[string]string {
	files := map[string]string{}
	for _, edit := range state.Edits {
		files[w.short(edit.Path)] = w.short(string(edit.After))
	}
	return files
}

func (w *world) same(got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(State{})); diff != "" {
		w.Errorf("(-want +got):\n%s", diff)
	}
}

// says checks that text holds the parts of want, in order, between which "..." stands.
func (w *world) says(text, want string) {
	w.Helper()
	rest := w.short(text)
	for part := range strings.SplitSeq(want, "...") {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			w.Errorf("got  %s\nwant %s", w.short(text), want)
			return
		}
	}
}

// fails takes an empty want for no error.
func (w *world) fails(err error, want string) {
	w.Helper()
	switch {
	case want == "":
		w.must(err)
	case err == nil:
		w.Fatalf("no error, want %s", want)
	default:
		w.says(err.Error(), want)
	}
}

// warns takes an empty want for no warning.
func (w *world) warns(state *State, want string) {
	w.Helper()
	if want == "" {
		w.same(state.Warnings, []string(nil))
	}
	w.says(strings.Join(state.Warnings, "\n"), want)
}

// each runs every case of a table in a world of its own.
func each[Case any](t *testing.T, cases map[string]Case, run func(*world, Case)) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(newWorld(t), c)
		})
	}
}

func story(w *world, play func(*world)) { play(w) }
