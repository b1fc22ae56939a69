package runtime

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/report"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// CountOptions names a branch's commits in the repository around Machine.Dir.
type CountOptions struct {
	Machine schemas.Machine
	Range   string   // Range is a range such as main..HEAD.
	Ignore  []string // Ignore is as in StatusOptions.
}

// CountResult is the count of a range as one commit.
type CountResult struct {
	Trailer  string   `json:"trailer"` // Trailer is a line such as "x7-ai-lines: 4".
	Warnings []string `json:"warnings"`

	Figures
	// Unknown is how many of the added lines come from commits with no count. Agents may have written those too.
	Unknown int          `json:"unknown_lines"`
	Agents  []AgentLines `json:"agents"` // Agents has the one with the most lines first.
	Files   []FileCount  `json:"files"`
}

// AgentLines is the lines that one editor wrote with one model. Either is "unknown" if nothing tells it.
type AgentLines struct {
	Editor string `json:"editor"`
	Model  string `json:"model"`
	AI     int    `json:"ai_lines"`
}

// FileCount is the lines that a range adds to one file. Lines that only a trailer counts are in no file's AI.
type FileCount struct {
	Path string `json:"path"`
	Lines
	Agents []AgentLines `json:"agents"`
}

// Count returns the count that a range would get as one commit. It changes nothing.
func Count(options CountOptions) (CountResult, error) {
	reader, err := openReport(options.Machine, options.Ignore)
	if err != nil {
		return CountResult{}, err
	}
	defer reader.Close()
	branch, err := reader.ReadBranch(options.Range)
	if err != nil {
		return CountResult{}, err
	}
	if !branch.HasCount() {
		return CountResult{}, fmt.Errorf("no commit in %s has a count, so the range has none", options.Range)
	}
	net, err := branch.Net()
	if err != nil {
		return CountResult{}, err
	}

	result := CountResult{
		Trailer:  trailer.Line(net.AI),
		Warnings: slices.Concat(reader.Warnings(), doubtsAbout(net)),
		Figures:  Figures{Commits: net.Commits, WithoutCount: net.WithoutCount, Lines: Lines(net.Lines), UpperBound: net.UpperBound},
		Unknown:  net.Unknown,
	}
	var agents []AgentLines
	agentsByFile := map[string][]AgentLines{}
	net.Agents(func(path, editor, model string, lines int) {
		part := AgentLines{Editor: editor, Model: model, AI: lines}
		agents = append(agents, part)
		agentsByFile[path] = append(agentsByFile[path], part)
	})
	result.Agents = sumByAgent(agents)
	result.Files = make([]FileCount, len(net.Files))
	for i, file := range net.Files {
		result.Files[i] = FileCount{Path: file.Path, Lines: Lines(file.Lines), Agents: sumByAgent(agentsByFile[file.Path])}
	}
	return result, nil
}

func doubtsAbout(net report.Net) []string {
	var doubts []string
	if net.WithoutCount > 0 {
		doubts = append(doubts, fmt.Sprintf("%d of %d commits have no count, so agents may have written more", net.WithoutCount, net.Commits))
	}
	if net.UpperBound {
		doubts = append(doubts, fmt.Sprintf("%d of these lines are known only from trailers, which give an upper bound", net.AI-net.Record.Lines))
	}
	return doubts
}

// sumByAgent adds up the parts of each editor and model, and puts the largest first.
func sumByAgent(parts []AgentLines) []AgentLines {
	sums := []AgentLines{}
	for _, part := range parts {
		i := slices.IndexFunc(sums, func(sum AgentLines) bool { return sum.Editor == part.Editor && sum.Model == part.Model })
		if i < 0 {
			sums = append(sums, part)
		} else {
			sums[i].AI += part.AI
		}
	}
	slices.SortFunc(sums, func(a, b AgentLines) int {
		return cmp.Or(b.AI-a.AI, cmp.Compare(a.Editor, b.Editor), cmp.Compare(a.Model, b.Model))
	})
	return sums
}
