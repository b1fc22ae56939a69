package format

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// Record says what one base owns in one file. The zero Record knows nothing. It is stored as JSON, so
// the tags in this file are a stored format.
type Record struct {
	// Whole is set for a file that x7 owns whole. The other fields describe a merged file.
	Whole *WholeFile `json:"whole,omitempty"`

	// Overriding is as in Want.
	Overriding bool `json:"overriding,omitempty"`

	Handlers []Claim        `json:"handlers,omitempty"`
	Settings []SettingClaim `json:"settings,omitempty"`
	// Displaced holds the handlers that were removed in favour of a wanted one.
	Displaced   []Handler   `json:"displaced,omitempty"`
	Containers  []Container `json:"origins,omitempty"`
	CreatedFile bool        `json:"createdFile,omitempty"`
	Snapshot    *Snapshot   `json:"snapshot,omitempty"`
}

// Empty reports whether the base owns nothing in the file.
func (r Record) Empty() bool { return r.Whole == nil && !r.HasEntries() }

// HasEntries reports whether the base has merged handlers or settings into the file.
func (r Record) HasEntries() bool { return len(r.Handlers) > 0 || len(r.Settings) > 0 }

// Counts reports whether the base has a counting hook in the file.
func (r Record) Counts() bool {
	return slices.ContainsFunc(r.Handlers, func(c Claim) bool { return c.Counting != "" })
}

// WholeFile is what x7 remembers of a file that it owns whole.
type WholeFile struct {
	// Digest identifies the content that x7 last wrote or found in order. Any other content is someone's edit.
	Digest string `json:"digest"`
	// Created is false if the file was there before x7, as when a teammate committed it.
	Created bool `json:"created,omitempty"`
}

// Handler is a Hook as a JSON file spells it.
type Handler struct {
	// A declared hook has its name in Hook. A counting hook has in Counting the x7 command that it runs.
	Hook     string `json:"hook,omitempty"`
	Counting string `json:"counting,omitempty"`
	Event    string `json:"event"`
	Matcher  string `json:"matcher,omitempty"`
	Call
	// Fields is the handler's whole JSON object, without the matcher.
	Fields   string   `json:"fields"`
	Replaces []string `json:"-"`
}

// TakesOver reports whether a command is an older spelling of the handler's.
func (h Handler) TakesOver(command string) bool {
	return slices.ContainsFunc(h.Replaces, func(old string) bool { return strings.TrimSpace(old) == command })
}

// Claim is a handler that a base wants. The file holds it, or another base's version of it.
type Claim struct {
	Handler
	// Found is what stood in its place before x7 came, or nil.
	Found *Handler `json:"found,omitempty"`
	// CommandRepeats is set if another handler on this event has the same command, so that the command alone does not find it.
	CommandRepeats bool `json:"twin,omitempty"`
}

// Setting is one leaf of a JSON object that is merged into a file.
type Setting struct {
	Path jsonedit.Path `json:"path"`
	Role Role          `json:"role"`
	// Value is in JSON.
	Value string `json:"value"`
}

// Role says what a Setting demands of the file.
type Role string

// The roles of a Setting.
const (
	Scalar         Role = "scalar"    // The member at Path has this value.
	Item           Role = "item"      // The list at Path holds this value.
	EmptyContainer Role = "container" // The member at Path is an object or a list, as Value is.
	Required       Role = "required"  // The member at Path has some value, or the editor ignores the file.
)

// SettingClaim is a setting that a base wants.
type SettingClaim struct {
	Setting
	// Old is the JSON that was there before x7 came, or "" if nothing was.
	Old string `json:"old,omitempty"`
}

// Container is what x7 must know of an object or a list to leave it as it was. A container that held
// something of the user's needs no such note.
type Container struct {
	Path jsonedit.Path `json:"path"`
	// Created is set if x7 made it. Otherwise it was there, and held nothing but Space.
	Created bool   `json:"made,omitempty"`
	Space   string `json:"space,omitempty"`
}

// Snapshot restores what removing x7's entries cannot: an empty file, a null that was cleared, or
// the place of a handler that made way. Whenever that removal gives the bytes whose hash is
// Stripped, nobody else has edited the file, and Original is the file without x7.
type Snapshot struct {
	Stripped string `json:"stripped"`
	// Original is nil, and not merely empty, if there was no file.
	Original []byte `json:"original"`
}
