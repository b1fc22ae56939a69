package recovery

import (
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/forge"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/report"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

// A matcher finds the commits of a request that a forge's commit stands for, and counts it by them.
type matcher struct {
	client *git.Client
	reader *report.Reader
	heads  map[forge.Request]string

	originals map[string][]git.Commit // originals holds the requests' own commits, by their likeness.
	seen      map[string]bool         // seen holds the commits that have been found to be rebased.
	recovered []Recovered
}

// indexOriginals reads the commits of the requests that are not in the candidates' history.
func (m *matcher) indexOriginals(candidates []*candidate) error {
	m.originals = map[string][]git.Commit{}
	if len(m.heads) == 0 {
		return nil
	}
	revisions := slices.Sorted(maps.Values(m.heads))
	for _, c := range candidates {
		revisions = append(revisions, "^"+c.ID)
	}
	commits, err := readCommits(m.client, revisions, "--min-parents=1", "--max-parents=1")
	for _, commit := range commits {
		m.originals[likeness(commit)] = append(m.originals[likeness(commit)], commit)
	}
	return err
}

// match recovers a candidate. It returns why not, if the candidate names requests and is none of them.
func (m *matcher) match(c *candidate) (whyNot string, err error) {
	// An event names only the last of a request's rebased commits, so the others are sought below it.
	for commit := c.Commit; len(commit.Parents) == 1 && !m.seen[commit.ID]; {
		isRebased, err := m.matchRebased(commit)
		if err != nil {
			return "", err
		}
		if !isRebased {
			break
		}
		m.seen[commit.ID] = true
		commit, err = m.client.Commit(commit.Parents[0])
		if err != nil {
			return "", err
		}
	}
	if m.seen[c.ID] {
		return "", nil
	}
	var reasons []string
	for _, request := range c.requests {
		reason, err := m.matchSquash(c.Commit, request)
		if err != nil || reason == "" {
			return "", err
		}
		reasons = append(reasons, request.Ref()+" "+reason)
	}
	return strings.Join(reasons, "; "), nil
}

// matchRebased reports whether a commit repeats one of a request's. If it has kept its trailer, it gets
// a note only if the original's lines are known.
func (m *matcher) matchRebased(commit git.Commit) (bool, error) {
	isRebased := false
	for _, original := range m.originals[likeness(commit)] {
		change := step{from: original.Parents[0], to: original.ID}
		same, err := isSameChange(m.client, change, step{from: commit.Parents[0], to: commit.ID})
		if err != nil {
			return false, err
		}
		if !same {
			continue
		}
		isRebased = true
		net, hasCount, err := m.count(commit, change)
		if err != nil {
			return false, err
		}
		knowsLines := net.Record.Lines > 0 && !net.UpperBound
		lostTrailer := !strings.Contains(commit.Message, trailer.Key)
		if knowsLines || (hasCount && lostTrailer) {
			m.keep(commit, net, "", original.ID)
			break
		}
	}
	return isRebased, nil
}

// matchSquash recovers a commit as the squash of a request, or says what is wrong with the request.
func (m *matcher) matchSquash(commit git.Commit, request forge.Request) (whyNot string, err error) {
	const otherChange = "is some other change"
	head, found := m.heads[request]
	if !found {
		return "is not on the remote, or is no longer", nil
	}
	if head == commit.ID {
		return "", nil // The forge merged the request's own commits.
	}
	parent := commit.Parents[0]
	out, _ := m.client.Output(nil, "merge-base", parent, head) // It fails if the two share no history.
	base := strings.TrimSpace(string(out))
	if base == "" || base == head {
		return otherChange, nil
	}
	same, err := isSameChange(m.client, step{from: base, to: head}, step{from: parent, to: commit.ID})
	if err != nil || !same {
		return otherChange, err
	}
	net, hasCount, err := m.count(commit, step{from: parent, to: head})
	if err != nil || !hasCount {
		return "has no commit with a count", err
	}
	m.keep(commit, net, request.Ref(), head)
	return "", nil
}

// count counts a commit by the range of commits that it stands for.
func (m *matcher) count(commit git.Commit, originals step) (net report.Net, hasCount bool, err error) {
	branch, err := m.reader.ReadBranch(originals.from + ".." + originals.to)
	if err != nil || !branch.HasCount() {
		return report.Net{}, false, err
	}
	net, err = branch.NetIn(commit.ID, commit.Parents[0])
	return net, true, err
}

func (m *matcher) keep(commit git.Commit, net report.Net, ref, head string) {
	recovery := &notes.Recovery{Request: ref, Head: head, AI: net.AI, UpperBound: net.UpperBound, Unknown: net.Unknown}
	note := notes.Note{Commit: commit.ID, Record: net.Record, Recovery: recovery}
	m.recovered = append(m.recovered, Recovered{Note: note, Added: net.Added})
}
