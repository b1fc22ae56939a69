package tracker

import (
	"cmp"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

const (
	// maxFiles is how many changed files one checkpoint reads.
	maxFiles = 20_000
	// maxCleanFiles is how many committed files stay watched in each working tree.
	maxCleanFiles = 64
)

// readChanged returns those of the files at paths that are not as they were last seen.
// It returns none, and queues them, if they are not loaded.
func readChanged(c *checkpoint, paths []string, watched map[string]linedb.Seen) []*change {
	var stamped []content.Stamped
	for _, path := range paths {
		stamp := c.tree.Content.Files.Stamp(path)
		if before, found := watched[path]; !found || before.Stamp != stamp {
			stamped = append(stamped, content.Stamped{Path: path, Stamp: stamp})
		}
	}
	if len(stamped) > maxFiles {
		sortByImportance(c, stamped, watched)
	}
	wanted := stamped[:min(len(stamped), maxFiles)]
	files, loaded := c.tree.Content.Files.Get(wanted)
	askAhead(c, wanted, files, watched)
	if !loaded {
		if len(stamped) > maxFiles {
			c.tree.Repo.Log.Note("skipped %d files in %s: one hook reads at most %d", len(stamped)-maxFiles, c.tree.Git.Root, maxFiles)
		}
		return nil
	}
	changes := make([]*change, len(stamped))
	for i, file := range stamped {
		if i < len(files) {
			changes[i] = &change{path: file.Path, kind: inWorkingTree, text: files[i].Text, stamp: files[i].StampToRecord()}
		} else {
			changes[i] = &change{path: file.Path, text: content.Text{Kind: content.Unread}, stamp: file.Stamp}
		}
	}
	return changes
}

// sortByImportance puts files with agents' lines first, then those that HEAD has, and then the newest.
func sortByImportance(c *checkpoint, files []content.Stamped, watched map[string]linedb.Seen) {
	rank := map[string]int{}
	for _, file := range files {
		inHead, _ := c.tree.Content.Objects.IDOf(content.At(c.head, file.Path))
		switch {
		case watched[file.Path].MayHaveAgentLines:
			rank[file.Path] = 2
		case inHead != "":
			rank[file.Path] = 1
		}
	}
	slices.SortStableFunc(files, func(a, b content.Stamped) int {
		return cmp.Or(cmp.Compare(rank[b.Path], rank[a.Path]), cmp.Compare(b.Stamp.Modified, a.Stamp.Modified))
	})
}

// askAhead queues what observe will ask git about the files that a sweep may have written, so that it need not do
// its work twice. files is nil while they are being read, and git can then work at the same time.
func askAhead(c *checkpoint, stamped []content.Stamped, files []content.File, watched map[string]linedb.Seen) {
	for i, file := range stamped {
		if !hasSweep(c.writersOf(file.Path, file.Stamp)) {
			continue
		}
		before, isWatched := watched[file.Path]
		if !isWatched {
			c.tree.Content.Objects.Get(content.At(c.state.Head, file.Path))
		}
		if files != nil && len(files[i].Text.Lines) > 0 && files[i].Text.Blob != before.Blob {
			c.tree.Content.Objects.Get(content.At(c.head, file.Path))
			c.answers.branches.blobExists.Get(files[i].Text.Blob)
			if withLF := files[i].Text.BlobWithLF; withLF != "" {
				c.answers.branches.blobExists.Get(withLF)
			}
		}
	}
}

// readChangedWithAgentFiles is readChanged. If any of the paths has changed, it also reads the changed files
// that have agents' lines, since a block or a whole file may have moved from there while nobody looked.
func readChangedWithAgentFiles(c *checkpoint, paths []string) []*change {
	hasChanged := func(path string) bool {
		before, found := c.tx.Files.Get(c.tree.ID.Key, path)
		return !found || before.Stamp != c.tree.Content.Files.Stamp(path)
	}
	if !slices.ContainsFunc(paths, hasChanged) {
		return nil
	}
	watched := c.tx.Files.All(c.tree.ID.Key)
	all := slices.Clone(paths)
	for path, before := range watched {
		if before.MayHaveAgentLines {
			all = append(all, path)
		}
	}
	return readChanged(c, sortedOnce(all), watched)
}

func sortedOnce(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}

// fromGit returns a change to a version that git has. It is dated by its file, so that a file which an archive
// has unpacked with an old time is no call's. Its stamp matches no file, so the working tree is read next.
func fromGit(c *checkpoint, path string, text content.Text) *change {
	return &change{path: path, text: text, stamp: c.tree.Content.Files.Stamp(path).Unsettled()}
}

// unwatchCleanFiles stops watching all but the latest files that git has a copy of. Their versions stay known.
func unwatchCleanFiles(c *checkpoint, watched map[string]linedb.Seen) {
	var clean []string
	for path, seen := range watched {
		if seen.Clean {
			clean = append(clean, path)
		}
	}
	if len(clean) <= maxCleanFiles {
		return
	}
	slices.SortFunc(clean, func(a, b string) int { return cmp.Or(cmp.Compare(watched[b].At, watched[a].At), cmp.Compare(a, b)) })
	// Half of them go, so that most hooks have nothing to do here.
	for _, path := range clean[maxCleanFiles/2:] {
		c.tx.Files.Delete(c.tree.ID.Key, path)
	}
}
