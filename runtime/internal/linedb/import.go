package linedb

import (
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// In format 1, one file in a base's state folder held the records of all its repositories. Each key
// started with a digest of the path from that folder to the repository. A repository copies its part
// when its own file is made. The old file is left as it is, since other repositories may still need it.

func openFormat1(stateDir string) *store.Store {
	return &store.Store{Path: filepath.Join(stateDir, schemas.AuthorshipDB), Version: 1, ReadOnly: true}
}

// ReadFormat1 gives work the tables of a base's old file whose format has not changed: Conversations,
// and the unhooked commits.
func ReadFormat1(stateDir string, work func(*Tx)) error {
	return read(openFormat1(stateDir), work)
}

// An importer copies one repository's records out of format 1.
type importer struct {
	from    *store.Tx
	to      *Tx
	repoKey string
	trees   map[string]importedTree // They are by their old key, which starts with repoKey.
}

type importedTree struct {
	tree   Tree
	gitDir string
}

func (db *DB) importFormat1(tx *Tx) error {
	if db.baseStateDir == "" {
		return nil
	}
	err := openFormat1(db.baseStateDir).Update(func(old *store.Tx) error {
		i := &importer{from: old, to: tx, repoKey: digest(relativePath(db.baseStateDir, db.commonDir))[:shortKeyBytes]}
		i.findTrees(db)
		i.copyShared()
		for oldKey, tree := range i.trees {
			i.copyTree(oldKey, tree)
		}
		i.copyCalls()
		return nil
	})
	if errors.Is(err, store.ErrDamaged) {
		tx.Trees.suspectAll(db.now)
		return nil
	}
	return err
}

func (i *importer) findTrees(db *DB) {
	gitDirs := []string{db.commonDir}
	linked, _ := os.ReadDir(filepath.Join(db.commonDir, "worktrees"))
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(db.commonDir, "worktrees", entry.Name()))
	}
	i.trees = map[string]importedTree{}
	for _, gitDir := range gitDirs {
		tree := TreeAt(db.commonDir, gitDir)
		oldKey := i.repoKey + digest(relativePath(db.baseStateDir, gitDir), strconv.FormatInt(tree.Born, 10))[:shortKeyBytes]
		i.trees[oldKey] = importedTree{tree, gitDir}
	}
}

// copyRecords copies the records whose keys start with one prefix, under another prefix.
func (i *importer) copyRecords(bucket store.Bucket, oldPrefix, newPrefix string) {
	for key, data := range i.from.Scan(bucket, oldPrefix) {
		i.to.raw.Put(bucket, newPrefix+key[len(oldPrefix):], data)
	}
}

func (i *importer) copyShared() {
	i.copyRecords(counterBucket, lastKey, lastKey)
	i.copyRecords(authorBucket, "", "")
	i.copyRecords(conversationBucket, "", "")
	for _, bucket := range []store.Bucket{versionBucket, historyBucket, commitBucket} {
		i.copyRecords(bucket, i.repoKey, "")
	}
}

func (i *importer) copyTree(oldKey string, imported importedTree) {
	key := imported.tree.Key
	i.copyRecords(poolBucket, i.repoKey, string(key)) // The working trees shared one pool.
	for seenKey, data := range i.from.Scan(seenBucket, oldKey) {
		path := seenKey[len(oldKey):]
		i.to.raw.Put(seenBucket, string(key)+path, data)
		if lines := i.from.Get(lineBucket, i.repoKey+path+"\x00"+oldKey[shortKeyBytes:]); lines != nil {
			i.to.raw.Put(lineBucket, linesKey(key, path), lines)
		}
	}
	data := i.from.Get(treeBucket, oldKey)
	state, _ := decodeJSON[TreeState](data)
	state.GitDir = imported.tree.gitDir
	state.ConversationsChecked = state.LastUsed * nanosecondsPerDay
	gaps, _ := decodeJSON[struct {
		LastMet int64 `json:"gap"`
	}](data)
	if at := i.lastGap(imported.gitDir); at > gaps.LastMet {
		state.Suspect(Suspicion{Until: at, Reason: "a hook could not record an agent's work"})
	}
	i.to.Trees.Put(key, &state)
}

// lastGap returns when a hook last lost something in a working tree, within the 14 days that this was
// remembered for. Each line of the file has a time in nanoseconds and a quoted git folder, or "" for all.
func (i *importer) lastGap(gitDir string) (last int64) {
	gaps, _ := os.ReadFile(filepath.Join(i.to.db.baseStateDir, "gaps"))
	for line := range strings.Lines(string(gaps)) {
		stamp, where, _ := strings.Cut(strings.TrimSpace(line), " ")
		at, _ := strconv.ParseInt(stamp, 10, 64)
		isRecent := i.to.db.now.Sub(time.Unix(0, at)) < 14*24*time.Hour
		if isRecent && (where == `""` || where == strconv.Quote(gitDir)) {
			last = at
		}
	}
	return last
}

// format1Call names each tree by its old key, which comes before the path in File and before the commit in Made.
type format1Call struct {
	Author     Author             `json:"author"`
	Subagent   string             `json:"subagent"`
	Started    int64              `json:"started"`
	IsTurn     bool               `json:"turn"`
	Superseded bool               `json:"overtaken"`
	AwaitsSave bool               `json:"ended"`
	Trees      [][]byte           `json:"trees"`
	Commits    bool               `json:"commits"`
	Revisions  []string           `json:"revisions"`
	Offered    []authorship.Batch `json:"offered"`
	Made       [][]byte           `json:"made"`
	Targets    []struct {
		File     []byte `json:"file"`
		Expected []byte `json:"expected"`
	} `json:"targets"`
}

func (i *importer) copyCalls() {
	for key, data := range i.from.Scan(callBucket, "") {
		old, _ := decodeJSON[format1Call](data)
		call := &Call{
			Key: CallKey(hex.EncodeToString([]byte(key))), Author: old.Author, Subagent: old.Subagent, Started: old.Started, IsTurn: old.IsTurn,
			Superseded: old.Superseded, AwaitsSave: old.AwaitsSave, Commits: old.Commits, Revisions: old.Revisions, Offered: old.Offered,
		}
		for _, oldKey := range old.Trees {
			if tree, _, found := i.cutTree(oldKey); found {
				call.Trees = append(call.Trees, tree)
			}
		}
		for _, target := range old.Targets {
			if tree, path, found := i.cutTree(target.File); found {
				call.Targets = append(call.Targets, Target{tree, path, target.Expected})
			}
		}
		for _, made := range old.Made {
			if tree, commit, found := i.cutTree(made); found {
				call.Unhooked = append(call.Unhooked, CommitInTree{tree, string(commit)})
			}
		}
		onlyCommits := len(old.Trees)+len(old.Targets) == 0
		if len(call.Trees)+len(call.Targets) > 0 || onlyCommits {
			i.to.Calls.Put(call)
		}
	}
}

// cutTree takes an old tree key off the start of a name, if the tree is one of this repository's.
func (i *importer) cutTree(name []byte) (tree TreeKey, rest []byte, found bool) {
	size := min(len(name), 2*shortKeyBytes)
	imported, found := i.trees[string(name[:size])]
	return imported.tree.Key, name[size:], found
}
