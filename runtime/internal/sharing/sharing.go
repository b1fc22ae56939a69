// Package sharing brings a clone's notes up to date and exchanges them with a remote, on demand or
// during a push.
//
// It writes to refs/notes/ai, here and on the remote, and to no other ref.
package sharing

import (
	"context"
	"fmt"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/remote"
	"github.com/x7-code-line/x7/runtime/internal/report"
)

// A Result counts the notes that Sync wrote and exchanged.
type Result struct {
	Written, Received, Sent int
	Warnings                []string
}

// Sync writes the notes that some commits lack and that this machine's records can supply. It then takes
// in the remote's notes, and pushes those that the remote lacks. The revisions are as rev-list takes them.
func Sync(ctx context.Context, other remote.Remote, revisions []string, progress func(done, total int)) (Result, error) {
	var result Result
	var err error
	result.Written, err = supplyNotes(other, revisions, progress)
	if err != nil {
		result.Warnings = append(result.Warnings, "no missing notes were written: "+err.Error())
	}

	client := git.New(other.Machine, other.Repo)
	defer client.Close()
	merge, err := notes.Sync(ctx, client, other)
	if err != nil {
		return result, err
	}
	result.Received, result.Sent = merge.Received, merge.ToSend
	for _, commit := range merge.Disputed {
		warning := fmt.Sprintf("another tool's note on commit %.12s differs here and on %s, so each keeps its own", commit, other)
		result.Warnings = append(result.Warnings, warning)
	}
	return result, nil
}

func supplyNotes(other remote.Remote, revisions []string, progress func(done, total int)) (int, error) {
	if len(revisions) == 0 {
		return 0, nil
	}
	reader, err := report.Open(other.Machine, other.Repo, nil)
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	return reader.SupplyNotes(revisions, progress)
}
