package desired

import (
	"runtime"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/desired/internal/edits"
	"github.com/x7-code-line/x7/desired/internal/installer"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/yamldoc"
)

func (w *world) tryInstall(options InstallOptions, dirs ...string) (*State, error) {
	options.Machine = w.machine
	for _, dir := range dirs {
		options.Dirs = append(options.Dirs, w.expand(dir))
	}
	state, _, err := Install(options)
	return state, err
}

func (w *world) install(options InstallOptions, dirs ...string) *State {
	w.Helper()
	state, err := w.tryInstall(options, dirs...)
	w.must(err)
	return state
}

func TestInstallArguments(t *testing.T) {
	type call struct {
		dirs, env  []string
		json, want string
		relative   bool
	}
	const relative, both = "X7_CODE_LINE_RELATIVE_PATHS=1", "counts $W/repo $W/other."
	each(t, map[string]call{
		"two, one twice":       {dirs: []string{"$W/repo", "$W/other/", "$W/repo"}, want: both},
		"--relative":           {dirs: []string{"../repo", "../other"}, relative: true, want: both},
		"the variables":        {dirs: []string{"../repo"}, env: []string{relative, "X7_CODE_LINE_DIRS=../other"}, want: both},
		"--dir and --config":   {dirs: []string{"$W/repo"}, json: `{"dirs": ["$W/other"], "gitDirs": [".git"]}`, want: both},
		"the config variable":  {env: []string{relative, "X7_CODE_LINE_CONFIG=../dirs.json"}, want: both},
		"INIT_CWD":             {dirs: []string{"../repo", "."}, env: []string{relative, "INIT_CWD=$W/other"}, want: both},
		"a BOM and one string": {json: "\ufeff{\"dirs\": \"$W/repo\"}\r\n", want: "counts $W/repo."},
		"gitDirs":              {json: `{"dirs": ["$W/other"], "gitDirs": [".git", "lib/.git"]}`, want: "counts $W/other $W/other/lib."},

		"none":                {want: "at least one repository"},
		"an empty path":       {dirs: []string{""}, relative: true, want: "an empty path"},
		"a relative path":     {dirs: []string{"../repo"}, want: "../repo is a relative path...--relative"},
		"relative in JSON":    {json: `{"dirs": ["../repo"]}`, env: []string{"X7_CODE_LINE_RELATIVE_PATHS=0"}, want: "relative path"},
		"a missing folder":    {dirs: []string{"$W/repo", "$W/gone"}, want: "$W/gone does not exist"},
		"a file":              {dirs: []string{"$W/dirs.json"}, want: "is not a folder"},
		"no repository":       {dirs: []string{"$W/home"}, want: "it has no usable .git"},
		"a gutted repository": {dirs: []string{"$W/gutted"}, want: "it has no usable .git"},
		"no such gitDir":      {json: `{"dirs": ["$W/repo"], "gitDirs": [".hg"]}`, want: "by any of gitDirs (.hg)"},
		"a missing INIT_CWD":  {dirs: []string{"$W/repo"}, env: []string{"INIT_CWD=$W/gone"}, want: "INIT_CWD names $W/gone"},
		"a missing config":    {env: []string{"X7_CODE_LINE_CONFIG=gone.json"}, want: "$W/base/gone.json, named by --config"},
		"a mistyped key":      {json: `{"dir": ["$W/repo"]}`, want: `did you mean "dirs"?`},
		"a list":              {json: `["$W/repo"]`, want: "must hold a JSON object"},
		"a number":            {json: `{"dirs": [1]}`, want: "dirs must be a list of paths"},
		"one backslash":       {json: "{\n\"dirs\": [\"D:\\work\"]}", want: `given.json:2: ...write a backslash in JSON as \\`},
		"a last comma":        {json: `{"dirs": ["a",]}`, want: "no comma after the last item"},
		"a comment":           {json: "// mine\n{}", want: ":1: ...no comments"},
		"GBK":                 {json: "{\"dirs\": [\"/\xcf\xee\xc4\xbf\"]}", want: ":1: this is not UTF-8"},
	}, func(w *world, c call) {
		w.repos("other", "other/lib")
		w.write("gutted/.git/HEAD", "")
		w.write("dirs.json", `{"dirs": ["../repo", "../other"]}`)
		w.cd("base")
		w.setenv(c.env...)
		options := InstallOptions{Relative: c.relative}
		if c.json != "" {
			w.write("given.json", c.json)
			options.Config = "../given.json"
		}
		if state, err := w.tryInstall(options, c.dirs...); strings.HasPrefix(c.want, "counts") {
			w.must(err)
			w.same("counts "+strings.Join(w.roots(state), " ")+".", c.want)
		} else {
			w.fails(err, c.want)
		}
	})
}

func TestPathLists(t *testing.T) {
	type list struct {
		os, text string
		want     []string
	}
	each(t, map[string]list{
		"colons":       {"darwin", "/a b:/c;d:", []string{"/a b", "/c;d"}},
		"semicolons":   {"windows", `D:\a; ..\b;;\\host\share\c`, []string{`D:\a`, `..\b`, `\\host\share\c`}},
		"cmd's quotes": {"windows", `"D:\a;b";C:/c`, []string{`D:\a;b`, "C:/c"}},
		"empty":        {"linux", "", nil},
	}, func(w *world, c list) {
		w.machine.OS = c.os
		w.same(paths.SplitList(w.machine, c.text), c.want)
	})
}

// Where "D:" is an ordinary name, a folder of that name in the working folder stands for the drive.
func TestInstallForWindows(t *testing.T) {
	w := newWorld(t)
	w.machine.OS = "windows"
	drive := "$W"
	if runtime.GOOS != "windows" {
		drive = "D:"
		t.Chdir(w.root)
	}
	w.repos(strings.TrimPrefix(drive, "$W")+"/work/a", "b")
	w.cd("base")
	w.setenv(`x7_code_line_dirs=` + drive + `\work\a\;..\b`)
	_, err := w.tryInstall(InstallOptions{})
	w.fails(err, `..\b is a relative path`)
	_, err = w.tryInstall(InstallOptions{}, `D:work`)
	w.fails(err, `D:work is a relative path`)
	state := w.install(InstallOptions{Relative: true})
	w.same(w.roots(state), []string{drive + "/work/a", "$W/b"})
	w.says(w.edited(state)["$W/base/x7.yaml"], "repos:..."+drive+"/work/a...$W/b")

	w.write("base/x7.yaml", `repos: ['`+drive+`\work\*']`+"\nignore: ['gen\\**']")
	state = w.load()
	w.same(w.roots(state), []string{drive + "/work/a"})
	w.same(state.Ignore, []string{"gen/**"})
}

func TestInstallEdits(t *testing.T) {
	type edit struct {
		before, json, after, warning string
		add                          bool
	}
	each(t, map[string]edit{
		"install replaces":        {before: "# mine\nrepos: [../repo, ../gone] # all\n", after: "# mine\nrepos: [~/new] # all\n"},
		"and keeps a spelling":    {before: "repos: [../home/new/]"},
		"addDir appends":          {add: true, before: "repos:\n- ../repo # first\n", after: "repos:\n- ../repo # first\n- ~/new\n"},
		"a glob has it already":   {add: true, before: "repos: [~/*]"},
		"an earlier one has gone": {add: true, before: "repos: [../gone]", after: "repos: [../gone, ~/new]", warning: "$W/gone does not exist"},
		"files in each repository": {
			add: true, before: "repos: []\neditors: {claude: {scope: repos}}", after: "repos: [~/new]\neditors: {claude: {scope: repos}}",
			warning: "run `x7 apply`",
		},
		"gitDirs gets its key": {
			before: "repos: [~/new]\n", json: `{"gitDirs": [".git", "lib/.git"]}`, after: "repos: [~/new]\ngitDirs:\n  - .git\n  - lib/.git\n",
		},
	}, func(w *world, c edit) {
		w.repos("home/new")
		w.write("base/x7.yaml", c.before)
		w.applied("base", "base/x7.yaml", "repo")
		w.cd("base")
		options := InstallOptions{Add: c.add}
		if c.json != "" {
			w.write("base/dirs.json", c.json)
			options.Config = "dirs.json"
		}
		state := w.install(options, "$W/home/new")
		w.same(w.edited(state)["$W/base/x7.yaml"], c.after)
		w.warns(state, c.warning)
	})
}

func TestInstallChoosesItsFile(t *testing.T) {
	add := InstallOptions{Add: true}
	each(t, map[string]func(*world){
		"not the one above": func(w *world) {
			w.write("x7.yaml", "")
			w.same(w.edited(w.install(InstallOptions{}, "$W/repo")), map[string]string{"$W/repo/x7.yaml": installer.Header + "repos:\n  - .\n"})
		},
		"the local one, if it sets repos": func(w *world) {
			w.write("base/x7.yaml", "repos: []")
			w.write("base/x7.local.yaml", "repos: []")
			w.cd("base")
			w.same(w.edited(w.install(InstallOptions{}, "$W/home/../repo")), map[string]string{"$W/base/x7.local.yaml": "repos: [" + w.short(yamldoc.Scalar(w.expand("$W/repo"))) + "]"})
		},
		"no tracked one for this machine's paths": func(w *world) {
			w.repos("home/new")
			w.write("repo/x7.yaml", "editors: claude")
			w.git("repo", "add", "x7.yaml")
			w.applied("repo", "repo/x7.yaml", "repo")
			w.same(w.edited(w.install(add, "$W/home/new")), map[string]string{
				"$W/repo/x7.local.yaml": edits.LocalHeader + "repos:\n  - .\n  - ~/new\n", "$W/repo/.git/info/exclude": "x7.local.yaml\n",
			})
		},
		"a tracked one still may not reach the user's home": func(w *world) {
			w.write("repo/x7.yaml", "editors: {claude: {scope: user}}")
			w.git("repo", "add", "x7.yaml")
			_, err := w.tryInstall(InstallOptions{}, "$W/repo")
			w.fails(err, refusal)
		},
		"addDir needs a base": func(w *world) {
			w.applied("base", "")
			_, err := w.tryInstall(add, "$W/repo")
			w.fails(err, "not installed in $W/repo...run addDir where it is installed: $W/base")
		},
		"addDir outside a base takes the personal one": func(w *world) {
			w.setenv("XDG_CONFIG_HOME=$W/home/.config")
			w.write(personal, "repos: []")
			w.applied("home/.config/x7", personal)
			w.same(w.install(add, "$W/repo").File, w.path(personal))
		},
	}, story)
}

func TestUpgrade(t *testing.T) {
	each(t, map[string]func(*world){
		"install keeps the switch off": func(w *world) {
			w.same(w.edited(w.install(InstallOptions{}, "$W/repo"))["$W/base/x7.local.yaml"], edits.LocalHeader+"enabled: false\n")
		},
		"so does apply": func(w *world) {
			w.write("base/x7.yaml", "repos: ../repo\nenabled: true")
			state := w.load()
			w.same(state.Enabled, false)
			w.same(w.edited(state), map[string]string{"$W/base/x7.local.yaml": edits.LocalHeader + "enabled: false\n"})
			w.warns(state, "stays off")
		},
		"apply names what it leaves behind": func(w *world) {
			w.write("base/x7.yaml", "repos: ../repo")
			w.warns(w.load(), "x7-code-line also counted $W/other")
		},
		"apply makes no second base of a repository": func(w *world) {
			w.write("other/.git/hooks/pre-commit", "#!/bin/sh\nX7_CODE_LINE_BASE='$W/base'\n")
			w.cd("other")
			_, err := w.tryLoad()
			w.fails(err, "x7-code-line is installed from $W/base...x7 install")
			state, err := SetEnabled(Options{Machine: w.machine}, true)
			w.must(err)
			w.same(state.Base, w.path("base"))
		},
		"a switch turned on since stays on": func(w *world) {
			w.write("base/x7.local.yaml", "enabled: true")
			w.same(w.install(InstallOptions{}, "$W/repo").Enabled, true)
		},
		"addDir keeps the old projects": func(w *world) {
			state := w.install(InstallOptions{Add: true}, "$W/repo")
			w.same(w.roots(state), []string{"$W/other", "$W/repo"})
			w.warns(state, "lists $W/gone, which no longer exists")
		},
	}, func(w *world, play func(*world)) {
		w.repos("other")
		w.write("base/.x7-code-line/install.json", `{"installedAt": "2026-01-02T03:04:05.000Z", "moduleRoot": "/lib"}`)
		w.write("base/.x7-code-line/projects.json", `{"projects": ["$W/other", "$W/gone"]}`)
		w.write("base/.x7-code-line/hook-state.json", `{"gitHooksEnabled": false}`)
		w.cd("base")
		play(w)
	})
}
