package forge

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// An Event is what a CI job was started for. Outside CI it is zero.
type Event struct {
	// Before and After are where the branch was and is. Either is "" if the event does not say.
	Before, After string
	// Request is the one that became After. Its Number is 0 if the event names none, as a push does not.
	Request Request
	// NotMerged is set if the request is still open, or was closed without a merge.
	NotMerged bool
}

// ReadEvent reads GitHub's event file or GitLab's variables.
func ReadEvent(m schemas.Machine) (Event, error) {
	path := m.Getenv("GITHUB_EVENT_PATH")
	if path != "" {
		return readGitHubEvent(path)
	}
	event := Event{Before: commitID(m.Getenv("CI_COMMIT_BEFORE_SHA")), After: commitID(m.Getenv("CI_COMMIT_SHA"))}
	request, valid := numbered(gitLabFolder, m.Getenv("CI_MERGE_REQUEST_IID"))
	if valid {
		event.Request = request
	}
	return event, nil
}

// maxEventSize is above the 25 MB at which GitHub caps a payload.
const maxEventSize = 32 << 20

func readGitHubEvent(path string) (Event, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Event{}, fmt.Errorf("GITHUB_EVENT_PATH: %w", err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxEventSize {
		return Event{}, fmt.Errorf("GITHUB_EVENT_PATH: %s is not a file of at most %d MB", path, maxEventSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Event{}, fmt.Errorf("GITHUB_EVENT_PATH: %w", err)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !gjson.ValidBytes(data) {
		return Event{}, fmt.Errorf("GITHUB_EVENT_PATH: %s is not JSON", path)
	}

	payload := gjson.ParseBytes(data)
	pull := payload.Get("pull_request")
	if !pull.IsObject() {
		return Event{Before: commitID(payload.Get("before").Str), After: commitID(payload.Get("after").Str)}, nil
	}
	number := pull.Get("number")
	if !number.Exists() {
		number = payload.Get("number")
	}
	request, valid := numbered(gitHubFolder, number.String())
	if !valid {
		return Event{}, fmt.Errorf("GITHUB_EVENT_PATH: the pull request in %s has no valid number", path)
	}
	if pull.Get("merged").Type == gjson.False {
		return Event{Request: request, NotMerged: true}, nil
	}
	return Event{Request: request, After: commitID(pull.Get("merge_commit_sha").Str)}, nil
}

// commitID returns text if it is a full commit id, and otherwise "". Forges write zeros for no commit.
func commitID(text string) string {
	isFullLength := len(text) == 40 || len(text) == 64
	if !isFullLength || strings.Trim(text, "0123456789abcdef") != "" || strings.Trim(text, "0") == "" {
		return ""
	}
	return text
}
