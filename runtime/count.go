package runtime

import (
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// CountOptions names a branch's commits in the repository around Machine.Dir.
type CountOptions struct {
	Machine schemas.Machine
	Range   string   // such as main..HEAD
	Ignore  []string // as in StatusOptions
}

// CountResult is the count of a range as one commit.
type CountResult struct {
	Trailer  string // such as "x7-ai-lines: 4"
	Warnings []string
}

// Count returns the trailer that a range would get as one commit. It changes nothing.
func Count(options CountOptions) (CountResult, error) {
	reader, err := openReport(options.Machine, options.Ignore)
	if err != nil {
		return CountResult{}, err
	}
	defer reader.Close()
	count, err := reader.Squash(options.Range)
	if err != nil {
		return CountResult{}, err
	}
	return CountResult{trailer.Line(count), reader.Warnings()}, nil
}
