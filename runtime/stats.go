package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/report"
	"github.com/x7-code-line/x7/schemas"
)

// StatsOptions selects commits of the repository around Machine.Dir.
type StatsOptions struct {
	Machine  schemas.Machine
	Range    string                // Range is a revision or a range, or "" for all of HEAD.
	Since    string                // Since is the first author date to include, or "" for all time.
	AllRepos bool                  // AllRepos selects every repository that this user's bases count.
	Ignore   []string              // Ignore is as in StatusOptions.
	Progress func(done, total int) // Progress may be nil.

	Until string // Until is the last author date to include, or "" for all time.
	// Paths are git's pathspecs. They start from Machine.Dir, or with AllRepos from each repository's root.
	Paths []string
	// By names one or two of author, editor, model, week, month, repo, folder and commit, for the result's Rows.
	By []string
	// FullPage also gathers what only the page shows: agents over time, folders and survival.
	FullPage bool
}

// Figures sum up some commits. Those without a count add to neither side of Lines.
type Figures struct {
	Commits      int `json:"commits"`
	WithoutCount int `json:"commits_without_count"`
	Lines
	// UpperBound is set if AI includes a squash that is known only by the sum of its parts.
	UpperBound bool `json:"upper_bound"`
}

// Group is the figures of one author, editor, model, week or repository.
type Group struct {
	Name string `json:"name"`
	Figures
}

// A Row is the figures of one group, or of one pair of groups.
type Row struct {
	Names   []string `json:"names"`             // Names are in the order of StatsOptions.By.
	Subject string   `json:"subject,omitempty"` // Subject is the commit's, if one of the groups is a commit.
	Figures
}

// StatsResult is the figures of the selected commits. Weeks are in order, and other groups have the
// most agent lines first. The Added of an editor or a model is the total, of which it wrote a share.
type StatsResult struct {
	Total                                  Figures
	Authors, Editors, Models, Weeks, Repos []Group
	Warnings                               []string
	// Rows follow StatsOptions.By. Months are in order, as weeks are, and commits have the newest first.
	Rows []Row

	// These are for the page alone.
	scope                  string
	folders, editorsByWeek []Row
	survival               report.Survival
}

// Stats sums up commits by their trailers, their notes and this machine's records. It changes nothing.
func Stats(options StatsOptions) (StatsResult, error) {
	asked, err := parseGroups(options.By)
	if err != nil {
		return StatsResult{}, err
	}
	groupings := []groupBy{{}, {byAuthor}, {byEditor}, {byModel}, {byWeek}, {byRepo}, asked}
	if options.FullPage {
		groupings = append(groupings, groupBy{byFolder}, groupBy{byWeek, byEditor})
	}
	sources, warnings, err := options.openSources()
	if err != nil {
		return StatsResult{}, err
	}
	options = options.withRangeAfterDashes(sources[0].reader)

	run := statsRun{
		options: options, groupings: groupings, progress: newProgress(options, sources),
		all: newSum(groupings), survival: report.Survival{},
	}
	if len(sources) > 1 {
		run.seen = map[string]bool{}
	}
	var failures []error
	for _, source := range sources {
		err := run.add(source)
		source.reader.Close()
		for _, warning := range source.reader.Warnings() {
			if len(sources) > 1 {
				warning = source.name + ": " + warning
			}
			warnings = append(warnings, warning)
		}
		if err != nil {
			failures = append(failures, err)
			warnings = append(warnings, fmt.Sprintf("%s is left out: %v", source.name, err))
		}
	}
	if len(failures) == len(sources) {
		return StatsResult{}, failures[0]
	}
	all := run.all
	result := StatsResult{
		Total: all.total(), Authors: all.groups(byAuthor), Editors: all.groups(byEditor), Models: all.groups(byModel),
		Weeks: all.groups(byWeek), Repos: all.groups(byRepo), Warnings: append(warnings, run.warnings...),
		scope: options.scope(), folders: all.rows(groupBy{byFolder}), editorsByWeek: all.rows(groupBy{byWeek, byEditor}),
		survival: run.survival,
	}
	if len(options.By) > 0 {
		result.Rows = all.rows(asked)
	}
	return result, nil
}

// withRangeAfterDashes keeps `x7 stats -- RANGE` working: a lone path that names a revision and no file is the range.
func (o StatsOptions) withRangeAfterDashes(reader *report.Reader) StatsOptions {
	if o.Range != "" || len(o.Paths) != 1 {
		return o
	}
	_, absent := os.Lstat(filepath.Join(o.Machine.Dir, o.Paths[0]))
	isMagic := strings.HasPrefix(o.Paths[0], ":")
	if absent != nil && !isMagic && report.IsRange(reader, o.Paths[0]) {
		o.Range, o.Paths = o.Paths[0], nil
	}
	return o
}

// A statsRun adds up one repository after another.
type statsRun struct {
	options   StatsOptions
	groupings []groupBy
	progress  *progress
	// seen holds the commits so far. It is nil unless a commit can come twice, from two clones of one repository.
	seen     map[string]bool
	all      sum
	survival report.Survival
	warnings []string
}

// add keeps nothing of a repository that fails midway.
func (run *statsRun) add(from source) error {
	options := run.options
	selection := report.Selection{
		Range: options.Range, Since: options.Since, Until: options.Until, Paths: report.Paths{Specs: options.Paths},
		NeedsFiles: slices.ContainsFunc(run.groupings, func(by groupBy) bool { return by.has(byFolder) }),
	}
	if !options.AllRepos {
		selection.Paths.Dir = options.Machine.Dir
	}
	origin := origin{repo: from.name, parentFolder: onlyFolder(from.root, selection.Paths)}
	own := newSum(run.groupings)
	var ids []string
	passedBefore := run.progress.done
	err := from.reader.Walk(selection, func(commits []*report.Commit, passed int) error {
		for _, c := range commits {
			if run.seen[c.ID] {
				continue
			}
			own.include(c, origin)
			if run.seen != nil {
				ids = append(ids, c.ID)
			}
		}
		run.progress.advanceTo(passedBefore + passed)
		return nil
	})
	if err != nil {
		return err
	}
	run.all.merge(own)
	if options.FullPage {
		run.addSurvival(from, selection)
	}
	for _, id := range ids {
		run.seen[id] = true
	}
	return nil
}

// addSurvival only warns of a failure, since it needs old versions of files that the other figures do not.
func (run *statsRun) addSurvival(from source, selection report.Selection) {
	selection.NeedsFiles = false
	passedBefore, size := run.progress.done, from.reader.Size(selection.Range)
	survival, err := report.MeasureSurvival(from.reader, selection, run.seen, func(done, total int) {
		run.progress.advanceTo(passedBefore + survivalCost*size*done/total)
	})
	if err != nil {
		run.warnings = append(run.warnings, fmt.Sprintf("survival leaves out %s: %v", from.name, err))
	}
	for writer, figures := range survival {
		run.survival.Add(writer, figures)
	}
}

// onlyFolder returns the folder that the paths name, from the root, if there is only one of them.
func onlyFolder(root string, paths report.Paths) string {
	if len(paths.Specs) != 1 {
		return ""
	}
	folder := paths.Specs[0]
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(schemas.RealPath(cmp.Or(paths.Dir, root)), folder)
	}
	fromRoot, _ := filepath.Rel(root, folder) // Git refuses a path outside the repository.
	return filepath.ToSlash(fromRoot)
}

// A progress tells the caller of Stats how many commits have been passed, if the caller has asked.
type progress struct {
	done, total int
	notify      func(done, total int)
}

// survivalCost is about how many times as long survival takes as the rest of stats.
const survivalCost = 3

func newProgress(options StatsOptions, sources []source) *progress {
	p := &progress{notify: options.Progress}
	if p.notify != nil {
		for _, source := range sources {
			p.total += source.reader.Size(options.Range)
		}
	}
	if options.FullPage {
		p.total *= 1 + survivalCost
	}
	return p
}

func (p *progress) advanceTo(done int) {
	p.done = done
	if p.notify != nil {
		p.notify(p.done, p.total)
	}
}

func (o StatsOptions) scope() string {
	scope := cmp.Or(o.Range, "All commits")
	if o.Since != "" {
		scope += " since " + o.Since
	}
	if o.Until != "" {
		scope += " until " + o.Until
	}
	if len(o.Paths) > 0 {
		scope += " in " + strings.Join(o.Paths, " ")
	}
	return scope
}

// A source is a repository that has been opened, with the name of its group.
type source struct {
	reader     *report.Reader
	name, root string
}

// openSources fails only if none of the repositories can be opened.
func (o StatsOptions) openSources() ([]source, []string, error) {
	repos, warnings, err := o.repositories()
	if err != nil {
		return nil, nil, err
	}
	reposByName := map[string]int{}
	for _, repo := range repos {
		reposByName[filepath.Base(repo.Root)]++
	}
	var sources []source
	var lastFailure error
	for _, repo := range repos {
		name := filepath.Base(repo.Root)
		if reposByName[name] > 1 {
			name = repo.Root
		}
		reader, err := report.Open(o.Machine, repo, o.Ignore)
		if err != nil {
			lastFailure = err
			warnings = append(warnings, fmt.Sprintf("%s is left out: %v", name, err))
			continue
		}
		sources = append(sources, source{reader, name, repo.Root})
	}
	if len(sources) == 0 {
		return nil, nil, lastFailure
	}
	return sources, warnings, nil
}

func (o StatsOptions) repositories() (repos []schemas.Repository, warnings []string, err error) {
	if !o.AllRepos {
		repo, err := historyAround(o.Machine.Dir)
		return []schemas.Repository{repo}, nil, err
	}
	repos, warnings = countedRepositories(o.Machine)
	if len(repos) == 0 {
		return nil, nil, errors.New("x7 counts no repository for this user: list them under `repos` in x7.yaml, and run `x7 apply`")
	}
	return repos, warnings, nil
}

func countedRepositories(m schemas.Machine) (repos []schemas.Repository, warnings []string) {
	for base := range schemas.Bases(m) {
		for _, project := range base.Projects {
			if repo, found := schemas.RepositoryAt(project.Path); !found {
				warnings = append(warnings, project.Path+" is left out: it is no longer a git repository")
			} else if !slices.ContainsFunc(repos, func(r schemas.Repository) bool { return r.CommonDir == repo.CommonDir }) {
				repos = append(repos, repo)
			}
		}
	}
	return repos, warnings
}
