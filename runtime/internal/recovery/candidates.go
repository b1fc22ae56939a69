package recovery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/forge"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

// A candidate is a commit that a forge may have made.
type candidate struct {
	git.Commit
	requests []forge.Request // requests lists those that it may stand for, the likeliest first.
}

// chooseRange returns the commits to look at, as rev-list takes them, and the commit that the event's request
// became. An event may name commits that this clone lacks, as after a forced push.
func chooseRange(client *git.Client, span string, event forge.Event) (revisions []string, merged string, err error) {
	if strings.HasPrefix(span, "-") {
		return nil, "", fmt.Errorf("%q is not a revision or a range, such as HEAD~10..HEAD", span)
	}
	after, err := client.Commit(event.After)
	if err == nil && after.ID == "" {
		after, err = client.Commit("HEAD")
	}
	if err != nil {
		return nil, "", err
	}
	before, err := client.Commit(event.Before)
	switch {
	case span != "":
		revisions = []string{span}
	case after.ID == "" || event.NotMerged:
	case before.ID != "":
		revisions = []string{before.ID + ".." + after.ID}
	case event.Request.Number != 0:
		revisions = []string{"--max-count=1", after.ID}
	default:
		revisions = []string{after.ID}
	}
	return revisions, after.ID, err
}

// listCandidates returns the commits of a range that have one parent, the newest first.
func listCandidates(client *git.Client, span string, event forge.Event) ([]*candidate, error) {
	revisions, merged, err := chooseRange(client, span, event)
	if err != nil || revisions == nil {
		return nil, err
	}
	commits, err := readCommits(client, nil, revisions...)
	if err != nil {
		return nil, err
	}
	var candidates []*candidate
	byID := map[string]*candidate{}
	for _, commit := range commits {
		requests := forge.MentionedIn(commit.Message)
		if commit.ID == merged && event.Request.Number != 0 && !event.NotMerged {
			requests = slices.Insert(requests, 0, event.Request)
		}
		// GitLab names the request in a merge commit, whose second parent is the squash.
		if len(commit.Parents) == 2 && len(requests) > 0 {
			commit, err = client.Commit(commit.Parents[1])
			if err != nil {
				return nil, err
			}
		}
		if len(commit.Parents) != 1 {
			continue
		}
		if byID[commit.ID] == nil {
			byID[commit.ID] = &candidate{Commit: commit}
			candidates = append(candidates, byID[commit.ID])
		}
		byID[commit.ID].addRequests(requests)
	}
	return candidates, nil
}

func (c *candidate) addRequests(requests []forge.Request) {
	for _, request := range requests {
		if !slices.Contains(c.requests, request) {
			c.requests = append(c.requests, request)
		}
	}
}

// readCommits returns the commits that rev-list names. More revisions may be given as lines of input.
func readCommits(client *git.Client, input []string, args ...string) ([]git.Commit, error) {
	args = slices.Concat([]string{"rev-list", "--stdin"}, args, []string{"--"})
	out, err := client.Output([]byte(strings.Join(input, "\n")+"\n"), args...)
	if err != nil {
		return nil, err
	}
	var commits []git.Commit
	for id := range strings.FieldsSeq(string(out)) {
		commit, err := client.Commit(id)
		if err != nil {
			return nil, err
		}
		commits = append(commits, commit)
	}
	return commits, nil
}

// statedCount returns the count that a commit's message ends with, or 0.
func statedCount(commit git.Commit) int {
	count, _ := trailer.Parse(commit.Message, "#", false).Count()
	return count
}

// isSettled reports whether a commit has a note that recovering could not improve, or may not replace.
// noteBlob is "" if it has none.
func isSettled(client *git.Client, commit git.Commit, noteBlob string) (bool, error) {
	if noteBlob == "" {
		return false, nil
	}
	object, err := client.Read(noteBlob)
	note := notes.Summarize(string(object.Data), commit.ID)
	switch {
	case note.Foreign:
		return true, err
	case note.Recovery != nil:
		return note.Recovery.IsExact() && note.WithAgent == note.Recovery.AI, err
	default:
		return note.Lines == statedCount(commit), err
	}
}

// likeness is what a forge keeps of a commit when it rebases it.
func likeness(commit git.Commit) string {
	subject, _, _ := strings.Cut(commit.Message, "\n")
	return commit.AuthorDate + " " + strings.TrimSpace(subject)
}
