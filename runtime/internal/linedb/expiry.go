package linedb

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/store"
)

// These say how long records are kept. The lines of uncommitted files, the authors of batches and the
// records of commits are kept for good.
const (
	versionDays      = 365
	versionBytes     = 16 << 20
	conversationDays = 90
	periodDays       = 90
	removedTreeDays  = 30
)

// ExpiryIsDue holds once a day, and when 5,000 numbers have been given out since Expire last ran.
func (tx *Tx) ExpiryIsDue() bool {
	const numbersBetween = 5_000
	last := fields(tx.raw.Get(counterBucket, upkeepKey))
	day, counter := last.number(), last.number()
	return day != dayOf(tx.db.now) || int64(tx.Counter.Last())-counter >= numbersBetween
}

// Expire drops the records that have outlived their bounds.
func (tx *Tx) Expire() {
	today := dayOf(tx.db.now)
	tx.raw.Put(counterBucket, upkeepKey, numbers(today, int64(tx.Counter.Last())))
	expireVersions(tx.raw, today)
	for key, data := range tx.raw.Scan(conversationBucket, "") {
		standsForEditor := strings.HasSuffix(key, "\x00")
		if today-firstNumber(data)/secondsPerDay > conversationDays && !standsForEditor {
			tx.raw.Delete(conversationBucket, key)
		}
	}
	for key, data := range tx.raw.Scan(periodBucket, "") {
		if today-firstNumber(data)/nanosecondsPerDay > periodDays {
			tx.raw.Delete(periodBucket, key)
		}
	}
	for key, data := range tx.raw.Scan(treeBucket, "") {
		state, _ := decodeJSON[TreeState](data)
		isRemoved := !exists(filepath.Join(tx.db.commonDir, filepath.FromSlash(state.GitDir)))
		if isRemoved && today-state.LastUsed > removedTreeDays {
			deleteTree(tx, TreeKey(key))
		}
	}
}

func deleteTree(tx *Tx, tree TreeKey) {
	for path := range tx.Files.All(tree) {
		tx.Files.Delete(tree, path)
	}
	for _, run := range tx.Pool.All(tree) {
		tx.Pool.Delete(tree, run)
	}
	tx.raw.Delete(treeBucket, string(tree))
}

// expireVersions drops whole days, the oldest first, and never today's.
func expireVersions(tx *store.Tx, today int64) {
	bytesByDay := map[int64]int{}
	for key, data := range tx.Scan(versionBucket, "") {
		bytesByDay[firstNumber(data)] += len(key) + len(data)
	}
	oldestKept, total := today-versionDays, 0
	days := slices.Sorted(maps.Keys(bytesByDay))
	for _, day := range slices.Backward(days) {
		total += bytesByDay[day]
		if total > versionBytes {
			oldestKept = max(oldestKept, min(day+1, today))
		}
	}
	if len(days) == 0 || days[0] >= oldestKept {
		return
	}
	for key, data := range tx.Scan(versionBucket, "") {
		if firstNumber(data) < oldestKept {
			tx.Delete(versionBucket, key)
		}
	}
}
