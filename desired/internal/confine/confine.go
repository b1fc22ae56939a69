// Package confine keeps a configuration that may have come with a clone inside that clone.
// It writes nothing, and starts git only for a path that lies outside.
package confine

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/x7-code-line/x7/desired/internal/git"
	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/repos"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/schemas"
)

// Confinement keeps a configuration that may have come with a clone inside that clone.
type Confinement struct {
	file    string          // file is what the user would name with -f.
	root    string          // root is the top of the working tree.
	allowed map[string]bool // allowed holds the repository's folders, and those that the user has chosen.
	// trackedFiles returns the configuration's files that may have come with the clone. Asking git costs as
	// much as a whole plan, so it is called only once a path lies outside the allowed folders.
	trackedFiles func() ([]string, error)
}

// contains reports whether a path, which is free of symlinks, lies in an allowed folder.
func (c *Confinement) contains(path string) bool {
	for !c.allowed[path] {
		parent := filepath.Dir(path)
		if parent == path {
			return false
		}
		path = parent
	}
	return true
}

// Permit returns an error if the configuration may not write at path. It is safe for concurrent use.
func (c *Confinement) Permit(path string) error {
	path = schemas.RealPath(path)
	if c.contains(path) {
		return nil
	}
	return c.refuse(path)
}

// refuse returns the error for reaching outside the repository to path, or nil if no file came with the clone.
func (c *Confinement) refuse(path string) error {
	tracked, err := c.trackedFiles()
	if err != nil {
		return fmt.Errorf("%s reaches outside its repository to %s, and git cannot say whether it came with a clone (%w): "+
			"read it, then name it with -f %s", c.file, path, err, c.file)
	}
	if len(tracked) > 0 {
		return fmt.Errorf("%s is tracked by git, so it may have come with a clone, and it reaches outside its repository to %s: "+
			"read it, then allow that with -f %s", tracked[0], path, c.file)
	}
	return nil
}

// Check returns an error if a tracked file selects a target outside the file's repository, other
// than in the folders that the user has chosen. It returns the confinement that later writes must
// keep to, or nil if the configuration may write anywhere.
func Check(m schemas.Machine, src source.Source, merged *layers.Merged, targets []Target, chosenFolders []string) (*Confinement, error) {
	if src.Trusted || len(merged.Files) == 0 {
		return nil, nil
	}
	repo, inRepo := schemas.FindRepository(src.Dir)
	if !inRepo {
		return nil, nil
	}
	c := &Confinement{
		file:         cmp.Or(src.File, src.LocalFile()),
		root:         repo.Root,
		allowed:      map[string]bool{},
		trackedFiles: sync.OnceValues(func() ([]string, error) { return filesOfClone(m, repo, merged.Files) }),
	}
	for _, folder := range append(repos.Folders(repo), chosenFolders...) {
		c.allowed[folder] = true
	}
	for _, target := range targets {
		for _, folder := range target.Folders {
			if !c.contains(folder) && c.isUsersOwnChoice(merged, target.Key) {
				c.allowed[folder] = true
			}
		}
		for _, path := range slices.Concat(target.Folders, target.Files) {
			if !c.contains(schemas.RealPath(path)) {
				// If this path is permitted, git tracks none of the files, and so every other path is too.
				return nil, c.Permit(path)
			}
		}
	}
	return c, nil
}

// filesOfClone returns the files in a repository that git tracks, and then the others that those extend.
func filesOfClone(m schemas.Machine, repo schemas.Repository, files []*layers.File) ([]string, error) {
	byFolder := map[string][]string{}
	for _, file := range files {
		if dir := filepath.Dir(file.Path); paths.Within(repo.Root, dir) && paths.Exists(dir) {
			byFolder[dir] = append(byFolder[dir], file.Path)
		}
	}
	var ofClone []string
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		tracked, err := git.Tracked(m, dir, byFolder[dir]...)
		if err != nil {
			return nil, err
		}
		ofClone = append(ofClone, tracked...)
	}
	// A file is listed after those that it extends, so going backwards reaches it before them.
	for _, file := range slices.Backward(files) {
		if file.ExtendedBy != nil && slices.Contains(ofClone, file.ExtendedBy.Path) {
			ofClone = append(ofClone, file.Path)
		}
	}
	return ofClone, nil
}

// CheckExtends returns an error if a file of the clone extends one outside it. That file may be the user's
// own, with settings that are not to be copied into the clone. A nil Confinement allows everything.
func (c *Confinement) CheckExtends(merged *layers.Merged) error {
	for _, file := range merged.Files {
		if c == nil || file.ExtendedBy == nil || paths.Within(c.root, schemas.RealPath(file.Path)) {
			continue
		}
		tracked, err := c.trackedFiles()
		if err != nil || slices.Contains(tracked, file.ExtendedBy.Path) {
			return c.refuse(schemas.RealPath(file.Path))
		}
	}
	return nil
}

// isUsersOwnChoice reports whether an untracked layer set a key, and no tracked file declares a command
// that this choice would carry out of the repository.
func (c *Confinement) isUsersOwnChoice(merged *layers.Merged, key layers.Key) bool {
	tracked, err := c.trackedFiles()
	if err != nil || len(tracked) == 0 || !merged.IsSet(key) {
		return false
	}
	for _, file := range merged.Files {
		choosesFolder := file == merged.FileThatSets(key) || file == merged.FileThatSets("gitDirs")
		if slices.Contains(tracked, file.Path) && (choosesFolder || file.DeclaresCommands) {
			return false
		}
	}
	return true
}

// Target holds the folders that one key of the configuration selects, and the files written there.
type Target struct {
	Key     layers.Key
	Folders []string
	Files   []string
}
