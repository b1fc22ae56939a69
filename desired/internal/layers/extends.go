package layers

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/x7-code-line/x7/desired/internal/git"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/desired/internal/yamldoc"
	"github.com/x7-code-line/x7/schemas"
)

// maxFiles is how many files one configuration may have.
const maxFiles = 200

// File is one file of a configuration.
type File struct {
	Path string // The file's folder is free of symlinks, and the file may be a link.
	// ExtendedBy is the file whose `extends` brought this one in. It is nil for x7.yaml and x7.local.yaml.
	ExtendedBy *File
	// DeclaresCommands is true if the file has something to run: hooks, settings or a binary.
	DeclaresCommands bool

	doc *yamldoc.Document
	dir string // dir is where the file's relative paths start.
	// movesWithTop is true if relative paths alone lead here from the configuration's folder.
	movesWithTop bool
}

// Top returns the x7.yaml or x7.local.yaml that the file lies beneath, or the file itself if it is one.
func (f *File) Top() *File {
	if f.ExtendedBy == nil {
		return f
	}
	return f.ExtendedBy.Top()
}

// cycleTo describes the circle that extending path from this file would close, or returns "".
func (f *File) cycleTo(path string) string {
	chain := []string{path}
	for file := f; file != nil; file = file.ExtendedBy {
		chain = slices.Insert(chain, 0, file.Path)
		if schemas.RealPath(file.Path) == schemas.RealPath(path) {
			return strings.Join(chain, " -> ")
		}
	}
	return ""
}

// collector follows `extends`, and lists the files in the order in which they are merged.
type collector struct {
	machine  schemas.Machine
	topFiles []string
	unsaved  map[string][]byte
	problems *problem.List

	files  []*File
	opened map[string]bool // The keys are free of symlinks.
}

// add lists what a file extends, and then the file. It passes over one that does not exist.
func (c *collector) add(file *File) error {
	var err error
	file.doc, err = parseFile(file.Path, c.unsaved)
	if err != nil || file.doc == nil {
		return err
	}
	c.opened[schemas.RealPath(file.Path)] = true
	if len(c.opened) > maxFiles {
		return fmt.Errorf("%s extends more than the limit of %d files", file.Top().Path, maxFiles)
	}
	for _, entry := range extendsOf(file.doc) {
		if err := c.addEntry(file, entry); err != nil {
			return err
		}
	}
	c.files = append(c.files, file)
	return nil
}

// extendsEntry is one item of `extends`.
type extendsEntry struct {
	written string
	at      problem.Position
}

// extendsOf reads a document's `extends` ahead of its other keys. Mistakes are reported when it is read whole.
func extendsOf(doc *yamldoc.Document) []extendsEntry {
	reader := fileReader{doc: doc, origins: newOrigins(), problems: &problem.List{}}
	list, _ := reader.read()["extends"].([]string)
	var entries []extendsEntry
	for i, written := range list {
		entries = append(entries, extendsEntry{written, reader.origins.lastSetAt[Key("extends").Item(i)]})
	}
	return entries
}

// addEntry adds the files that one entry names. A file that two others extend is merged once, beneath the first.
func (c *collector) addEntry(parent *File, entry extendsEntry) error {
	matches, err := c.expand(parent, entry.written)
	if err != nil {
		c.problems.Fail(entry.at, "extends: %v", err)
	}
	for _, match := range matches {
		dir := schemas.RealPath(filepath.Dir(match))
		file := &File{
			Path:         filepath.Join(dir, filepath.Base(match)),
			ExtendedBy:   parent,
			dir:          dir,
			movesWithTop: parent.movesWithTop && paths.IsRelative(c.machine, entry.written),
		}
		if cycle := parent.cycleTo(file.Path); cycle != "" {
			c.problems.Fail(entry.at, "extends forms a cycle, %s: remove one of these entries", cycle)
		} else if !c.opened[schemas.RealPath(file.Path)] {
			if err := c.add(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// expand returns the files that an entry names. A folder stands for its x7.yaml, and a path that exists is
// never taken for a glob.
func (c *collector) expand(parent *File, written string) ([]string, error) {
	named := paths.Absolute(c.machine, parent.dir, written)
	if paths.WhyNotFolder(named) == "" {
		named = filepath.Join(named, schemas.ConfigFile)
	}
	switch {
	case paths.Exists(named):
		return []string{named}, nil
	case strings.Contains(written, "://"):
		return nil, fmt.Errorf("%q is not a local file, and x7 downloads nothing: save it, and name the copy", written)
	case !paths.LooksLikeGlob(written):
		return nil, fmt.Errorf("%s does not exist%s", named, paths.Hint(c.machine, written))
	}
	return c.expandGlob(parent, written)
}

// expandGlob returns the matching files, sorted. It leaves out hidden ones, which editors keep beside a
// file that is open, and the configuration's own files that a glob such as *.yaml would catch.
func (c *collector) expandGlob(parent *File, glob string) ([]string, error) {
	start, pattern := doublestar.SplitPattern(path.Clean(paths.WithSlashes(c.machine, glob)))
	start = schemas.RealPath(paths.Absolute(c.machine, parent.dir, start))
	var matches []string
	errTooMany := fmt.Errorf("%q matches more than the limit of %d files", glob, maxFiles)
	err := doublestar.GlobWalk(os.DirFS(start), pattern, func(match string, _ fs.DirEntry) error {
		file := filepath.Join(start, match)
		isHidden := strings.HasPrefix(path.Base(match), ".") && !strings.HasPrefix(path.Base(pattern), ".")
		isOwn := file == parent.Path || (slices.Contains(c.topFiles, file) && filepath.Base(file) == schemas.LocalConfigFile)
		if isHidden || isOwn {
			return nil
		}
		matches = append(matches, file)
		if len(matches) > maxFiles {
			return errTooMany
		}
		return nil
	}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	if errors.Is(err, doublestar.ErrBadPattern) || !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf("%q is not a valid glob; check its [ ] and { }", glob)
	}
	if err != nil {
		return nil, err
	}
	for _, match := range matches {
		// Any clone that is put where a wildcard reaches would otherwise be trusted as this file is.
		repo, inRepo := schemas.FindRepository(filepath.Dir(match))
		if inRepo && !paths.Within(repo.Root, start) && git.MayBeTracked(c.machine, match) {
			return nil, fmt.Errorf("%q matches %s, which came with the clone %s: read it, then list it by name", glob, match, repo.Root)
		}
	}
	slices.Sort(matches)
	return matches, nil
}
