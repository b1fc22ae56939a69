package git

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// settledRepo has a commit, and has stood still for long enough that git will trust a cache of its folders.
func settledRepo(t *testing.T) testRepo {
	repo := newTestRepo(t)
	repo.write("one\n", "a/f0", "a/f1", "a/deep/f0", "b/f0", "f0", "loose/only.log")
	repo.write("*.log\n", ".gitignore")
	repo.check(os.MkdirAll(filepath.Join(repo.Root, "empty/deep"), 0o700))
	repo.git("add", "-A")
	repo.git("commit", "-qm", "start")
	time.Sleep(1100 * time.Millisecond)
	return repo
}

func (r testRepo) inCopyFolder(name string) string {
	return filepath.Join(schemas.RecordsDir(r.GitDir), indexCopyFolder, name)
}

func (r testRepo) checkCopy(after string) {
	r.t.Helper()
	before, err := os.ReadFile(r.index)
	r.check(err)
	status, err := statusFromCopyOfIndex(r.Client)
	r.check(err)
	r.compareWithPlainStatus(status, "from a copy, after "+after)
	if now, _ := os.ReadFile(r.index); !bytes.Equal(before, now) {
		r.t.Fatalf("the user's index was written after %s", after)
	}
}

func TestACopyOfTheIndexFollowsRandomWork(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			repo, random := settledRepo(t), rand.New(rand.NewPCG(seed, 7))
			pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
			var story []string
			for range 40 {
				repo.checkCopy(strings.Join(story, ", "))
				folder := pick(".", "a", "a/deep", "b", "loose", "empty/deep", "fresh")
				path, step := folder+"/"+pick("f0", "f1", "new", "x.log"), pick("write", "write", "write", "delete", "ignore", "exclude", "commit", "add", "untrack")
				story = append(story, step+" "+path)
				switch step {
				case "write":
					repo.write(pick("one\n", "two\n", "three\n"), path)
				case "delete":
					repo.check(os.RemoveAll(filepath.Join(repo.Root, path)))
				case "ignore":
					repo.write(pick("", "new\n", "*.log\n", "!*.log\n"), folder+"/.gitignore")
				case "exclude":
					repo.write(pick("", "new\n", "f1\n"), ".git/info/exclude")
				case "commit":
					repo.git("commit", "-qam", "work", "--allow-empty")
				case "add":
					repo.git("add", "-A")
				case "untrack":
					repo.git("rm", "-qf", "--cached", "--ignore-unmatch", path)
				}
			}
		})
	}
}

func TestTheCacheOutlastsACommitThatKeepsThePaths(t *testing.T) {
	t.Parallel()
	repo := settledRepo(t)
	repo.checkCopy("the start")
	made, err := os.Stat(repo.inCopyFolder(cacheFile))
	repo.check(err)
	repo.write("two\n", "a/f0", "b/untracked")
	repo.git("commit", "-qam", "work")
	repo.checkCopy("a commit")
	if hasChanged(repo.inCopyFolder(cacheFile), made) {
		t.Error("the cache was made again")
	}
	if files, _ := filepath.Glob(repo.inCopyFolder("*")); len(files) != 2 {
		t.Errorf("want the cache and one copy, got %q", files)
	}
}

func TestAFolderThatChangesTwiceInOneSecondIsListedAgain(t *testing.T) {
	t.Parallel()
	repo := settledRepo(t)
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1050 * time.Millisecond)))
	repo.write("new\n", "a/first")
	repo.checkCopy("the first file")
	repo.write("new\n", "a/second", "f0")
	time.Sleep(1100 * time.Millisecond)
	repo.git("commit", "-qam", "work")
	repo.checkCopy("the second file and a later commit")
}

func TestADamagedCopyIsReplaced(t *testing.T) {
	t.Parallel()
	repo := settledRepo(t)
	repo.checkCopy("the start")
	files, _ := filepath.Glob(repo.inCopyFolder("*"))
	for _, file := range files {
		repo.check(os.Truncate(file, 0))
	}
	repo.write("new\n", "a/new")
	repo.checkCopy("a power cut")
}

func TestAnIndexThatCannotBeCopiedIsLeftToGit(t *testing.T) {
	for _, flag := range []string{"--split-index", "--index-version=4"} {
		repo := newTestRepo(t)
		repo.write("one\n", "file")
		repo.git("add", "-A")
		repo.git("update-index", flag)
		if _, err := statusFromCopyOfIndex(repo.Client); err == nil {
			t.Errorf("an index with %s was copied", flag)
		}
	}
}
