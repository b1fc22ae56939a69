// Package format is the seam between the hooks that an editor should have and the kind of file that
// holds them. It defines what is wanted (Want), what x7 remembers of a file (Record), and the Format
// that turns both into bytes. It touches nothing.
package format

import "github.com/x7-code-line/x7/schemas"

// Format is one way of keeping hooks in a file.
type Format interface {
	// Patch returns the file as it should be. It reads nothing but the request, and guarantees that:
	//
	//   - patching its own result changes nothing;
	//   - a file that already means what is wanted comes back byte for byte;
	//   - the zero Want restores a file that nobody else has edited, and loses none of the user's edits in any other.
	Patch(Request) (Result, error)
}

// Request asks a Format to bring one file in line for one base.
type Request struct {
	Editor *schemas.Editor
	// Current is the file's content, or nil if there is no file.
	Current []byte
	Want    Want
	// Record is what the base owned in the file after its last apply.
	Record Record
	// Others are the Records of the other bases that own something in the file. What they want stays,
	// and the last base to leave restores the file.
	Others []Record
}

// Records returns the base's own Record, followed by those of the other bases.
func (r Request) Records() []Record { return append([]Record{r.Record}, r.Others...) }

// Result is a patched file.
type Result struct {
	// Data is nil if the file should not exist.
	Data []byte
	// Record must be kept even if Data is unchanged.
	Record   Record
	Warnings []string
}
