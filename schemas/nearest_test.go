package schemas

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func writeJSON[T any](t *testing.T, path string, doc T) {
	t.Helper()
	text, err := json.Marshal(doc)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, text, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachSettingComesFromTheNearestBaseThatSetsIt(t *testing.T) {
	root := RealPath(t.TempDir())
	m := Machine{OS: "linux", Home: filepath.Join(root, "home"), Env: []string{SystemRootVar + "=" + root}}
	writeJSON(t, filepath.Join(m.Home, "work", "api", ".git", "HEAD"), "")
	repo, _ := RepositoryAt(filepath.Join(m.Home, "work", "api"))
	nearestFirst := []string{
		repo.Root, filepath.Join(m.Home, "work"), m.Home, filepath.Join(m.Home, ".config", "x7"),
		filepath.Join(root, "a"), UserBase(m, filepath.Join(root, "baseline")),
	}
	states := []HookState{
		{GitHooksEnabled: true},
		{GitHooksEnabled: true, Explicit: []string{"notes"}},
		{GitHooksEnabled: true, Ignore: []string{"near/**"}},
		{GitHooksEnabled: false, Ignore: []string{"far/**"}},
		{GitHooksEnabled: true, Explicit: []string{"enabled"}},
		{GitHooksEnabled: true, Notes: true, PushNotes: true, Disclose: "By: {editor}"},
	}
	for i, base := range nearestFirst {
		writeJSON(t, filepath.Join(StateDir(base), InstallFile), Install{})
		writeJSON(t, filepath.Join(StateDir(base), ProjectsFile), Projects{Projects: []Project{{Path: repo.Root, GitDir: repo.CommonDir}}})
		writeJSON(t, filepath.Join(StateDir(base), HookStateFile), states[i])
	}
	want := HookState{FormatVersion: FormatVersion, Ignore: []string{"near/**"}, Disclose: "By: {editor}"}
	farthestFirst := slices.Clone(nearestFirst)
	slices.Reverse(farthestFirst)
	for _, applied := range [][]string{nearestFirst, farthestFirst} {
		writeJSON(t, BaseListPath(m), BaseList{Bases: applied})
		var found []string
		for _, base := range BasesCounting(m, repo) {
			found = append(found, base.Dir)
		}
		if !slices.Equal(found, nearestFirst) {
			t.Errorf("the bases are ordered %v, want %v", found, nearestFirst)
		}
		settings, err := SettingsFor(m, repo)
		if diff := cmp.Diff(want, settings); diff != "" || err != nil {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	}
}

func TestTranslate(t *testing.T) {
	root := RealPath(t.TempDir())
	at := func(name string) string { return filepath.Join(root, name) }
	writeJSON(t, at("new/neighbour"), "")
	writeJSON(t, at("new/stayed"), "")
	writeJSON(t, at("old/stayed"), "")
	writeJSON(t, at("user/api"), "")
	moved := [2]Origin{{at("old/base"), at("home")}, {at("new/base"), at("home")}}
	copiedHome := [2]Origin{{at("skel/base"), at("skel")}, {at("user/base"), at("user")}}
	sharedBase := [2]Origin{{at("skel/base"), at("skel")}, {at("skel/base"), at("user")}}
	baseOutsideHomes := [2]Origin{{at("org"), at("skel")}, {at("org"), at("user")}}
	for _, c := range []struct {
		origins    [2]Origin
		path, want string
	}{
		{moved, "old/base/repo", "new/base/repo"},
		{moved, "old/neighbour", "new/neighbour"},
		{moved, "old/stayed", "old/stayed"},
		{moved, "old/basement", "old/basement"},
		{copiedHome, "skel/work", "user/work"},
		{copiedHome, "srv/work", "srv/work"},
		{sharedBase, "skel/work", "skel/work"},
		{sharedBase, "skel/api", "skel/api"},
		{baseOutsideHomes, "skel/api", "user/api"},
		{baseOutsideHomes, "skel/work", "skel/work"},
		{[2]Origin{{}, moved[1]}, "old/base", "old/base"},
	} {
		if got := c.origins[0].Translate(at(c.path), c.origins[1]); got != at(c.want) {
			t.Errorf("%s, from %v to %v, is %s, want %s", c.path, c.origins[0], c.origins[1], got, at(c.want))
		}
	}
}
