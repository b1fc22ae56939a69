package linedb

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/store"
)

// A TreeKey stands for one working tree of the repository, in 16 hexadecimal digits.
type TreeKey string

// A Tree identifies a working tree by nothing that a move of the repository would change.
type Tree struct {
	Key TreeKey
	// Born is when a linked worktree was made, in nanoseconds. It is 0 for the main working tree.
	Born   int64
	gitDir string // It starts at the shared git folder.
}

// TreeAt identifies the working tree that has a git folder.
func TreeAt(commonDir, gitDir string) Tree {
	tree := Tree{gitDir: relativePath(commonDir, gitDir)}
	if gitDir != commonDir {
		// A worktree that takes the name of a removed one is not that one.
		if info, err := os.Stat(filepath.Join(gitDir, "commondir")); err == nil {
			tree.Born = info.ModTime().UnixNano()
		}
	}
	// A dev container's view of a shared folder may round times to the second.
	born := strconv.FormatInt(tree.Born/int64(time.Second), 10)
	tree.Key = TreeKey(hex.EncodeToString([]byte(digest(tree.gitDir, born)[:shortKeyBytes])))
	return tree
}

func relativePath(from, to string) string {
	relative, err := filepath.Rel(from, to)
	if err != nil {
		return to
	}
	return filepath.ToSlash(relative)
}

// TreeState is what a working tree was like at its last scan and its last commit.
type TreeState struct {
	GitDir   string `json:"git_dir"` // It starts at the shared git folder.
	LastUsed int64  `json:"day"`     // It is in days since 1970.

	// Scanned is set once the whole tree has been looked at. The next three fields are as of the last scan.
	Scanned        bool     `json:"scanned,omitempty"`
	Head           string   `json:"head,omitempty"`
	ReflogPosition int64    `json:"mark,omitempty"`
	Stashes        []string `json:"stashes,omitempty"`

	// CounterAtCommit is the Counter's last number at the last commit.
	CounterAtCommit uint64 `json:"since,omitempty"`
	// ConversationsChecked is when the editors' own files were last searched for conversations without hooks.
	ConversationsChecked int64 `json:"conversations_checked,omitempty"`

	// Suspicion is set until a scan has put the lines that it concerns in doubt.
	Suspicion *Suspicion `json:"suspicion,omitempty"`
}

// A Suspicion is a stretch of time in which an agent may have written without a checkpoint around its work.
type Suspicion struct {
	From   int64  `json:"from"` // The times are in nanoseconds.
	Until  int64  `json:"until"`
	Reason string `json:"reason"`
	// Running lists the calls whose start was not recorded, and that may still write. The suspicion ends with the last of them.
	Running []CallInTurn `json:"running,omitempty"`
}

// A CallInTurn names a call, and the turn of the conversation that it is made in.
type CallInTurn struct {
	Call CallKey `json:"call"`
	Turn CallKey `json:"turn"`
}

// NoteEnded takes a call off the suspicion's list, or all the calls of a turn.
func (s *TreeState) NoteEnded(key CallKey) {
	if s.Suspicion != nil {
		s.Suspicion.Running = slices.DeleteFunc(s.Suspicion.Running, func(running CallInTurn) bool { return running.Call == key || running.Turn == key })
	}
}

// Suspect adds a suspicion to the one that the tree may have.
func (s *TreeState) Suspect(added Suspicion) {
	if old := s.Suspicion; old != nil {
		added = Suspicion{min(added.From, old.From), max(added.Until, old.Until), old.Reason, slices.Concat(old.Running, added.Running)}
	}
	s.Suspicion = &added
}

// recordsLost is the reason for doubt when earlier records are gone.
const recordsLost = "x7's records of this repository were damaged or deleted"

// Trees holds each working tree's TreeState.
type Trees struct {
	tx    *store.Tx
	today int64
}

// Get returns a tree's state, which is new if the tree has none.
func (t Trees) Get(tree Tree) *TreeState {
	state, found := decodeJSON[TreeState](t.tx.Get(treeBucket, string(tree.Key)))
	if lostAt := firstNumber(t.tx.Get(counterBucket, lostKey)); !found && lostAt > tree.Born {
		state.Suspect(Suspicion{Until: lostAt, Reason: recordsLost})
	}
	state.GitDir = tree.gitDir
	return &state
}

// Put stores a tree's state.
func (t Trees) Put(key TreeKey, state *TreeState) {
	state.LastUsed = t.today
	putJSON(t.tx, treeBucket, string(key), state)
}

// Suspect adds a suspicion to a tree that may not be at hand.
func (t Trees) Suspect(key TreeKey, suspicion Suspicion) {
	state, _ := decodeJSON[TreeState](t.tx.Get(treeBucket, string(key)))
	state.Suspect(suspicion)
	t.Put(key, &state)
}

// suspectAll gives a suspicion to every tree that existed before the records were lost.
func (t Trees) suspectAll(now time.Time) { t.tx.Put(counterBucket, lostKey, numbers(now.UnixNano())) }
