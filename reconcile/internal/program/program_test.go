package program

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func TestSearchingPath(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs permission bits")
	}
	dir := t.TempDir()
	for folder, mode := range map[string]os.FileMode{"plain": 0o644, "relative": 0o755, "first": 0o755, "second": 0o755} {
		if err := os.Mkdir(filepath.Join(dir, folder), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, folder, "tool"), nil, mode); err != nil {
			t.Fatal(err)
		}
	}
	m := schemas.Machine{Dir: dir, Env: []string{"PATH=" + dir + "/plain:relative:" + dir + "/first:" + dir + "/second"}}
	for name, want := range map[string]string{"tool": dir + "/relative/tool", "second/tool": dir + "/second/tool", "plain/tool": "", "other": ""} {
		if got, _ := Find(m, name); got != want {
			t.Errorf("Find(%q) = %q, want %q", name, got, want)
		}
	}
	installed := slices.Collect(Installed(m, "tool"))
	if !slices.Equal(installed, []string{dir + "/first/tool", dir + "/second/tool"}) {
		t.Errorf("Installed = %q", installed)
	}
}
