package notes

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/remote"
)

// maxAttempts is how often Sync tries. Each race that it loses, someone else has won.
const maxAttempts = 12

// Sync fetches a remote's notes, merges them with this clone's, and pushes what the remote lacks.
// What it has received stays, even if the push fails.
func Sync(ctx context.Context, client *git.Client, other remote.Remote) (Merge, error) {
	var merge Merge
	var failure error
	var lastFetched string
	received := 0
	for attempt := range maxAttempts {
		fetched, err := other.Fetch(ctx, []string{Ref})
		if err != nil {
			return merge, err
		}
		// A push that failed although the remote's notes have not moved was refused, and would be again.
		if failure != nil && fetched[Ref] == lastFetched && !isLockFailure(failure) {
			return merge, failure
		}
		lastFetched = fetched[Ref]

		merge, failure = MergeFrom(client, lastFetched)
		received += merge.Received
		merge.Received = received
		if failure == nil && merge.ToSend > 0 {
			failure = other.Push(ctx, merge.shared, Ref)
		}
		if failure == nil || ctx.Err() != nil {
			return merge, failure
		}
		// A random wait keeps those who lost the same race from meeting again.
		time.Sleep(rand.N(time.Duration(attempt+1) * 40 * time.Millisecond))
	}
	return merge, fmt.Errorf("the notes kept changing through %d attempts: %w", maxAttempts, failure)
}

// isLockFailure reports whether another process was moving the ref, here or on the remote.
func isLockFailure(err error) bool {
	return strings.Contains(err.Error(), "cannot lock ref")
}
