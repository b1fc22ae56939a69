package linedb

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/store"
)

// digest returns 16 bytes that stand for the parts.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(sum[:16])
}

// shortKeyBytes is the length of a digest that only has to tell a few things apart.
const shortKeyBytes = 8

// numberKey returns a key that sorts as the number does.
func numberKey(n uint64) string { return string(binary.BigEndian.AppendUint64(nil, n)) }

const secondsPerDay = 24 * 60 * 60

func dayOf(moment time.Time) int64 { return moment.Unix() / secondsPerDay }

// decodeJSON reports whether there is a record. The store has checked that it is as it was written.
func decodeJSON[T any](data []byte) (record T, found bool) {
	found = data != nil && json.Unmarshal(data, &record) == nil
	return record, found
}

func putJSON[T any](tx *store.Tx, bucket store.Bucket, key string, record T) {
	data, err := json.Marshal(record)
	if err != nil {
		panic(err) // The records hold only strings, numbers and lists.
	}
	tx.Put(bucket, key, data)
}

// fields is a binary record: varints, and strings after their length. A field past the end reads as zero,
// so a later format may add fields there.
type fields []byte

func numbers(all ...int64) (f fields) {
	for _, n := range all {
		f = binary.AppendVarint(f, n)
	}
	return f
}

func (f fields) withText(text string) fields {
	return append(binary.AppendVarint(f, int64(len(text))), text...)
}

func (f fields) withFlag(set bool) fields {
	if set {
		return binary.AppendVarint(f, 1)
	}
	return binary.AppendVarint(f, 0)
}

func (f *fields) number() int64 {
	n, size := binary.Varint(*f)
	*f = (*f)[max(size, 0):]
	return n
}

func (f *fields) flag() bool { return f.number() == 1 }

func (f *fields) text() string {
	length := min(max(f.number(), 0), int64(len(*f)))
	text := string((*f)[:length])
	*f = (*f)[length:]
	return text
}

// firstNumber returns the number that a record starts with, or 0.
func firstNumber(data fields) int64 { return data.number() }
