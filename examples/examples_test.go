// Package examples tests the scripts in this folder. Each checks its own steps, and ends on a line
// that it reaches only if all went well.
package examples

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// needTool skips a test whose tool is absent, unless the run demands every tool.
func needTool(t *testing.T, tool string) {
	t.Helper()
	_, err := exec.LookPath(tool)
	if err != nil && os.Getenv("X7_TEST_REQUIRE_TOOLS") == "1" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skipf("%s is not installed", tool)
	}
}

func TestTheWorkflowPassesActionlint(t *testing.T) {
	needTool(t, "actionlint")
	if out, err := exec.Command("actionlint", "team/github.yml").CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestExamples(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are POSIX shell scripts")
	}
	// Go's test cache knows only of the files that the test itself looks at.
	if err := filepath.Walk("..", func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Name() == ".git" && info.IsDir() {
			return filepath.SkipDir
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(t.TempDir(), "x7")
	build := exec.Command("go", "build", "-o", binary, "../cmd/x7")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}

	for _, example := range []struct{ command, tool, lastLine string }{
		{"ansible/run.sh", "ansible-playbook", "The second run reported no change."},
		{"changelog-guard/run.sh pwsh", "pwsh", "The guard works under pwsh."},
		{"changelog-guard/run.sh bash", "bash", "The guard works under bash."},
		{"quickstart.sh", "git", "x7-ai-lines: 3"},
		{"beads/run.sh", "bd", "destroy put back what was there."},
		{"chezmoi/run.sh", "chezmoi", "x7 kept no state."},
		{"ci-drift/run.sh", "git", "CI passes again."},
		{"devcontainer/run.sh", "git", "Not run: Docker, the image and the mount."},
		{"portable/run.sh", "gofmt", "One set of scripts served all four agents."},
		{"team/run.sh", "curl", "Both squashes have their exact counts."},
		{"stow/run.sh", "stow", "the dotfiles are as committed."},
	} {
		t.Run(example.command, func(t *testing.T) {
			t.Parallel()
			needTool(t, example.tool)
			home, scratch := t.TempDir(), t.TempDir()
			script := exec.Command("sh", strings.Fields(example.command)...)
			script.Env = []string{"X7=" + binary, "HOME=" + home, "TMPDIR=" + scratch, "PATH=" + os.Getenv("PATH")}
			out, err := script.CombinedOutput()
			if err != nil || !strings.HasSuffix(string(out), example.lastLine+"\n") {
				t.Errorf("want it to end with %q, got error %v and:\n%s", example.lastLine, err, out)
			}
			for _, dir := range []string{home, scratch} {
				if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
					t.Errorf("it left %v in the caller's %s (error %v)", left, dir, err)
				}
			}
		})
	}
}
