package runtime

import (
	"context"
	"fmt"

	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/recovery"
	"github.com/x7-code-line/x7/runtime/internal/remote"
	"github.com/x7-code-line/x7/runtime/internal/sharing"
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

// RemoteOptions names the repository around Machine.Dir, and one of its remotes.
type RemoteOptions struct {
	Machine schemas.Machine
	// Remote is a name or a URL. With "", it is the current branch's remote, origin, or the only one.
	Remote   string
	Progress func(done, total int) // Progress may be nil.
}

func (o *RemoteOptions) open(ctx context.Context) (remote.Remote, error) {
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	repo, err := historyAround(o.Machine.Dir)
	if err != nil {
		return remote.Remote{}, err
	}
	return remote.Choose(ctx, o.Machine, repo, o.Remote)
}

// SyncResult counts the notes that SyncNotes wrote and exchanged.
type SyncResult struct {
	Remote                  string
	Written, Received, Sent int
	Warnings                []string
}

// SyncNotes writes the notes that this machine's records can supply, takes in a remote's notes, and pushes
// those that the remote lacks. It never drops or changes another tool's note.
func SyncNotes(ctx context.Context, options RemoteOptions) (SyncResult, error) {
	other, err := options.open(ctx)
	if err != nil {
		return SyncResult{}, err
	}
	result, err := sharing.Sync(ctx, other, []string{"HEAD", "--branches"}, options.Progress)
	if err != nil {
		err = fmt.Errorf("the notes are not shared, and stay in this clone: %w", err)
	}
	return SyncResult{other.String(), result.Written, result.Received, result.Sent, result.Warnings}, err
}

// RecoverOptions selects the commits that a forge may have made.
type RecoverOptions struct {
	RemoteOptions
	Range  string   // Range is "" for what the CI event names, and outside CI for all of HEAD.
	Ignore []string // Ignore is as in StatusOptions.
}

// RecoveredCommit is a commit that has got its note.
type RecoveredCommit struct {
	Commit  string
	Request string // Request is the ref of the squashed request, or "" for a rebased commit.
	Lines
	UpperBound bool
}

// RecoverResult tells what became of the commits that stand for a request.
type RecoverResult struct {
	Written   []RecoveredCommit
	Unchanged int // Unchanged counts the commits that keep the note they had.
	Failed    int // Each of these has a warning that says why.
	Warnings  []string
}

// RecoverNotes writes the note of each commit that a forge squashed or rebased, from the commits of its request.
// It fetches those and the remote's notes, and deepens a shallow clone. It pushes nothing.
func RecoverNotes(ctx context.Context, options RecoverOptions) (RecoverResult, error) {
	other, err := options.open(ctx)
	if err != nil {
		return RecoverResult{}, err
	}
	found, err := recovery.Run(ctx, recovery.Options{Remote: other, Range: options.Range, Ignore: options.Ignore, Progress: options.Progress})
	result := RecoverResult{Unchanged: found.Unchanged, Failed: found.Failed, Warnings: found.Warnings}
	for _, written := range found.Written {
		count := written.Recovery
		result.Written = append(result.Written, RecoveredCommit{
			Commit: written.Commit, Request: count.Request,
			Lines: Lines{AI: count.AI + count.Unknown, Added: written.Added}, UpperBound: !count.IsExact(),
		})
	}
	return result, err
}
