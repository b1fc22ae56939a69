package main

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"
)

// Each released format of line-id-cache.db is kept in testdata/formats.zip, as this story left it:
// the agent committed two lines, stashed one, and has three more uncommitted.
func TestEveryReleasedLineStoreOpensWhole(t *testing.T) {
	t.Parallel()
	archive, err := zip.OpenReader("testdata/formats.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	for _, name := range []string{"line-id-cache.1.db"} {
		w := newWorkplace(t)
		tellFormatStory(w, w.write)
		stored, err := fs.ReadFile(archive, name)
		w.check(err)
		w.count()
		w.write("../.x7-code-line/line-id-cache.db", string(stored))
		if stats := w.run(binary, "stats", "--json"); !strings.Contains(stats, `"claude": 2`) {
			t.Errorf("%s has lost the commit's record: %s", name, stats)
		}
		for _, want := range []string{"3", "1"} {
			w.git("commit", "-qam", "work")
			if got := w.trailer("HEAD"); got != want {
				t.Errorf("%s gives %s, want %s", name, got, want)
			}
			if want == "3" {
				w.git("stash", "pop", "-q")
			}
		}
	}
}

func tellFormatStory(w *workplace, agentWrites func(name, text string)) {
	w.write("a.txt", "a = 0\n")
	w.write("b.txt", "b = 0\n")
	w.git("add", "-A")
	w.git("commit", "-qm", "start")
	agentWrites("a.txt", "a = 0\na = 1\na = 2\n")
	w.git("commit", "-qam", "committed")
	agentWrites("b.txt", "b = 0\nb = 1\n")
	w.git("stash", "-q")
	w.write("a.txt", w.read("a.txt")+"typed\n")
	agentWrites("a.txt", w.read("a.txt")+"a = 3\na = 4\na = 5\n")
}
