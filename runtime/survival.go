package runtime

import (
	"cmp"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/report"
	"github.com/x7-code-line/x7/schemas"
)

// SurvivalOptions selects commits of the repository around Machine.Dir. Its fields are as in StatsOptions.
type SurvivalOptions struct {
	Machine             schemas.Machine
	Range, Since, Until string
	Paths, Ignore       []string
	Progress            func(done, total int)
}

// Survivors is how many lines were added, and how many of those are still at HEAD.
type Survivors struct {
	Added     int `json:"added"`
	Surviving int `json:"surviving"`
}

func (s Survivors) plus(more Survivors) Survivors {
	return Survivors{Added: s.Added + more.Added, Surviving: s.Surviving + more.Surviving}
}

// AgentSurvivors is the lines of one editor with one model. Either is "unknown" if nothing tells it.
type AgentSurvivors struct {
	Editor string `json:"editor"`
	Model  string `json:"model"`
	Survivors
}

// SurvivalResult is what is left of the selected commits' lines. Unknown is those that nothing tells the writer of.
type SurvivalResult struct {
	Agent   Survivors `json:"agent"`
	Human   Survivors `json:"human"`
	Unknown Survivors `json:"unknown"`

	ByEditor map[string]Survivors `json:"by_editor"`
	ByModel  map[string]Survivors `json:"by_model"`
	Agents   []AgentSurvivors     `json:"agents"` // Agents has the one that added the most first.
	Warnings []string             `json:"warnings"`
}

// Survival follows the lines that some commits added to HEAD, through moves, renames and formatters.
// It changes nothing.
func Survival(options SurvivalOptions) (SurvivalResult, error) {
	reader, err := openReport(options.Machine, options.Ignore)
	if err != nil {
		return SurvivalResult{}, err
	}
	defer reader.Close()
	selection := report.Selection{
		Range: options.Range, Since: options.Since, Until: options.Until,
		Paths: report.Paths{Specs: options.Paths, Dir: options.Machine.Dir},
	}
	survival, err := report.MeasureSurvival(reader, selection, nil, orSilent(options.Progress))
	if err != nil {
		return SurvivalResult{}, err
	}
	result := sumSurvival(survival)
	result.Warnings = append([]string{}, reader.Warnings()...)
	return result, nil
}

func sumSurvival(survival report.Survival) SurvivalResult {
	result := SurvivalResult{ByEditor: map[string]Survivors{}, ByModel: map[string]Survivors{}, Agents: []AgentSurvivors{}}
	for writer, figures := range survival {
		lines := Survivors(figures)
		switch writer.Kind {
		case report.ByUnknown:
			result.Unknown = lines
		case report.ByHuman:
			result.Human = lines
		case report.ByAgent:
			result.Agent = result.Agent.plus(lines)
			result.ByEditor[writer.Editor] = result.ByEditor[writer.Editor].plus(lines)
			result.ByModel[writer.Model] = result.ByModel[writer.Model].plus(lines)
			result.Agents = append(result.Agents, AgentSurvivors{Editor: writer.Editor, Model: writer.Model, Survivors: lines})
		}
	}
	slices.SortFunc(result.Agents, func(a, b AgentSurvivors) int {
		return cmp.Or(b.Added-a.Added, cmp.Compare(a.Editor, b.Editor), cmp.Compare(a.Model, b.Model))
	})
	return result
}

// orSilent returns progress, or one that does nothing if that is nil.
func orSilent(progress func(done, total int)) report.Progress {
	if progress == nil {
		return func(int, int) {}
	}
	return progress
}
