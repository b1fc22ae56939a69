package report

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/forge"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

// A statement is what a commit's message says of its count.
type statement struct {
	count      int
	found      bool
	upperBound bool // it is the sum of squashed commits, which may have rewritten each other's lines
	// partial is set for a squash that lists commits without a count. Its count is then no bound at all.
	partial   bool
	malformed int
}

// A mention is a line of a message that holds a count.
type mention struct {
	count    int
	indented bool // as `git merge --squash` quotes messages
	// What has come since the mention before it: a forge's "* subject", or any text but trailers.
	afterBullet, afterText bool
}

// readStatement tells a commit's own trailer from those of the commits that were squashed into it.
// Each of those follows its commit's text. One that has no such text to itself speaks for the whole.
func readStatement(message string) (s statement) {
	var mentions []mention
	mentions, s.malformed = findMentions(message)
	bullets, quoted := 0, 0
	for _, m := range mentions {
		if m.afterBullet {
			bullets++
		}
		if m.indented {
			quoted++
		}
	}
	if s.found = len(mentions) > 0; !s.found {
		return s
	}
	if len(mentions) == 1 {
		if s.count = mentions[0].count; bullets+quoted > 0 {
			_, last := trailer.Parse(message, "#", false).Count()
			s.upperBound = !last
		}
		// An author's own message may have a list too, but then names no request.
		s.partial = countSquashedCommits(message) > 1 && (s.upperBound || quoted > 0 || len(forge.MentionedIn(message)) > 0)
		return s
	}
	introduced := slices.ContainsFunc(mentions, func(m mention) bool { return m.afterText })
	for i, m := range slices.Backward(mentions) {
		whole := i > 0 && introduced && !m.afterText
		switch {
		case quoted > 0:
			whole = !m.indented && quoted == len(mentions)-1
		case bullets > 1:
			whole = !m.afterBullet
		}
		if whole {
			s.count = m.count
			return s
		}
		s.count += m.count
	}
	s.upperBound = true
	s.partial = countSquashedCommits(message) > len(mentions)
	return s
}

// countSquashedCommits returns how many commits a squash's message lists, other than merges.
// A forge gives each a paragraph of one line, "* subject". Git starts each with "commit ID".
func countSquashedCommits(message string) int {
	byGit := strings.HasPrefix(message, "Squashed commit of the following:")
	if !byGit && !strings.Contains(message, "\n* ") {
		return 0
	}
	count := 0
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(message, "\r\n", "\n"), "\n\n") {
		first, rest, _ := strings.Cut(strings.Trim(paragraph, "\n"), "\n")
		isGitHeading := byGit && strings.HasPrefix(first, "commit ") && !strings.HasPrefix(rest, "Merge: ")
		isBullet := strings.HasPrefix(first, "* ") && !strings.HasPrefix(first, "* Merge ") && rest == ""
		if isGitHeading || (isBullet && !byGit) {
			count++
		}
	}
	return count
}

// findMentions leaves out a count that is quoted as an example, or in the midst of prose.
func findMentions(message string) (mentions []mention, malformed int) {
	title, body, _ := strings.Cut(message, "\n")
	lines := strings.Split(body, "\n")
	var next mention
	listed := strings.HasPrefix(title, "Squashed commit of the following:")
	for i, line := range lines {
		text := strings.TrimSpace(line)
		value, ours := trailer.Value(text)
		if !ours {
			bullet := strings.HasPrefix(line, "* ")
			next.afterBullet, next.afterText = next.afterBullet || bullet, next.afterText || isProse(text)
			listed = listed || bullet || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "commit ") && len(text) > 40
			continue
		}
		next.indented = line[0] == ' ' || line[0] == '\t'
		if next.indented && !listed || i+1 < len(lines) && continuesProse(lines[i+1]) {
			continue
		}
		if next.count, ours = trailer.Number(value); ours {
			mentions = append(mentions, next)
		} else {
			malformed++
		}
		next = mention{}
	}
	return mentions, malformed
}

// isProse is false for a rule, and for a trailer such as Signed-off-by. "fix: this" is a subject.
func isProse(text string) bool {
	key, _, found := strings.Cut(text, ":")
	isTrailer := found && strings.Contains(key, "-") && !strings.ContainsAny(key, " (")
	return strings.Trim(text, "-") != "" && !isTrailer && !strings.HasPrefix(text, "(cherry picked from ")
}

// continuesProse is false for the start of another squashed commit, and for any trailer.
func continuesProse(line string) bool {
	text := strings.TrimSpace(line)
	word, _, _ := strings.Cut(text, " ")
	return isProse(text) && word != "*" && word != "-" && !strings.Contains(word, ":")
}
