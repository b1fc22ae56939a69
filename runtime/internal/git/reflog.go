package git

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Move is an entry of a reflog.
type Move struct {
	From, To string    // From is "" for the first.
	At       time.Time // It is exact to the second.
	Why      string    // such as "commit (amend): subject"
}

// MayBeAfter reports whether the move may have been made after a moment, which is in nanoseconds.
func (m Move) MayBeAfter(moment int64) bool { return m.At.Add(time.Second).UnixNano() > moment }

// A Reflog reads where HEAD and the stash have been.
type Reflog struct{ client *Client }

// Reflog returns the reflogs of the client's working tree.
func (c *Client) Reflog() Reflog { return Reflog{c} }

// maxLog is how much of a reflog's end is read.
const maxLog = 64 << 10

// maxStashes is how many of the latest stashes are looked at.
const maxStashes = 20

// Stashes returns the latest stashes, the newest first. Each is the To of its entry.
func (r Reflog) Stashes() []Move {
	var moves []Move
	if r.client.Reftable() {
		moves = r.askGit("refs/stash", maxStashes)
	} else {
		moves = readMoves(filepath.Join(r.client.CommonDir, "logs", "refs", "stash"), 0)
	}
	moves = moves[max(0, len(moves)-maxStashes):]
	slices.Reverse(moves)
	return moves
}

// Position returns how far HEAD's reflog has got.
func (r Reflog) Position() int64 {
	if r.client.Reftable() {
		out, _ := r.client.Output(nil, "rev-list", "--count", "--walk-reflogs", "HEAD", "--") // It fails before the first commit.
		count, _ := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
		return count
	}
	info, err := os.Stat(filepath.Join(r.client.GitDir, "logs", "HEAD"))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Since returns the latest moves of HEAD after a Position, the oldest first.
func (r Reflog) Since(position int64) []Move {
	if r.client.Reftable() {
		return r.askGit("HEAD", int(min(r.Position()-position, 200)))
	}
	return readMoves(filepath.Join(r.client.GitDir, "logs", "HEAD"), position)
}

// Latest returns the last few moves of HEAD, the oldest first.
func (r Reflog) Latest() []Move {
	if r.client.Reftable() {
		return r.askGit("HEAD", 8)
	}
	return r.Since(max(0, r.Position()-2<<10))
}

func readMoves(path string, offset int64) (moves []Move) {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size <= offset {
		return nil
	}
	offset = max(offset, size-maxLog)
	data := make([]byte, size-offset)
	read, _ := file.ReadAt(data, offset)
	for line := range strings.Lines(string(data[:read])) {
		entry, why, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		words := strings.Fields(entry) // They are two ids, a name and address, the time and its zone.
		// The first line may have lost its start.
		if len(words) >= 4 && len(words[0]) >= 40 && len(words[0]) == len(words[1]) {
			moves = append(moves, Move{From: blobID("100", words[0]), To: words[1], At: unixTime(words[len(words)-2]), Why: why})
		}
	}
	return moves
}

func (r Reflog) askGit(ref string, count int) (moves []Move) {
	if count <= 0 {
		return nil
	}
	out, _ := r.client.Output(nil, "log", "--walk-reflogs", "--no-show-signature", "-z", "--date=unix", "--format=%H %gd %gs",
		"-n", strconv.Itoa(count+1), ref, "--") // It fails if there is no such ref.
	from := ""
	for _, entry := range slices.Backward(fields(out)) {
		to, rest, _ := strings.Cut(entry, " ")
		selector, why, _ := strings.Cut(rest, "} ") // The selector is such as HEAD@{1700000000}.
		_, seconds, _ := strings.Cut(selector, "@{")
		moves = append(moves, Move{From: from, To: to, At: unixTime(seconds), Why: why})
		from = to
	}
	return moves[max(0, len(moves)-count):]
}

func unixTime(seconds string) time.Time {
	number, _ := strconv.ParseInt(seconds, 10, 64)
	return time.Unix(number, 0)
}
