// Package forge knows how GitHub and GitLab name a pull request: in refs, in commit messages and in CI.
//
// It reads the environment and the file of a CI event, and takes only numbers and commit ids from them.
package forge

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Request is a pull request or a merge request.
type Request struct {
	Folder string // Folder is where the forge keeps the refs of its requests.
	Number int
}

// The folders of refs. Gitea and Forgejo use GitHub's.
const (
	gitHubFolder = "refs/pull/"
	gitLabFolder = "refs/merge-requests/"
)

// Ref returns the ref of the request's last commit.
func (r Request) Ref() string { return r.Folder + strconv.Itoa(r.Number) + "/head" }

// RefPatterns returns the patterns that match the ref of any request.
func RefPatterns() []string { return []string{gitHubFolder + "*/head", gitLabFolder + "*/head"} }

// Latest returns the requests with the highest numbers among some refs.
func Latest(refs []string, most int) []Request {
	var requests []Request
	for _, ref := range refs {
		for _, folder := range []string{gitHubFolder, gitLabFolder} {
			request, valid := numbered(folder, strings.TrimSuffix(strings.TrimPrefix(ref, folder), "/head"))
			if valid && request.Ref() == ref {
				requests = append(requests, request)
			}
		}
	}
	slices.SortStableFunc(requests, func(a, b Request) int { return b.Number - a.Number })
	return requests[:min(len(requests), most)]
}

func numbered(folder, digits string) (Request, bool) {
	number, err := strconv.ParseUint(digits, 10, 31)
	return Request{Folder: folder, Number: int(number)}, err == nil && number > 0
}

// mentionPattern has two groups for GitHub's numbers, and then one for GitLab's.
var mentionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\(#(\d+)\)|/pull/(\d+)\b|(?:!|/merge_requests/)(\d+)\b`)
})

// maxMentions bounds what one message can have fetched. A release's message may list hundreds.
const maxMentions = 8

// MentionedIn returns the requests that a commit's message names, the likeliest first.
//
// A forge adds its own number after any that were there, as in `Revert "Add it (#7)" (#9)`. So the subject
// is read from its end, and then the body is.
func MentionedIn(message string) []Request {
	subject, body, _ := strings.Cut(message, "\n")
	var requests []Request
	for _, text := range []string{subject, body} {
		for _, match := range slices.Backward(mentionPattern().FindAllStringSubmatch(text, -1)) {
			request, valid := numbered(gitHubFolder, cmp.Or(match[1], match[2]))
			if match[3] != "" {
				request, valid = numbered(gitLabFolder, match[3])
			}
			if valid && len(requests) < maxMentions && !slices.Contains(requests, request) {
				requests = append(requests, request)
			}
		}
	}
	return requests
}
