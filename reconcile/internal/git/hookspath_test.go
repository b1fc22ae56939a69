package git

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func TestFindHooksAgreesWithGit(t *testing.T) {
	const setting = `printf '[Core]\nHOOKSpath = h\n' >`
	for name, c := range map[string]struct{ script, env string }{
		"not set":       {script: "true"},
		"local":         {script: "git config core.hooksPath 'a b/'"},
		"empty":         {script: "git config core.hooksPath ''"},
		"in the home":   {script: "git config --global core.hooksPath '~/h'"},
		"overridden":    {script: "git config --global core.hooksPath /g; git config core.hooksPath .git/hooks"},
		"after a link":  {script: "mkdir -p a/b a/h; ln -s a/b link; git config core.hooksPath link/../h"},
		"linked folder": {script: "mv .git/hooks h; ln -s ../h .git/hooks"},
		"worktree":      {script: "git config extensions.worktreeConfig true; git config --worktree core.hooksPath h"},
		"included":      {script: setting + "~/more; git config --global includeIf.gitdir:/.path more"},
		"XDG default":   {script: "mkdir -p ~/.config/git; " + setting + "~/.config/git/config"},
		"XDG":           {script: "mkdir ~/git; " + setting + "~/git/config", env: "XDG_CONFIG_HOME=~"},
		"named global":  {script: setting + "~/g", env: "GIT_CONFIG_GLOBAL=~/g"},
		"relative name": {script: setting + "g", env: "GIT_CONFIG_GLOBAL=g"},
		"named system":  {script: setting + "~/s", env: "GIT_CONFIG_NOSYSTEM=0 GIT_CONFIG_SYSTEM=~/s"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, repo := repository(t, c.script)
			for variable := range strings.FieldsSeq(c.env) {
				m.Env = append(m.Env, strings.Replace(variable, "~", m.Getenv("HOME"), 1))
			}
			ask := exec.Command("git", "rev-parse", "--git-path", "hooks/pre-commit")
			ask.Dir, ask.Env = repo.Root, m.Env
			out, err := ask.Output()
			if err != nil {
				t.Fatal(err)
			}
			want := strings.TrimSuffix(string(out), "pre-commit\n")
			if !filepath.IsAbs(want) {
				want = repo.Root + "/" + want
			}
			if got, err := FindHooks(m, repo); err != nil || got.Dir != schemas.RealPath(want) {
				t.Errorf("got %q, %v; want %q", got.Dir, err, want)
			}
		})
	}
}

func TestTheScopeOfHooksPathFollowsIncludes(t *testing.T) {
	const more = `printf '[core]\nhooksPath = h\n' >~/more; `
	for script, want := range map[string]string{
		"git config core.hooksPath h":                                                       "local",
		"git config --global core.hooksPath h":                                              "global",
		more + "git config include.path '~/more'":                                           "local",
		more + "git config --global include.path more":                                      "global",
		"git config extensions.worktreeConfig true; git config --worktree core.hooksPath h": "worktree",
	} {
		m, repo := repository(t, script)
		if got, err := FindHooks(m, repo); err != nil || got.Scope != want {
			t.Errorf("after %s: got %q, %v; want %s", script, got.Scope, err, want)
		}
	}
}
