// Package recovery writes the notes of commits that a forge squashed or rebased, from the commits of their
// pull requests.
//
// It fetches from the user's remote and writes to refs/notes/ai. It pushes nothing.
package recovery

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/forge"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/remote"
	"github.com/x7-code-line/x7/runtime/internal/report"
)

// Options selects the commits to recover, in the repository that the Remote is reached from.
type Options struct {
	Remote   remote.Remote
	Range    string // Range is "" for what the CI event names, or else all of HEAD.
	Ignore   []string
	Progress func(done, total int)
}

// A Result tells what became of the commits that name a request or were found in one.
type Result struct {
	Written   []Recovered
	Unchanged int // Unchanged counts the commits that keep the note they had.
	Failed    int // Each of these has a warning that says why.
	Warnings  []string
}

// Recovered is a commit's new note.
type Recovered struct {
	notes.Note
	Added int
}

// A run is one call of Run.
type run struct {
	Options
	client *git.Client
	heads  map[forge.Request]string // heads holds the last commit of each request that the remote has.
	result Result
}

// Run recovers what it can. A request that is gone, or is some other change, is only a warning.
func Run(ctx context.Context, options Options) (Result, error) {
	r := &run{Options: options, client: git.New(options.Remote.Machine, options.Remote.Repo), heads: map[forge.Request]string{}}
	defer r.client.Close()
	err := r.deepen(ctx)
	if err != nil {
		return Result{}, err
	}
	candidates, err := listCandidates(r.client, r.Range, r.readEvent())
	if err != nil || len(candidates) == 0 {
		return r.result, err
	}
	candidates, err = r.fetchRequests(ctx, candidates)
	if err != nil {
		return Result{}, err
	}
	recovered, err := r.countAll(candidates)
	if err != nil {
		return Result{}, r.explainMissingObjects(err)
	}
	err = r.write(recovered)
	return r.result, err
}

func (r *run) warn(format string, args ...any) {
	r.result.Warnings = append(r.result.Warnings, fmt.Sprintf(format, args...))
}

// deepen completes a shallow clone, which has neither a commit's parent nor the point where a request began.
func (r *run) deepen(ctx context.Context) error {
	_, err := os.Stat(filepath.Join(r.client.CommonDir, "shallow"))
	if os.IsNotExist(err) {
		return nil
	}
	err = r.Remote.Unshallow(ctx)
	if err != nil {
		return fmt.Errorf("this clone is shallow and could not be deepened: %w. Clone it whole, "+
			"with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab", err)
	}
	return nil
}

// explainMissingObjects adds the way out to a failure in a partial clone, which lacks the files' old versions.
func (r *run) explainMissingObjects(failure error) error {
	packs, _ := fs.Glob(os.DirFS(r.client.CommonDir), "objects/pack/*.promisor") // The pattern is valid.
	if len(packs) == 0 {
		return failure
	}
	return fmt.Errorf("%w. This is a partial clone: clone it with no --filter", failure)
}

func (r *run) readEvent() forge.Event {
	event, err := forge.ReadEvent(r.Remote.Machine)
	if err != nil {
		r.warn("the CI event is left out: %v", err)
	}
	if event.NotMerged && r.Range == "" {
		r.warn("pull request %d has not been merged, so there is nothing to recover", event.Request.Number)
	}
	return event
}

// A rebased commit names no request, so the latest ones are searched: one for each such commit, and extraSearched more.
const extraSearched = 200

// fetchRequests fetches the remote's notes and the candidates' requests, in one go. It returns the candidates
// that still need a note.
func (r *run) fetchRequests(ctx context.Context, candidates []*candidate) ([]*candidate, error) {
	candidates, err := r.dropSettled(candidates)
	if err != nil || len(candidates) == 0 {
		return nil, err
	}
	var requests []forge.Request
	mayBeRebased := 0
	for _, c := range candidates {
		requests = append(requests, c.requests...)
		if len(c.requests) == 0 && statedCount(c.Commit) > 0 {
			mayBeRebased++
		}
	}
	if mayBeRebased > 0 {
		listed, err := r.Remote.List(ctx, forge.RefPatterns()...)
		if err != nil {
			return nil, err
		}
		requests = append(requests, forge.Latest(listed, mayBeRebased+extraSearched)...)
	}

	refs := []string{notes.Ref}
	for _, request := range requests {
		refs = append(refs, request.Ref())
	}
	slices.Sort(refs)
	fetched, err := r.Remote.Fetch(ctx, slices.Compact(refs))
	if err != nil {
		return nil, err
	}
	for _, request := range requests {
		head, found := fetched[request.Ref()]
		if found {
			r.heads[request] = head
		}
	}
	_, err = notes.MergeFrom(r.client, fetched[notes.Ref])
	if err != nil {
		return nil, err
	}
	return r.dropSettled(candidates)
}

func (r *run) dropSettled(candidates []*candidate) ([]*candidate, error) {
	blobs, err := notes.List(r.client)
	if err != nil {
		return nil, err
	}
	var open []*candidate
	for _, c := range candidates {
		settled, err := isSettled(r.client, c.Commit, blobs[c.ID])
		switch {
		case err != nil:
			return nil, err
		case !settled:
			open = append(open, c)
		case len(c.requests) > 0:
			r.result.Unchanged++
		}
	}
	return open, nil
}

func (r *run) countAll(candidates []*candidate) ([]Recovered, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	reader, err := report.Open(r.Remote.Machine, r.Remote.Repo, r.Ignore)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	m := &matcher{client: r.client, reader: reader, heads: r.heads, seen: map[string]bool{}}
	err = m.indexOriginals(candidates)
	if err != nil {
		return nil, err
	}
	for i, c := range candidates {
		r.Progress(i, len(candidates))
		whyNot, err := m.match(c)
		if err != nil {
			return nil, err
		}
		if whyNot != "" {
			r.result.Failed++
			r.warn("commit %.12s is not recovered: %s", c.ID, whyNot)
		}
	}
	r.result.Warnings = append(r.result.Warnings, reader.Warnings()...)
	return m.recovered, nil
}

func (r *run) write(recovered []Recovered) error {
	wanted := make([]notes.Note, len(recovered))
	for i := range recovered {
		wanted[i] = recovered[i].Note
	}
	outcomes, err := notes.WriteAll(r.client, wanted)
	for i, outcome := range outcomes {
		if outcome == notes.Written {
			r.result.Written = append(r.result.Written, recovered[i])
		} else {
			r.result.Unchanged++
		}
	}
	return err
}
