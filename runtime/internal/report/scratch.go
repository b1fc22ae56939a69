package report

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

// A scratchIndex is a copy of the repository's index, with a folder of its own for new objects.
type scratchIndex struct {
	git     *git.Client
	follows func(path string) bool
	warn    func(warning string)
}

// withScratchIndex opens a Reader that can stage everything in a scratch copy of the index, so that git
// finds the same renames and additions as it will for the commit.
func withScratchIndex(m schemas.Machine, repo schemas.Repository, ignore []string, use func(*Reader, scratchIndex) error) error {
	scratch, err := os.MkdirTemp("", "x7-status-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := makeScratch(scratch, repo); err != nil {
		return err
	}
	m.Env = append(slices.Clip(m.Env), "GIT_OBJECT_DIRECTORY="+scratch)
	r, err := Open(m, repo, ignore)
	if err != nil {
		return err
	}
	defer r.Close()
	r.git.UseIndex(filepath.Join(scratch, "index"))
	return use(r, scratchIndex{git: r.git, follows: r.tree.Repo.Follows, warn: r.warn})
}

// makeScratch makes a folder for new objects that also has the repository's, and a copy of its index.
func makeScratch(scratch string, repo schemas.Repository) error {
	alternates := filepath.ToSlash(filepath.Join(repo.CommonDir, "objects")) + "\n"
	if err := os.Mkdir(filepath.Join(scratch, "info"), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(scratch, "info", "alternates"), []byte(alternates), 0o600); err != nil {
		return err
	}
	index, copied := filepath.Join(repo.GitDir, "index"), filepath.Join(scratch, "index")
	info, err := os.Stat(index)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, unread := os.ReadFile(index)
	if err := cmp.Or(err, unread); err != nil {
		return err
	}
	// By the index's own time, git knows which files may have changed without showing it.
	return errors.Join(os.WriteFile(copied, data, 0o600), os.Chtimes(copied, info.ModTime(), info.ModTime()))
}

// stage changes the scratch index and returns its tree.
func (s scratchIndex) stage(input []string, how ...string) (string, error) {
	quietly := []string{"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.safecrlf=false", "-c", "core.looseCompression=0"}
	if len(input) > 0 {
		if _, err := s.git.Output([]byte(strings.Join(input, "\x00")+"\x00"), slices.Concat(quietly, []string{"update-index", "-z"}, how)...); err != nil {
			return "", err
		}
	}
	tree, err := s.git.Output(nil, append(quietly, "write-tree")...)
	return strings.TrimSpace(string(tree)), err
}

// snapshot returns the trees of the index and of the working tree. A file in conflict is not staged.
func (s scratchIndex) snapshot() (index, working string, err error) {
	status, err := s.git.Status()
	if err != nil {
		return "", "", err
	}
	unmerged, err := s.git.Output(nil, "ls-files", "-z", "--unmerged")
	if err != nil {
		return "", "", err
	}
	var dropped, ours, dirty []string
	for entry := range strings.SplitSeq(string(unmerged), "\x00") {
		if about, path, found := strings.Cut(entry, "\t"); found {
			words := strings.Fields(about) // mode, id and stage
			dropped = append(dropped, "0 "+words[1]+"\t"+path)
			if words[2] == "2" {
				ours = append(ours, words[0]+" "+words[1]+"\t"+path)
			}
		}
	}
	if index, err = s.stage(append(dropped, ours...), "--index-info"); err != nil {
		return "", "", err
	}
	for _, file := range status.Dirty {
		if s.follows(file.Path) && s.isText(file) {
			dirty = append(dirty, file.Path)
		}
	}
	working, err = s.stage(dirty, "--add", "--remove", "--replace", "--stdin")
	return index, working, err
}

// isText spares git the copying of binaries, and the files that it could not read. One that is gone passes.
func (s scratchIndex) isText(dirty git.Dirty) bool {
	path := filepath.Join(s.git.Root, filepath.FromSlash(dirty.Path))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return err != nil || info.IsDir()
	}
	file, err := os.Open(path)
	if err != nil {
		s.warn("skipped a file: " + err.Error())
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, headerSize))
	// A tracked file may be UTF-16 that git converts.
	return !exclude.Binary(start) || (dirty.InIndex != "" && strings.HasPrefix(string(start), "\xff\xfe"))
}
