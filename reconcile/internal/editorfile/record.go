package editorfile

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Record says what one base owns in one file. It marshals to JSON. The zero Record knows nothing.
type Record struct {
	Handlers []claim        `json:"handlers,omitempty"`
	Settings []settingClaim `json:"settings,omitempty"`
	// Displaced holds handlers that were removed in favour of a wanted one.
	Displaced []handler `json:"displaced,omitempty"`

	Origins     []origin `json:"origins,omitempty"`
	CreatedFile bool     `json:"createdFile,omitempty"`

	Snapshot *snapshot `json:"snapshot,omitempty"`
}

// empty reports whether the base owns nothing in the file, so that the Record need not be kept.
func (r Record) empty() bool { return len(r.Handlers) == 0 && len(r.Settings) == 0 }

func (r Record) counts() bool {
	return slices.ContainsFunc(r.Handlers, func(c claim) bool { return c.Counting != "" })
}

// claim is a handler that a base wants. The file holds it, or another base's version of it.
type claim struct {
	handler
	// Found is what stood in its place before x7 came; nil if nothing did.
	Found *handler `json:"found,omitempty"`
	// Twin is set if another hook on this event has the same command, so that the command alone does not find it.
	Twin bool `json:"twin,omitempty"`
}

// settingClaim is a setting that a base wants.
type settingClaim struct {
	setting
	// Old is the JSON that was there before x7 came; "" if nothing was.
	Old string `json:"old,omitempty"`
}

// snapshot restores what removing x7's entries cannot: an empty file, a null that was cleared,
// the place of a handler that made way. Whenever that removal gives the bytes whose hash is
// Stripped, nobody else has edited the file, and Original is the file without x7.
type snapshot struct {
	Stripped string `json:"stripped"`
	Original []byte `json:"original"` // nil, not empty, if there was no file
}

// original returns the file without x7, given the file with x7's entries removed.
func original(stripped []byte, records ...Record) []byte {
	sum := hash(stripped)
	for _, record := range records {
		if record.Snapshot != nil && record.Snapshot.Stripped == sum {
			return record.Snapshot.Original
		}
	}
	return stripped
}

func hash(data []byte) string {
	if data == nil {
		return "absent"
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
