package desired

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/schemas"
)

func TestInit(t *testing.T) {
	type start struct {
		dir, has, file, editors string
		user                    bool
		repos                   []string
	}
	const defaults = "] cursor:base codex:base claude:base;"
	repo := []string{"$W/repo"}
	each(t, map[string]start{
		"in the root":          {dir: "repo/src", file: "repo/x7.yaml", editors: defaults, repos: repo},
		"an editor at home":    {dir: "repo", has: "home/.gemini/settings.json", file: "repo/x7.yaml", editors: "] gemini:base;", repos: repo},
		"an editor on PATH":    {dir: "repo", has: "bin/codex", file: "repo/x7.yaml", editors: "] codex:base;", repos: repo},
		"one in the project":   {dir: "repo", has: "repo/.cursor/rules", file: "repo/x7.yaml", editors: "] cursor:base;", repos: repo},
		"above repositories":   {dir: ".", has: "bin/claude", file: "x7.yaml", editors: "] claude:repos;", repos: repo},
		"with none to count":   {dir: "empty", file: "empty/x7.yaml", editors: defaults},
		"the personal file":    {dir: "repo/src", user: true, has: "bin/claude", file: personal, editors: "] claude:user;", repos: repo},
		"no user scope to use": {dir: "repo", user: true, has: "bin/xc", file: personal, editors: "] cursor:user codex:user claude:user;", repos: repo},
	}, func(w *world, c start) {
		w.machine.OS = "linux"
		w.setenv("PATH=$W/bin")
		if w.cd(c.dir); c.has != "" {
			w.write(c.has, "")
		}
		state, err := Init(InitOptions{Machine: w.machine, User: c.user})
		w.must(err)
		w.same(state.File, w.path(c.file))
		w.says(summary(state), c.editors)
		w.same(w.roots(state), c.repos)

		text := string(state.Edits[0].After)
		w.must(fitsSchema(w, text))
		w.same(string(state.Edits[1].After), schemas.ConfigSchema())
		w.write(c.file, regexp.MustCompile(`(?m)^# (ignore:|hooks:|  )`).ReplaceAllString(text, "$1"))
		w.says(summary(w.load()), "ignore=[fixtures/**]...context(") // its examples work once uncommented
		_, err = Init(InitOptions{Machine: w.machine, User: c.user})
		w.fails(err, "already exists")
	})
}

func fitsSchema(w *world, text string) error {
	var schema jsonschema.Schema
	w.must(json.Unmarshal([]byte(schemas.ConfigSchema()), &schema))
	resolved, err := schema.Resolve(nil)
	w.must(err)
	var document any
	w.must(yaml.Unmarshal([]byte(text), &document))
	return resolved.Validate(document)
}

func TestSchemaAgreesWithLoader(t *testing.T) {
	type file struct {
		text  string
		valid bool
	}
	each(t, map[string]file{
		"every key":      {everyKey, true},
		"nothing":        {"# only a comment", true},
		"loose forms":    {"repos: .\neditors: [Claude, {codex: {scope: User}}]\nenabled: yes\nhooks:", true},
		"a key":          {"editros: []", false},
		"an editor":      {"editors: {cluade: {}}", false},
		"a scope":        {"editors: {claude: {scope: global}}", false},
		"a switch":       {"notes: maybe", false},
		"an event":       {hookWith("events: [start], run: a"), false},
		"a bare timeout": {hookWith("events: stop, run: a, timeout: 5"), false},
		"a tool":         {hookWith("events: pre-tool, run: a, tools: [Bash]"), false},
	}, func(w *world, c file) {
		w.write("repo/x7.yaml", c.text)
		_, err := w.tryLoad()
		if misfit := fitsSchema(w, c.text); (err == nil) != c.valid || (misfit == nil) != c.valid {
			w.Errorf("the loader says %v, and the schema %v", err, misfit)
		}
	})
}
