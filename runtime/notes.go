package runtime

import (
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/schemas"
)

// NotesOptions names commits of the repository around Machine.Dir.
type NotesOptions struct {
	Machine  schemas.Machine
	Range    string                // "" for all of HEAD
	Progress func(done, total int) // may be nil
}

// NotesResult counts the commits in which this machine knows agents' lines.
type NotesResult struct {
	Written, Unchanged int
	Foreign            int // they have another tool's note, which stays
	Warnings           []string
}

// WriteNotes writes Git AI notes under refs/notes/ai from this machine's records.
func WriteNotes(options NotesOptions) (NotesResult, error) {
	reader, err := openReport(options.Machine, nil)
	if err != nil {
		return NotesResult{}, err
	}
	defer reader.Close()
	total := reader.Size(options.Range)
	outcomes, err := reader.WriteNotes(options.Range, func(done int) {
		if options.Progress != nil {
			options.Progress(done, total)
		}
	})
	return NotesResult{outcomes[notes.Written], outcomes[notes.Unchanged], outcomes[notes.Foreign], reader.Warnings()}, err
}
