package dispatch

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func TestSearch(t *testing.T) {
	const personal = "// mine \"\n" + `{"hooks": {"stop": [{"command": "\"$HOME/.x7/bin/x7\" run '\u0068/hook' || echo '{}'"}]}}`
	for name, c := range map[string]struct {
		dir            string
		scripts, bases []string // folders that hold h/hook.sh; folders that x7 was applied to
		userFile, want string
	}{
		"the working folder":            {dir: "plain", scripts: []string{"plain"}, want: "plain"},
		"up to the repository's top":    {dir: "repo/a/b", scripts: []string{"repo"}, want: "repo"},
		"not above the repository":      {dir: "repo/a", scripts: []string{"."}, want: "error: no script"},
		"not above a plain folder":      {dir: "plain/a", scripts: []string{"plain"}, want: "error: no script"},
		"up to the base":                {dir: "plain/a/b", scripts: []string{"plain/a"}, bases: []string{"plain"}, want: "plain/a"},
		"a worktree's own copy":         {dir: "tree", scripts: []string{"tree", "repo"}, bases: []string{"repo"}, want: "tree"},
		"a worktree without one":        {dir: "tree", scripts: []string{"repo"}, bases: []string{"repo"}, want: "repo"},
		"a base beats a clone under it": {dir: "repo/clone", scripts: []string{"repo/clone", "repo"}, bases: []string{"repo"}, want: "repo"},
		"no unrelated base":             {dir: "repo", scripts: []string{"plain"}, bases: []string{"plain"}, want: "error: no script"},
		"a personal hook skips a clone": {dir: "repo", scripts: []string{"repo", "plain"}, bases: []string{"plain"}, userFile: personal, want: "plain"},
		"even when its script is gone":  {dir: "repo", scripts: []string{"repo"}, bases: []string{"plain"}, userFile: personal, want: "error: no script"},
		"or there is no base":           {dir: "repo", scripts: []string{"repo"}, userFile: personal, want: "error: only a folder"},
		"another personal hook":         {dir: "repo", scripts: []string{"repo"}, userFile: `["x7 run h/hooked"]`, want: "repo"},
	} {
		t.Run(name, func(t *testing.T) {
			m := machine(t, map[string]string{
				"repo/.git/HEAD": "", "repo/clone/.git/HEAD": "", ".gemini/settings.json": c.userFile,
				"repo/.git/worktrees/tree/HEAD": "", "repo/.git/worktrees/tree/commondir": "../..",
				"tree/.git": "gitdir: ../repo/.git/worktrees/tree",
			})
			for _, dir := range c.scripts {
				put(t, filepath.Join(m.Home, dir, "h/hook.sh"), "")
			}
			var list schemas.BaseList
			for _, dir := range c.bases {
				list.Bases = append(list.Bases, filepath.Join(m.Home, dir))
				put(t, filepath.Join(schemas.StateDir(filepath.Join(m.Home, dir)), schemas.InstallFile), "{}")
			}
			text, _ := json.Marshal(list)
			put(t, schemas.BaseListPath(m), string(text))
			m.Dir = filepath.Join(m.Home, c.dir)
			got, err := locate(m, "h/hook")
			outcome(t, strings.TrimSuffix(strings.TrimPrefix(got, m.Home+"/"), "/h/hook"), err, c.want)
		})
	}
}

func TestAnchoredNames(t *testing.T) {
	m := machine(t, map[string]string{"h/hook.ps1": "", "clone/h/hook.sh": "", "clone/~/h/hook.sh": ""})
	m.Dir = filepath.Join(m.Home, "clone")
	for _, name := range []string{"~/h/hook", `~\h\hook`, m.Home + "/h/hook"} {
		got, err := locate(m, name)
		outcome(t, got, err, m.Home+"/h/hook")
	}
}

func TestPathOutOfTheBaseStartsAtTheBase(t *testing.T) {
	m := machine(t, map[string]string{"h/hook.sh": "", "base/h/hook.sh": "", "base/.x7-code-line/install.json": "{}"})
	m.Dir, m.Env = filepath.Join(m.Home, "base", "sub"), []string{schemas.BaseVar + "=" + m.Home + "/base"}
	got, err := locate(m, "../h/hook")
	outcome(t, got, err, m.Home+"/h/hook")
}
