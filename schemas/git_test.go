package schemas

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// gitRepository runs a script in a new folder, and returns the repository that it leaves in ./repo.
func gitRepository(t *testing.T, script string) (Machine, Repository) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	m := Machine{Env: []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = t.TempDir(), m.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo, _ := RepositoryAt(filepath.Join(cmd.Dir, "repo"))
	return m, repo
}

func TestGitStartsTheFileMonitorOnlyIfAllowed(t *testing.T) {
	m, repo := gitRepository(t, "git init -q repo; cd repo; touch a; git add a; git config core.fsmonitor 'touch started'")
	for _, allowed := range []bool{false, true} {
		if out, err := m.Git(repo, GitOptions{FileMonitor: allowed}, "status").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		_, err := os.Stat(filepath.Join(repo.Root, "started"))
		if started := err == nil; started != allowed {
			t.Errorf("allowed: %v, started: %v", allowed, started)
		}
	}
}

func TestGitFetchesOnlyIfAllowed(t *testing.T) {
	m, repo := gitRepository(t, `git init -q origin; cd origin; echo text >a; git add a
		git -c user.name=n -c user.email=e@example.com commit -qm a; git config uploadpack.allowFilter true
		git config uploadpack.allowAnySHA1InWant true
		git clone -q --no-checkout --filter=blob:none "file://$PWD" ../repo`)
	offline := m.Git(repo, GitOptions{}, "cat-file", "blob", "HEAD:a")
	// Without this variable, git behaves like a release that does not know it.
	offline.Env = slices.DeleteFunc(offline.Env, func(variable string) bool { return variable == "GIT_NO_LAZY_FETCH=1" })
	if out, err := offline.Output(); err == nil {
		t.Errorf("git fetched %q", out)
	}
	out, err := m.Git(repo, GitOptions{Network: true}, "cat-file", "blob", "HEAD:a").Output()
	if string(out) != "text\n" {
		t.Errorf("with the network allowed, got %q, %v", out, err)
	}
}

func TestGitSpeaksEnglish(t *testing.T) {
	m, repo := gitRepository(t, "git init -q repo")
	m.Env = append(m.Env, "LC_ALL=C.UTF-8", "LANGUAGE=fr")
	// Git may have no translations here, so the test also asks for the locale that git runs in.
	locale, err := m.Git(repo, GitOptions{}, "-c", "alias.locale=!echo $LC_ALL", "locale").Output()
	if string(locale) != "C\n" {
		t.Errorf("the locale is %q, %v", locale, err)
	}
	message, _ := m.Git(repo, GitOptions{}, "rev-parse", "--verify", "missing").CombinedOutput()
	if !strings.HasPrefix(string(message), "fatal: Needed a single revision") {
		t.Errorf("got %q", message)
	}
}

func TestGitInheritsSettingsOnlyIfAskedAndNeverTheRepository(t *testing.T) {
	m, repo := gitRepository(t, "git init -q repo; git -C repo config x.y own")
	m.Env = append(m.Env, "GIT_DIR=/nowhere", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=x.y", "GIT_CONFIG_VALUE_0=inherited")
	m.Env = append(m.Env, "GIT_CONFIG_PARAMETERS='x.y=inherited'") // Git before 2.31 reads only this one.
	for inherit, want := range map[bool]string{false: "own\n", true: "inherited\n"} {
		got, err := m.Git(repo, GitOptions{InheritSettings: inherit}, "config", "x.y").Output()
		if string(got) != want {
			t.Errorf("inherit %v: got %q, %v", inherit, got, err)
		}
	}
}

func TestGitIsSoughtOnlyInTheMachinesAbsolutePathEntries(t *testing.T) {
	_, repo := gitRepository(t, "git init -q repo; echo '#!/bin/sh' >repo/git; chmod +x repo/git")
	t.Chdir(filepath.Dir(repo.Root))
	for path, want := range map[string]error{"repo": exec.ErrNotFound, repo.Root: nil} {
		m := Machine{Env: []string{"PATH=" + path}}
		if err := m.Git(repo, GitOptions{}, "version").Run(); !errors.Is(err, want) {
			t.Errorf("PATH=%s: got %v, want %v", path, err, want)
		}
	}
}
