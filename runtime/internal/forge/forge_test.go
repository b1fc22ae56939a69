package forge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func refsOf(requests []Request) string {
	var refs []string
	for _, request := range requests {
		refs = append(refs, strings.TrimSuffix(strings.TrimPrefix(request.Ref(), "refs/"), "/head"))
	}
	return strings.Join(refs, " ")
}

func TestMentionedIn(t *testing.T) {
	for message, want := range map[string]string{
		"Add it (#7)":                                    "pull/7",
		`Revert "Add it (#7)" (#9)`:                      "pull/9 pull/7",
		"Add it (#7)\r\n\r\n* As in (#5) and (#7)":       "pull/7 pull/5",
		"Add it\n\nSee merge request group/project!7":    "merge-requests/7",
		"Add it\n\nPR-URL: https://example.com/a/pull/7": "pull/7",
		"Fix #7, (#0) and (#99999999999)":                "",
	} {
		if got := refsOf(MentionedIn(message)); got != want {
			t.Errorf("%q names %q, want %q", message, got, want)
		}
	}
}

func TestLatest(t *testing.T) {
	refs := []string{"refs/pull/9/head", "refs/pull/10/head", "refs/pull/11/merge", "refs/pull/x/head", "refs/pull/2/head"}
	if got := refsOf(Latest(refs, 2)); got != "pull/10 pull/9" {
		t.Errorf("got %q", got)
	}
}

func TestReadEvent(t *testing.T) {
	id, zeros := strings.Repeat("a", 40), strings.Repeat("0", 40)
	file := func(text string) []string {
		path := filepath.Join(t.TempDir(), "event.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return []string{"GITHUB_EVENT_PATH=" + path}
	}
	for name, c := range map[string]struct {
		env  []string
		want Event
	}{
		"outside CI":        {nil, Event{}},
		"a first push":      {file("\uFEFF" + `{"before": "` + zeros + `", "after": "` + id + `"}`), Event{After: id}},
		"no commit's id":    {file(`{"before": "--all", "after": 7}`), Event{}},
		"a merged request":  {file(`{"number": 7, "pull_request": {"merge_commit_sha": "` + id + `"}}`), Event{After: id, Request: Request{gitHubFolder, 7}}},
		"a closed request":  {file(`{"pull_request": {"number": 7, "merged": false}}`), Event{Request: Request{gitHubFolder, 7}, NotMerged: true}},
		"a GitLab pipeline": {[]string{"CI_COMMIT_SHA=" + id, "CI_MERGE_REQUEST_IID=7"}, Event{After: id, Request: Request{gitLabFolder, 7}}},
	} {
		got, err := ReadEvent(schemas.Machine{Env: c.env})
		if err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
