package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWhichCommandsCanWrite(t *testing.T) {
	for writes, commands := range map[bool][]string{
		false: {
			"ls -la", "grep -rn 'a > b' . | head -n 5", "cd src && cat a.go 2>/dev/null", "git log --oneline 2>&1", "git -C x diff HEAD~",
			"sed -n 1,20p a.go", "find . -name '*.go' | xargs wc -l", "bash -lc 'rg foo'", "LANG=C /usr/bin/sort a", "echo $(pwd)",
			"git stash pop", "git checkout topic -- a", "git pull", "tar -xf sdk.tar", "timeout 5 cat a", "for f in *; do wc $f; done",
		},
		true: {
			"make", "./ls", "ls > out", "cat <<E >>a\nx\nE", "echo a | tee b", "ls; go fmt", "echo $(make)", "$EDITOR a", "sed -i s/a/b/ c",
			"sed -ni p a", "sed 'w out' a", "sort -o a b", "find . -exec touch {} +", "awk '{print > \"x\"}' a", "git commit", "git apply p",
			"git diff --output=x", "git my-alias", "bash -c 'ls > x'", "uniq a b", "ls &>x", "ls >&x", "env A=1 make", "ls (", "",
			"ls " + strings.Repeat("a", maxParsed),
		},
	} {
		for _, command := range commands {
			if got := Read(command, "/r", "/h").Writes; got != writes {
				t.Errorf("%.40q: writes is %v", command, got)
			}
		}
	}
}

func TestWhichCommandsRestoreFiles(t *testing.T) {
	for command, want := range map[string]bool{
		"git checkout -- .": true, "git -C x restore a": true, "ls; git reset --hard": true, "git stash pop": true,
		"git show HEAD:a": false, "git diff": false, "echo git checkout": false,
		"git stash list": false, "git stash show -p": false, "git stash": true, "git stash pop; git stash list": true,
	} {
		if got := Read(command, "/r", "/h").Restores; got != want {
			t.Errorf("%q: restores is %v", command, got)
		}
	}
}

func TestWhatACommandNames(t *testing.T) {
	root := t.TempDir()
	for command, want := range map[string]string{
		"cd ../b && make":                 "b",
		"git -C '../my repo' commit":      "my repo",
		"cd ..; cd c; ./gen --out=d/e":    "c/d/e",
		`echo x >"$HOME/f"`:               "home/f",
		`python -c "open('../g/h', 'w')"`: "g/h",
	} {
		got := Read(command, filepath.Join(root, "a"), filepath.Join(root, "home")).Paths
		if !slices.Contains(got, filepath.Join(root, want)) {
			t.Errorf("%s names %q, and not %s", command, got, want)
		}
	}
	for command, want := range map[string][]string{
		"git checkout topic -- a.txt":    {"topic"},
		"git show v1:a >a":               {"v1:a"},
		"git revert -n abc":              {"abc^"},
		"git restore --source=x; git -c": {"x"},
		"git cherry-pick a..b":           {"a", "b"},
		"git commit -m topic":            nil,
	} {
		if got := Read(command, root, root).Revisions; !slices.Equal(got, want) {
			t.Errorf("%s names the revisions %q, want %q", command, got, want)
		}
	}
}

func TestAWordIsReadAsTheShellReadsIt(t *testing.T) {
	root := t.TempDir()
	for word, want := range map[string]string{
		`my\ repo\ \(old\)/f`: "my repo (old)/f", `it\'s`: "it's", `"a\"b"`: `a"b`, `"a\ b"`: `a\ b`, `'a\ b'`: `a\ b`,
		`$'a\tb'`: "a\tb", `"a"'b'c`: "abc", `out/"$NAME"`: "out", `~/f`: "home/f", `${HOME}/f`: "home/f", `{a,b}*`: "{a,b}*",
	} {
		got := Read("echo >"+word, root, filepath.Join(root, "home")).Paths
		if len(got) == 0 || got[0] != filepath.Join(root, want) {
			t.Errorf("%s names %q, want %q", word, got, want)
		}
	}
	if effect := Read(`\git stash pop`, root, root); effect.Writes || !effect.Restores {
		t.Errorf("a backslash that only avoids an alias gives %+v", effect)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("cd a && env X=1 timeout 3 git -C b commit -m \"$(cat <<E\nx\nE\n)\" 2>&1")
	f.Fuzz(func(t *testing.T, command string) {
		dir := filepath.Dir(t.TempDir())
		effect := Read(command, dir, dir)
		if len(effect.Paths) > maxPaths || len(effect.Revisions) > maxRevisions ||
			slices.ContainsFunc(effect.Paths, func(path string) bool { return !filepath.IsAbs(path) }) {
			t.Errorf("%+v", effect)
		}
	})
}
