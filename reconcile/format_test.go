package reconcile

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/githook"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// Each folder of testdata/formats is a machine as a release left it: applied twice, with a third
// plan saved, and killed while applying that. Every later release must still work with it, so a
// new format gets a new folder and the old ones never change. Folder 1 is what commit bb403dc writes.
var newFixture = flag.String("new-format", "", "write what this build stores to testdata/formats/`NAME`")

const (
	fixtureRoot  = "/fixture"
	fixtureStore = "repo/.git/x7-code-line/state.db"
	fixtureFile  = "repo/.claude/settings.json"
)

func fixtureConfig(command string) string {
	return "ignore: [fixtures/**]\neditors:\n  cursor:\n  claude: {settings: {model: haiku}}\n" +
		"hooks:\n  beads: {events: [session-start], run: " + command + "}\n"
}

func TestStoredFormatsStillOpen(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the fixtures hold POSIX paths")
	}
	if *newFixture != "" {
		newRig(t).writeFixture(filepath.Join("testdata", "formats", *newFixture))
	}
	wantHook := func(r rig, command string) {
		if text := r.read(fixtureFile); strings.Count(text, "bd ") != 1 || !strings.Contains(text, command) {
			r.Errorf("want %s alone in %s", command, text)
		}
	}
	uses := map[string]func(rig){
		"every field": rig.wantEveryStoredFieldRead,
		"destroy": func(r rig) {
			r.apply(r.destroying("repo"))
			if r.read(fixtureFile) != userSettings || r.read("repo/.git/hooks/commit-msg") != userHook || r.tree()["repo/.cursor"] != "" {
				r.Errorf("not restored: %q", r.tree())
			}
		},
		"undo": func(r rig) {
			r.apply(PlanOptions{Machine: r.machine(), Base: r.path("repo"), Undo: true, Executable: r.path("bin/x7")})
			wantHook(r, "bd first")
		},
		"saved plan": func(r rig) {
			plan, err := ReadPlan(r.path("plan"))
			r.must(err)
			r.must(plan.Apply(ApplyOptions{Machine: r.machine()}))
			wantHook(r, "bd third")
		},
		"journal and JSON files": func(r rig) {
			r.put("repo/x7.yaml", fixtureConfig("bd second"))
			plan := r.apply(r.options("repo"))
			r.wantWarning(plan, "has been taken back")
			wantHook(r, "bd second")
			for _, change := range plan.Changes {
				if strings.Contains(change.Path, "x7-code-line") {
					r.Errorf("one of x7's own files is not understood:\n%s", change.Diff())
				}
			}
		},
	}
	fixtures, err := filepath.Glob(filepath.Join("testdata", "formats", "*"))
	if len(fixtures) == 0 {
		t.Fatal("no fixtures", err)
	}
	for _, dir := range fixtures {
		for name, use := range uses {
			t.Run(filepath.Base(dir)+"/"+name, func(t *testing.T) {
				r := newRig(t)
				r.loadFixture(dir)
				use(r)
			})
		}
	}
}

// wantEveryStoredFieldRead fails if the fixture holds a field that this build would silently drop.
func (r rig) wantEveryStoredFieldRead() {
	decode := func(what string, text []byte, into any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(into); err != nil {
			r.Errorf("%s: %v", what, err)
		}
	}
	stateDir := filepath.Dir(fixtureStore)
	for name, into := range map[string]any{
		"plan":                         new(planner.Plan),
		"home/.x7-code-line-base.json": new(schemas.BaseList),
		filepath.Join(stateDir, schemas.InstallFile):   new(schemas.Install),
		filepath.Join(stateDir, schemas.ProjectsFile):  new(schemas.Projects),
		filepath.Join(stateDir, schemas.HookStateFile): new(schemas.HookState),
	} {
		decode(name, []byte(r.read(name)), into)
	}

	documents, err := store.Read(r.path(fixtureStore), store.Records, store.Undo)
	r.must(err)
	var records state.Records
	decode("the records", documents[store.Records], &records)
	decode("the last apply", documents[store.Undo], new(state.LastApply))
	if len(records.Files) != 2 || len(records.Repos) != 1 {
		r.Errorf("got records of %d files and %d repositories, want 2 and 1", len(records.Files), len(records.Repos))
	}
	for path, file := range records.Files {
		decode(path, file.Record, new(editorfile.Record))
	}
	for gitDir, repo := range records.Repos {
		decode(gitDir, repo.Record, new(githook.Record))
	}
}

func (r rig) loadFixture(dir string) {
	r.repository("repo")
	archive, err := txtar.ParseFile(filepath.Join(dir, "files.txtar"))
	r.must(err)
	for _, file := range archive.Files {
		put := r.put
		if strings.Contains(file.Name, "/hooks/") {
			put = r.putProgram
		}
		put(file.Name, r.rerooted(string(file.Data), fixtureRoot, r.root))
	}
	r.copyStore(filepath.Join(dir, schemas.OwnershipDB), r.path(fixtureStore), fixtureRoot, r.root)
}

func (r rig) writeFixture(dir string) {
	r.project()
	for _, command := range []string{"bd first", "bd second"} {
		r.put("repo/x7.yaml", fixtureConfig(command))
		r.apply(r.options("repo"))
	}
	r.put("repo/x7.yaml", fixtureConfig("bd third"))
	options, dead := r.options("repo"), false
	plan, err := NewPlan(options)
	r.must(err)
	r.must(plan.Save(r.path("plan")))
	options.fault = func(point journal.Point, _ string) error {
		if point == journal.Commit {
			dead = true
		} else if !dead {
			return nil
		}
		return errInjected
	}
	_, err = Apply(options)
	r.wantError(err, "failed too")

	var archive txtar.Archive
	unwanted := regexp.MustCompile(`^bin/|\.gitconfig$|\.git/\w+$|state\.db$`)
	r.must(fs.WalkDir(os.DirFS(r.root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() && !unwanted.MatchString(name) {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(r.rerooted(r.read(name), r.root, fixtureRoot))})
		}
		return err
	}))
	r.must(os.MkdirAll(filepath.Dir(dir), 0o755))
	r.must(os.Mkdir(dir, 0o755))
	r.must(os.WriteFile(filepath.Join(dir, "files.txtar"), txtar.Format(&archive), 0o644))
	r.copyStore(r.path(fixtureStore), filepath.Join(dir, schemas.OwnershipDB), r.root, fixtureRoot)
}

func (r rig) copyStore(source, target, from, to string) {
	documents, err := store.Read(source, store.Records, store.Journal, store.Writing, store.Undo)
	r.must(err)
	for key, text := range documents {
		documents[key] = []byte(r.rerooted(string(text), from, to))
	}
	r.must(store.Write(target, documents))
}

// rerooted replaces the machine's root in a text, and in the files' contents that it holds as base64.
func (r rig) rerooted(text, from, to string) string {
	const key = `"data":"`
	return regexp.MustCompile(key+`[^"]*`).ReplaceAllStringFunc(strings.ReplaceAll(text, from+"/", to+"/"), func(field string) string {
		data, err := base64.StdEncoding.DecodeString(field[len(key):])
		r.must(err)
		return key + base64.StdEncoding.EncodeToString([]byte(strings.ReplaceAll(string(data), from+"/", to+"/")))
	})
}
