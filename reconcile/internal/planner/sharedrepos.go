package planner

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/githook"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// This file works out the one set of git hooks that serves every base of a repository.

// baseWants is what one base wants in a repository's git hooks.
type baseWants struct {
	dir   string
	wants *state.GitWants
}

// combinedConfig returns what the repository's git hooks are to do for all of its bases, or nil if none
// wants any. If another base's wants are not known, it returns that base's folder instead.
func combinedConfig(m schemas.Machine, base *state.Base, hooked hookedRepo) (config *desired.State, unknownBase string) {
	sharing := base.Others.WithHooksIn(hooked.repo.CommonDir)
	if len(sharing) == 0 {
		return hooked.config, ""
	}
	var all []baseWants
	if hooked.config != nil {
		all = append(all, baseWants{base.Dir, state.GitWantsOf(hooked.config)})
	}
	for _, other := range sharing {
		wants, known := other.GitWants(m)
		if !known {
			return nil, other.Dir
		}
		all = append(all, baseWants{other.Dir, wants})
	}
	slices.SortFunc(all, func(a, b baseWants) int { return schemas.CompareNearness(m, hooked.repo, a.dir, b.dir) })
	return addUp(hooked.repo, all), ""
}

// addUp combines the wants of bases, which are given nearest first. The declared hooks of the farthest
// run first, and a hook that two bases declare alike runs once. The nearest base that counts is the one
// that the hooks name.
func addUp(repo schemas.Repository, nearestFirst []baseWants) *desired.State {
	sum := &desired.State{}
	for _, base := range slices.Backward(nearestFirst) {
		if base.wants.Counts || sum.Repos == nil {
			sum.Base, sum.Binary = base.dir, base.wants.Binary
		}
		if base.wants.Counts {
			sum.Repos = []schemas.Repository{repo}
			sum.Notes = sum.Notes || base.wants.Notes
			sum.PushNotes = sum.PushNotes || base.wants.PushNotes
		}
		for _, stored := range base.wants.Hooks {
			hook := stored.Declared()
			if !slices.ContainsFunc(sum.Hooks, func(other desired.Hook) bool { return reflect.DeepEqual(hook, other) }) {
				sum.Hooks = append(sum.Hooks, hook)
			}
		}
	}
	return sum
}

// keepOtherSidesBase leaves the base that the hooks name as it is, if this user has never had a base there and
// it is either absent or what theirs was copied from. A container and its host would otherwise rewrite each
// other's hooks, and every copy of a home folder would start with drift. Such a hook finds its base by searching.
func keepOtherSidesBase(m schemas.Machine, base *state.Base, repo schemas.Repository, config *desired.State) *desired.State {
	named := filepath.FromSlash(schemas.BaseInGitHooks(repo))
	if config == nil || named == "" || named == config.Base || base.WasListedAt(named) {
		return config
	}
	install, _ := schemas.Base{Dir: config.Base, StateDir: schemas.StateDir(config.Base)}.Install(m) // A new base has none.
	if disk.Exists(named) && named != install.Origin.Base {
		return config
	}
	kept := *config
	kept.Base = named
	return &kept
}

// combinedRecord returns what all of the repository's bases know about its git hooks, so that the last
// to leave can take out what the first put in.
func combinedRecord(base *state.Base, repo schemas.Repository) (githook.Record, error) {
	record, err := store.Decode[githook.Record](base.StorePath, base.Records.Repos[repo.CommonDir].Record)
	if err != nil {
		return record, err
	}
	for _, other := range base.Others.WithHooksIn(repo.CommonDir) {
		theirs, err := store.Decode[githook.Record](other.Dir, other.Records.Repos[repo.CommonDir].Record)
		if err != nil {
			return record, err
		}
		record.Version = max(record.Version, theirs.Version)
		record.Folders = withoutRepeats(slices.Concat(record.Folders, theirs.Folders))
		record.Added = withoutRepeats(slices.Concat(record.Added, theirs.Added))
		if len(theirs.Found) > 0 {
			maps.Copy(theirs.Found, record.Found)
			record.Found = theirs.Found
		}
	}
	return record, nil
}

// rejectSecondWorktree refuses a base in one working tree of a repository that has a base in another. The
// two files are then versions of one, and adding them up would run the old hooks beside the new.
func rejectSecondWorktree(base *state.Base) error {
	own, inRepo := schemas.FindRepository(base.Dir)
	if !inRepo {
		return nil
	}
	for _, other := range base.Others.WithHooksIn(own.CommonDir) {
		theirs, _ := schemas.FindRepository(other.Dir)
		if theirs.CommonDir == own.CommonDir && theirs.GitDir != own.GitDir {
			return fmt.Errorf("%s is a worktree of a repository that the installation in %s counts, so its commits are counted already. "+
				"Worktrees share their git hooks, and only that x7.yaml is applied: bring your changes into it and run "+
				"`x7 apply` there, or run `x7 destroy` first to apply this one instead", own.Root, other.Dir)
		}
	}
	return nil
}
