package report

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/schemas"
)

// Lines is the additions to a file, and how many of them agents wrote.
type Lines struct{ AI, Added int }

// Pending is one file's uncommitted lines: from HEAD to the working tree, and in the two steps between.
type Pending struct {
	Path                  string
	All, Staged, Unstaged Lines
	Unknown               int // Unknown is how many of All's added lines are in doubt.
}

// Uncommitted returns the files with uncommitted additions, by path.
func Uncommitted(m schemas.Machine, repo schemas.Repository, ignore []string) (files []Pending, warnings []string, err error) {
	err = withScratchIndex(m, repo, ignore, func(r *Reader) error {
		if !r.counted {
			r.warnings = append(r.warnings, "x7 does not count this repository, so no agent's lines are being recorded: list it under `repos`, and run `x7 apply`")
		}
		files, err = r.pending()
		warnings = r.Warnings()
		return err
	})
	return files, warnings, err
}

// withScratchIndex opens a Reader that can stage everything in a scratch copy of the index, so that git
// finds the same renames and additions as it will for the commit.
func withScratchIndex(m schemas.Machine, repo schemas.Repository, ignore []string, use func(*Reader) error) error {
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
	return use(r)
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
func (r *Reader) stage(input []string, how ...string) (string, error) {
	quietly := []string{"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.safecrlf=false", "-c", "core.looseCompression=0"}
	if len(input) > 0 {
		if _, err := r.git.Output([]byte(strings.Join(input, "\x00")+"\x00"), slices.Concat(quietly, []string{"update-index", "-z"}, how)...); err != nil {
			return "", err
		}
	}
	tree, err := r.git.Output(nil, append(quietly, "write-tree")...)
	return strings.TrimSpace(string(tree)), err
}

// snapshot returns the trees of the index and of the working tree. A file in conflict is not staged.
func (r *Reader) snapshot() (index, working string, err error) {
	status, err := r.git.Status()
	if err != nil {
		return "", "", err
	}
	unmerged, err := r.git.Output(nil, "ls-files", "-z", "--unmerged")
	if err != nil {
		return "", "", err
	}
	var dropped, ours, dirty []string
	for entry := range strings.SplitSeq(string(unmerged), "\x00") {
		if about, path, found := strings.Cut(entry, "\t"); found {
			words := strings.Fields(about) // mode, id and stage
			if dropped = append(dropped, "0 "+words[1]+"\t"+path); words[2] == "2" {
				ours = append(ours, words[0]+" "+words[1]+"\t"+path)
			}
		}
	}
	if index, err = r.stage(append(dropped, ours...), "--index-info"); err != nil {
		return "", "", err
	}
	for _, file := range status.Dirty {
		if r.tree.Repo.Follows(file.Path) && r.isText(file) {
			dirty = append(dirty, file.Path)
		}
	}
	working, err = r.stage(dirty, "--add", "--remove", "--replace", "--stdin")
	return index, working, err
}

// isText spares git the copying of binaries, and the files that it could not read. One that is gone passes.
func (r *Reader) isText(dirty git.Dirty) bool {
	path := filepath.Join(r.git.Root, filepath.FromSlash(dirty.Path))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return err != nil || info.IsDir()
	}
	file, err := os.Open(path)
	if err != nil {
		r.warnings = append(r.warnings, "skipped a file: "+err.Error())
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, headerSize))
	// A tracked file may be UTF-16 that git converts.
	return !exclude.Binary(start) || dirty.InIndex != "" && strings.HasPrefix(string(start), "\xff\xfe")
}

func (r *Reader) pending() ([]Pending, error) {
	index, working, err := r.snapshot()
	if err != nil {
		return nil, err
	}
	head, err := r.git.Commit("HEAD")
	if err != nil {
		return nil, err
	}
	parents := append([]string{head.ID}, r.git.Merging()...)
	files := map[string]*Pending{}
	// measure fills in one of each file's Lines, with the step from some parents to a tree.
	measure := func(from []string, to string, into func(*Pending) *Lines) (linedb.Record, error) {
		diffs, err := r.between(from, to)
		if err != nil {
			return linedb.Record{}, err
		}
		own := diffs.Own()
		if err := r.dropExcluded(&own); err != nil {
			return linedb.Record{}, err
		}
		for _, change := range own {
			files[change.Path] = cmp.Or(files[change.Path], &Pending{Path: change.Path})
			into(files[change.Path]).Added = change.Added
		}
		record, err := count.Preview(r.tree, head, diffs)
		for _, written := range record.Files {
			if file := files[string(written.Path)]; file != nil {
				into(file).AI = linesIn(written.Spans)
			}
		}
		return record, err
	}
	all, err := measure(parents, working, func(file *Pending) *Lines { return &file.All })
	if err != nil {
		return nil, err
	}
	_, err = measure(parents, index, func(file *Pending) *Lines { return &file.Staged })
	if err != nil {
		return nil, err
	}
	_, err = measure(append([]string{index}, parents[1:]...), working, func(file *Pending) *Lines { return &file.Unstaged })
	if err != nil {
		return nil, err
	}
	for _, doubted := range all.InDoubt {
		if file := files[string(doubted.Path)]; file != nil {
			file.Unknown = linesIn(doubted.Spans)
		}
	}
	if all.Doubt != "" {
		r.warnings = append(r.warnings, "a commit of all these lines would get no count: "+all.Doubt)
	}
	var sorted []Pending
	for _, path := range slices.Sorted(maps.Keys(files)) {
		sorted = append(sorted, *files[path])
	}
	return sorted, nil
}

func linesIn(spans []linedb.Span) int {
	sum := 0
	for _, span := range spans {
		sum += span.Length
	}
	return sum
}

// between returns what a commit or tree changes in each of the parents.
func (r *Reader) between(parents []string, to string) (diffs gitop.Diffs, err error) {
	diffs = make(gitop.Diffs, len(parents))
	for i, parent := range parents {
		if diffs[i], err = r.git.Between(parent, to); err != nil {
			return nil, err
		}
	}
	return diffs, nil
}
