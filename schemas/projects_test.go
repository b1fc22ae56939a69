package schemas

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestProjectsLimitedToAFolder(t *testing.T) {
	root := RealPath(t.TempDir())
	base := Base{Dir: root, StateDir: root}
	project := func(name string) Project {
		return Project{Path: filepath.Join(root, name), GitDir: filepath.Join(root, name, ".git")}
	}
	// JSON spells the last name with an escape.
	all := []Project{project("api"), project("api-{2}"), project("api/nested"), project("r&d")}
	for _, listed := range [][]Project{all[:3], all} {
		data, err := json.MarshalIndent(Projects{FormatVersion: FormatVersion, Projects: listed}, "", " ")
		if err == nil {
			err = os.WriteFile(filepath.Join(root, ProjectsFile), data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		for folder, want := range map[string][]Project{
			"api": {all[0], all[2]}, "api-{2}/.git": {all[1]}, "ap": nil, "other": nil, "r&d": listed[3:], ".": listed,
		} {
			if got := readProjects(Machine{}, base, filepath.Join(root, folder)); !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", folder, got, want)
			}
		}
	}
}
