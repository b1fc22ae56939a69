package gitop

import (
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

// maxOrigins is how many squashed commits can carry their count along.
const maxOrigins = 500

// Incoming names the commits whose lines the merge, pick, revert or rebase in progress brings in.
func Incoming(client *git.Client) []string {
	names := client.Merging()
	if squashed := squashedCommits(client); len(squashed) > 0 {
		names = append(names, squashed[0])
	}
	names = append(names, client.Marker("CHERRY_PICK_HEAD"))
	if client.Marker("REVERT_HEAD") != "" {
		names = append(names, "REVERT_HEAD^")
	}
	if client.Rebasing() {
		names = append(names, client.Marker("REBASE_HEAD"), strings.TrimSpace(client.File("rebase-merge/autostash")))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (c *Commit) readOrigins(client *git.Client, fixups []string, isMerge bool) (err error) {
	origins := squashedCommits(client)
	origins = append(origins[:min(len(origins), maxOrigins)], client.Marker("CHERRY_PICK_HEAD"))
	var siblings []string
	switch {
	case c.Amends && len(fixups) > 0:
		origins = append(origins, c.Head.ID, fixups[len(fixups)-1])
	case c.Amends:
		origins = append(origins, c.Head.ID)
	case isMerge:
		origins = append(origins, recreatedMerge(client))
	case client.Rebasing() && !client.Has("rebase-merge/amend"): // The rebase has stopped at a conflict, and not for an edit.
		origins = append(origins, client.Marker("REBASE_HEAD"))
	case !c.Automatic:
		var undone []string
		undone, siblings = undoneByReset(client)
		origins = slices.Concat(origins, undone, pickedWithoutCommit(client))
	}
	c.Origins, err = readCommits(client, origins)
	if err == nil {
		c.Siblings, err = readCommits(client, siblings)
	}
	return err
}

func readCommits(client *git.Client, names []string) (origins []*Origin, err error) {
	for _, name := range names {
		commit, err := client.Commit(name)
		if err != nil {
			return nil, err
		}
		isListed := slices.ContainsFunc(origins, func(o *Origin) bool { return o.Commit.ID == commit.ID })
		if commit.ID != "" && !isListed {
			origins = append(origins, &Origin{Commit: commit})
		}
	}
	return origins, nil
}

// squashedCommits returns the commits that `merge --squash` has brought in, the newest first.
func squashedCommits(client *git.Client) (commits []string) {
	for line := range strings.Lines(client.File("SQUASH_MSG")) {
		if rest, found := strings.CutPrefix(line, "commit "); found && len(rest) > 40 {
			commits = append(commits, strings.Fields(rest)[0])
		}
	}
	return commits
}

// recreatedMerge returns the merge that `rebase --rebase-merges` is making anew, or "".
func recreatedMerge(client *git.Client) string {
	done := strings.TrimSpace(client.File("rebase-merge/done"))
	words := strings.Fields(done[strings.LastIndexByte(done, '\n')+1:])
	if len(words) > 2 && strings.EqualFold(words[1], "-c") {
		return words[2]
	}
	return ""
}

// undoneByReset returns the commits that HEAD has lately been reset from, and those made since.
// A reset followed by commits is a squash or a split by hand.
func undoneByReset(client *git.Client) (undone, madeSince []string) {
	if client.Marker("ORIG_HEAD") == "" {
		return nil, nil
	}
	for _, move := range slices.Backward(client.Reflog().Latest()) {
		switch {
		case move.From == move.To: // This is a new branch, or a reset that only unstages.
		case strings.HasPrefix(move.Why, "reset:") && move.From != "":
			undone = append(undone, revList(client, "--no-merges", "-n", strconv.Itoa(maxOrigins), move.To+".."+move.From)...)
		case strings.HasPrefix(move.Why, "commit:") && undone == nil:
			madeSince = append(madeSince, move.To)
		case undone == nil:
			return nil, nil
		default:
			return undone, madeSince
		}
	}
	if undone == nil {
		return nil, nil
	}
	return undone, madeSince
}

// pickedWithoutCommit finds the counted commit that `cherry-pick -n` has brought in. Git keeps only its message.
func pickedWithoutCommit(client *git.Client) []string {
	message := client.File("MERGE_MSG")
	count, _ := trailer.Parse(message, "#", true).Count()
	if count == 0 || client.Has("CHERRY_PICK_HEAD") {
		return nil
	}
	subject, _, _ := strings.Cut(message, "\n")
	return revList(client, "-n", "1", "--all-match", "--fixed-strings", "--grep="+subject, "--grep="+trailer.Line(count), "--all", "--not", "HEAD")
}

// revList returns nothing for commits that have been pruned.
func revList(client *git.Client, args ...string) []string {
	out, _ := client.Output(nil, slices.Concat([]string{"rev-list"}, args, []string{"--"})...)
	return strings.Fields(string(out))
}
