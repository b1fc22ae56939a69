package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

const (
	// maxRecordStart is how much of each record is searched for the fields of a header.
	maxRecordStart = 16 << 10
	// maxHeaderSearch leaves room for a first prompt with pictures, which comes before the working folder.
	maxHeaderSearch = 32 << 20

	// The model is nearly always in the short tail. The long one allows for a large tool call after it.
	shortTail, longTail = 32 << 10, 1 << 20
)

// header is what the first records of a transcript say about its conversation. Any field may be missing.
type header struct {
	id, cwd string
	started time.Time
}

// readHeader reads a transcript until it has the conversation's id and, where the format records it, the folder.
func readHeader(format schemas.Transcripts, path string) header {
	var head header
	file, _ := openRegular(path)
	if file == nil {
		return head
	}
	defer func() { _ = file.Close() }()
	reader := bufio.NewReaderSize(io.LimitReader(file, maxHeaderSearch), maxRecordStart)

	if filepath.Ext(path) == ".json" {
		// The whole file is one record, indented over many lines.
		record, _ := reader.Peek(maxRecordStart)
		head.fillFrom(format, record)
		return head
	}
	for {
		record, err := reader.ReadSlice('\n')
		head.fillFrom(format, record)
		if head.id != "" && (head.cwd != "" || format.Cwd == "") {
			return head
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		if err != nil {
			return head
		}
	}
}

// fillFrom takes from a record the fields that the header still lacks.
func (h *header) fillFrom(format schemas.Transcripts, record []byte) {
	for _, path := range format.ID {
		if h.id == "" {
			h.id = field(record, path)
		}
	}
	h.cwd = cmp.Or(h.cwd, field(record, format.Cwd))
	if h.started.IsZero() {
		h.started, _ = time.Parse(time.RFC3339, field(record, format.Started))
	}
}

// Model returns the model that gave the latest reply to an agent or its subagent in the transcript at path.
// It returns "" if the last megabyte of the file names none.
func Model(editor *schemas.Editor, path, subagent string) string {
	if editor.Transcripts.Model == "" {
		return ""
	}
	// An editor marks the replies that it makes up itself with a name such as "<synthetic>".
	record, _ := lastRecordWhere(path, func(record []byte) bool {
		model := field(record, editor.Transcripts.Model)
		return model != "" && !strings.HasPrefix(model, "<") && field(record, editor.Transcripts.Subagent) == subagent
	})
	return field(record, editor.Transcripts.Model)
}

// LastFailure returns when a command last ran and failed in the transcript at path, or the zero time if
// none has in its last megabyte. isRecorded is false if there is no such transcript.
func LastFailure(editor *schemas.Editor, path string) (at time.Time, isRecorded bool) {
	record, isRecorded := lastRecordWhere(path, func(record []byte) bool { return field(record, editor.Transcripts.Failure) != "" })
	at, _ = time.Parse(time.RFC3339, field(record, editor.Transcripts.Started))
	return at, isRecorded
}

// lastRecordWhere returns the last record that passes a test, or nil, and whether the file could be opened.
func lastRecordWhere(path string, test func(record []byte) bool) (found []byte, isOpened bool) {
	file, size := openRegular(path)
	if file == nil {
		return nil, false
	}
	defer func() { _ = file.Close() }()

	for _, length := range []int64{shortTail, longTail} {
		for _, record := range slices.Backward(lastRecords(file, size, length)) {
			if test(record) {
				return record, true
			}
		}
	}
	return nil, true
}

// lastRecords returns the records that begin within the last length bytes of a file.
func lastRecords(file *os.File, size, length int64) [][]byte {
	tail := make([]byte, min(size, length))
	count, _ := file.ReadAt(tail, size-int64(len(tail)))
	records := bytes.Split(tail[:count], []byte("\n"))
	if size > length {
		return records[1:]
	}
	return records
}

// field returns the string at a dotted path in a record, or "". The record may be cut short after the field.
func field(record []byte, path string) string {
	if path == "" || !bytes.HasPrefix(record, []byte("{")) {
		return ""
	}
	return gjson.GetBytes(record, path).Str
}

// openRegular opens a regular file and gives its size. It returns nil for anything else: opening a pipe would hang.
func openRegular(path string) (*os.File, int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0
	}
	return file, info.Size()
}
