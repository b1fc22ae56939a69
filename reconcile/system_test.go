package reconcile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

// systemOptions returns the options that apply a system file below a temporary root.
func systemOptions(t *testing.T, system, text string) (options reconcile.PlanOptions, root string) {
	root = schemas.RealPath(t.TempDir())
	m := schemas.Machine{OS: system, Home: t.TempDir(), Dir: root, Env: []string{schemas.SystemRootVar + "=" + root}}
	executable := filepath.Join(m.Home, "x7")
	err := errors.Join(
		os.MkdirAll(filepath.Dir(schemas.SystemConfig(m)), 0o755),
		os.WriteFile(schemas.SystemConfig(m), []byte(text), 0o644),
		os.WriteFile(executable, []byte("binary"), 0o700))
	if err != nil {
		t.Fatal(err)
	}
	state, err := desired.Load(desired.Options{Machine: m})
	if err != nil {
		t.Fatal(err)
	}
	return reconcile.PlanOptions{Machine: m, State: state, Executable: executable}, root
}

func filesBelow(t *testing.T, root string) (names []string) {
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestSystemScopeOnEachOS(t *testing.T) {
	const text = "repos: ['~/**']\neditors: {claude: {scope: system}, codex: , cursor: , gemini: }\n"
	for system, want := range map[string][]string{
		"linux": {
			"opt/x7/bin/x7", "etc/claude-code/managed-settings.d/x7.json", "etc/codex/hooks.json",
			"etc/cursor/hooks.json", "etc/gemini-cli/settings.json", "etc/codex/requirements.toml",
		},
		"darwin": {
			"opt/x7/bin/x7", "Library/Application Support/ClaudeCode/managed-settings.d/x7.json", "etc/codex/hooks.json",
			"Library/Application Support/Cursor/hooks.json", "Library/Application Support/GeminiCli/settings.json",
		},
		"windows": {
			"Program Files/x7/bin/x7.exe", "Program Files/ClaudeCode/managed-settings.d/x7.json", "ProgramData/OpenAI/Codex/hooks.json",
			"ProgramData/Cursor/hooks.json", "ProgramData/gemini-cli/settings.json", "ProgramData/OpenAI/Codex/requirements.toml",
		},
	} {
		options, root := systemOptions(t, system, text)
		before := filesBelow(t, root)
		if _, err := reconcile.Apply(options); err != nil {
			t.Fatalf("%s: %v", system, err)
		}
		for _, name := range want {
			data, err := os.ReadFile(filepath.Join(root, name))
			callsLauncher := strings.Contains(strings.ReplaceAll(string(data), `\\`, "/"), "x7/bin/x7")
			if err != nil || (strings.HasSuffix(name, ".json") && (!callsLauncher || strings.Contains(string(data), ".x7"))) {
				t.Errorf("%s: %s holds %s (%v)", system, name, data, err)
			}
		}
		if info, err := os.Lstat(filepath.Join(root, want[0])); err != nil || !info.Mode().IsRegular() {
			t.Errorf("%s: the launcher is not a copy: %v, %v", system, info, err)
		}
		if again, err := reconcile.NewPlan(options); err != nil || len(again.Changes) > 0 {
			t.Errorf("%s: a second plan gives %v, %v", system, again, err)
		}
		options.Destroy, options.Purge = true, true
		if _, err := reconcile.Apply(options); err != nil {
			t.Fatalf("%s: %v", system, err)
		}
		if after := filesBelow(t, root); !slices.Equal(after, before) {
			t.Errorf("%s: a purge leaves %v", system, after)
		}
	}
}

func TestSystemScopeRefusesAFolderThatAnyoneMayWrite(t *testing.T) {
	if os.PathSeparator != '/' {
		t.Skip("a folder's mode means nothing")
	}
	for _, open := range []string{"opt", "etc/codex"} {
		options, root := systemOptions(t, "linux", "repos: ['~/**']\neditors: {codex: {scope: system}}\n")
		dir := filepath.Join(root, open)
		if err := errors.Join(os.Mkdir(dir, 0o755), os.Chmod(dir, 0o777)); err != nil {
			t.Fatal(err)
		}
		_, err := reconcile.Apply(options)
		if err == nil || !strings.Contains(err.Error(), "may change "+dir) || len(filesBelow(t, root)) != 1 {
			t.Errorf("%s: got %v, and the files %v", open, err, filesBelow(t, root))
		}
	}
}
