package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// binary is x7 as users get it. A test binary would not do: hooks reach x7 through a link.
var binary string

func TestMain(m *testing.M) {
	os.Exit(func() int {
		dir, err := os.MkdirTemp("", "x7-bin-")
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		defer func() { _ = os.RemoveAll(dir) }()
		binary = filepath.Join(dir, "x7")
		if runtime.GOOS == "windows" {
			binary += ".exe"
		}
		build := exec.Command("go", "build", "-o", binary, ".")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "go build: %v\n%s", err, out)
			return 1
		}
		return m.Run()
	}())
}

const gitConfig = `[user]
name = Dev
email = dev@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
`

// cleanEnv makes a throwaway home under dir, and returns an environment that holds nothing else.
func cleanEnv(dir string) ([]string, error) {
	home := filepath.Join(dir, "home")
	if err := os.MkdirAll(home, 0o755); err != nil {
		return nil, err
	}
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8",
		"X7_SYSTEM_ROOT=" + filepath.Join(dir, "system"),
		"PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH"),
	}, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o644)
}

// gitIsAtLeast compares the git on PATH with a version such as "2.31".
func gitIsAtLeast(version string) bool {
	numbers := func(text string) []int {
		var major, minor int
		if _, err := fmt.Sscanf(strings.TrimPrefix(text, "git version "), "%d.%d", &major, &minor); err != nil {
			panic(fmt.Sprintf("%q is not a version of git", text))
		}
		return []int{major, minor}
	}
	installed, _ := exec.Command("git", "version").Output() // Without git there is no version to read.
	return slices.Compare(numbers(string(installed)), numbers(version)) >= 0
}

// runScripts plays the stories in testdata/script/DIR, each with its own home in $WORK/home.
// In a story, the condition [git:2.31] holds under that git and later ones.
func runScripts(t *testing.T, dir string, verbs map[string]func(*testscript.TestScript, bool, []string)) {
	t.Helper()
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", "script", dir),
		Cmds: verbs,
		Condition: func(condition string) (bool, error) {
			version, isGit := strings.CutPrefix(condition, "git:")
			if !isGit {
				return false, fmt.Errorf("unknown condition %q", condition)
			}
			return gitIsAtLeast(version), nil
		},
		Setup: func(env *testscript.Env) error {
			variables, err := cleanEnv(env.WorkDir)
			for _, variable := range variables {
				name, value, _ := strings.Cut(variable, "=")
				env.Setenv(name, value)
			}
			return err
		},
	})
}
