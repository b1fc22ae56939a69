package notes

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A Merge is the result of taking a remote's notes into this clone's.
type Merge struct {
	Received int      // Received is how many notes this clone has gained or had replaced.
	ToSend   int      // ToSend is how many the remote lacks.
	Disputed []string // Disputed lists the commits on which each side has a different note of another tool's.

	shared string // shared is the commit that the remote's ref should move to.
}

// A merger holds the three versions of the notes. The remote's are the starting point, so that nothing
// of theirs is lost: a note that was removed here comes back.
type merger struct {
	client              *git.Client
	local, remote, base snapshot
}

// MergeFrom takes in the notes of a fetched commit of a remote's notes ref, or of none if it is "".
func MergeFrom(client *git.Client, fetched string) (Merge, error) {
	m, err := newMerger(client, fetched)
	if err != nil {
		return Merge{}, err
	}
	outgoing, disputed, err := m.sortLocalChanges()
	if err != nil {
		return Merge{}, err
	}
	result := Merge{ToSend: len(outgoing)}
	for commit, theirs := range m.remote.files {
		_, isSent := outgoing[commit]
		_, isDisputed := disputed[commit]
		switch {
		case isDisputed:
			result.Disputed = append(result.Disputed, commit)
		case !isSent && theirs.blob != m.local.files[commit].blob:
			result.Received++
		}
	}
	slices.Sort(result.Disputed)

	result.shared, err = m.build(m.remote, outgoing)
	if err != nil {
		return Merge{}, err
	}
	mine := result.shared
	if len(disputed) > 0 {
		// This clone keeps its side of each dispute in a commit that is never pushed.
		shared, err := readSnapshot(client, result.shared)
		if err != nil {
			return Merge{}, err
		}
		mine, err = m.build(shared, disputed)
		if err != nil {
			return Merge{}, err
		}
	}
	return result, m.local.moveRef(client, mine)
}

func newMerger(client *git.Client, fetched string) (*merger, error) {
	local, err := readLocal(client)
	if err != nil {
		return nil, err
	}
	remote, err := readSnapshot(client, fetched)
	if err != nil {
		return nil, err
	}
	m := &merger{client: client, local: local, remote: remote}
	switch base := m.commonAncestor(remote.id); base {
	case local.id:
		m.base = local
	case remote.id:
		m.base = remote
	default:
		m.base, err = readSnapshot(client, base)
	}
	return m, err
}

// commonAncestor returns the latest commit that the local notes share with another, or "".
func (m *merger) commonAncestor(other string) string {
	if m.local.id == "" || other == "" {
		return ""
	}
	out, _ := m.client.Output(nil, "merge-base", m.local.id, other) // It fails if they share none.
	return strings.TrimSpace(string(out))
}

// sortLocalChanges returns the notes written here that go to the remote, and those that stay here beside
// a different one there. Any other gives way to the remote's.
func (m *merger) sortLocalChanges() (outgoing, disputed map[string]noteFile, err error) {
	outgoing, disputed = map[string]noteFile{}, map[string]noteFile{}
	for commit, file := range m.local.files {
		remoteBlob, baseBlob := m.remote.files[commit].blob, m.base.files[commit].blob
		if file.blob == remoteBlob || file.blob == baseBlob {
			continue
		}
		if remoteBlob == "" {
			outgoing[commit] = file
			continue
		}
		ours, err := m.local.summarize(m.client, commit)
		if err != nil {
			return nil, nil, err
		}
		theirs, err := m.remote.summarize(m.client, commit)
		if err != nil {
			return nil, nil, err
		}
		correctsTheirs := remoteBlob == baseBlob && theirs.Recovery == nil
		switch {
		case ours.Foreign && theirs.Foreign:
			disputed[commit] = file
		case theirs.Foreign:
		case ours.Foreign || ours.knowsMoreThan(theirs) || correctsTheirs:
			outgoing[commit] = file
		}
	}
	return outgoing, disputed, nil
}

// build returns a commit that descends from start, and has its notes with the changes made.
func (m *merger) build(start snapshot, changes map[string]noteFile) (string, error) {
	if len(changes) == 0 {
		return start.id, nil
	}
	if m.local.hasSameNotes(start, changes) && m.commonAncestor(start.id) == start.id {
		return m.local.id, nil
	}
	return start.commitChanges(m.client, changes, m.local.id, "Notes merged by x7\n")
}
