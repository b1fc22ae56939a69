package planner

import (
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/advice"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// Request is what every mode is given.
type Request struct {
	Machine schemas.Machine
	// Config is what the machine should have. Destroy, Purge and Undo can do without it.
	Config *desired.State
	// Executable is the x7 binary that the launcher is to run. If it is empty, the x7 on PATH is used.
	Executable string
	// Reinstall has install.json written afresh.
	Reinstall bool
	// Progress counts the editor files and repositories that have been planned. It may be nil.
	Progress func(done, total int)
}

// Mode is one way of planning. It may correct base.Records, where a repository has moved or the
// records are lost, so the plan should be carried out with the same base.
type Mode func(request Request, base *state.Base) (*Plan, error)

// Apply plans everything that the configuration wants, and takes out what it no longer wants.
func Apply(request Request, base *state.Base) (*Plan, error) {
	config := request.Config
	d, found, err := beginInstall(request, base, needsLauncher(request))
	if err != nil {
		return nil, err
	}
	if err := planRuntimeFiles(d, found); err != nil {
		return nil, err
	}
	files, err := declaredAndRecordedFiles(d, config.Permit)
	if err != nil {
		return nil, err
	}
	if recordsLost(base, found) {
		markLostRecords(files)
	}
	repos, err := declaredAndRecordedRepos(d)
	if err != nil {
		return nil, err
	}
	if err := replaceHooks(d, files, repos); err != nil {
		return nil, err
	}
	if err := planCoverage(d, config); err != nil {
		return nil, err
	}
	if err := planPins(d, config); err != nil {
		return nil, err
	}
	d.warn(advice.OnEditors(request.Machine, config, d.changedEditors())...)
	return d.finish()
}

// AddRepos plans what it takes to count the configuration's repositories. It leaves the editors'
// files alone, and takes nothing out.
func AddRepos(request Request, base *state.Base) (*Plan, error) {
	d, found, err := beginInstall(request, base, needsLauncher(request) || base.Records.NeedsLauncher)
	if err != nil {
		return nil, err
	}
	if err := planAddedProjects(d, found, found.Projects.Doc.Projects); err != nil {
		return nil, err
	}
	repos := declaredRepos(d)
	if err := rejectSecondWorktree(base); err != nil {
		return nil, err
	}
	if err := addHooks(d, repos); err != nil {
		return nil, err
	}
	if err := planCoverage(d, request.Config); err != nil {
		return nil, err
	}
	return d.finish()
}

// Switch plans the edits to the YAML files, and whether commits get a trailer. It changes no other setting.
func Switch(request Request, base *state.Base) (*Plan, error) {
	d, err := draftWithConfigEdits(request, base, request.Config.Permit)
	if err != nil {
		return nil, err
	}
	found, err := base.ReadRuntimeFiles()
	if err != nil {
		return nil, err
	}
	// A user may switch the system's counting off before any of their repositories has joined.
	if !found.Install.Exists() && !isUserSideOfSystem(request.Machine, base) {
		return d.finishWithoutRecords()
	}
	if err := planEnabled(d, found.HookState); err != nil {
		return nil, err
	}
	if err := planSystemSwitch(d); err != nil {
		return nil, err
	}
	return d.finish()
}

// EditConfig plans the edits to the YAML files alone. It makes no state folder.
func EditConfig(request Request, base *state.Base) (*Plan, error) {
	d, err := draftWithConfigEdits(request, base, request.Config.Permit)
	if err != nil {
		return nil, err
	}
	return d.finishWithoutRecords()
}

// Check plans the hooks in those files that git tracks, to tell whether what is committed has drifted.
// Its plan cannot be applied, so it may look at any path and at another base's repositories.
func Check(request Request, base *state.Base) (*Plan, error) {
	d, err := draftWithConfigEdits(request, base, permitAnyPath)
	if err != nil {
		return nil, err
	}
	files, err := declaredAndRecordedFiles(d, permitAnyPath)
	if err != nil {
		return nil, err
	}
	files, err = keepTrackedFiles(d, files)
	if err != nil {
		return nil, err
	}
	repos := withRecordedRepos(d, declaredRepos(d))
	tasks := slices.Concat(fileTasks(d, files), keepTrackedSteps(request.Machine, repoTasks(d, repos)))
	if err := d.runTasks(tasks); err != nil {
		return nil, err
	}
	plan := d.toPlan()
	plan.IsCheck = true
	return plan, nil
}

// Destroy plans to take out all that the base has put in. The line records stay.
func Destroy(request Request, base *state.Base) (*Plan, error) {
	found, err := base.ReadRuntimeFiles()
	if err != nil {
		return nil, err
	}
	permit := permitAnyPath
	var declared []schemas.Repository
	if request.Config != nil {
		permit, declared = request.Config.Permit, request.Config.Repos
	}
	base.FollowMovedRepos(declared)
	d := newDraft(request, base)
	if otherHomes := base.OtherHomesInUse(request.Machine); len(otherHomes) > 0 {
		return leaveSharedBase(d, permit, otherHomes)
	}
	installedByNpmPackage := !base.Records.Installed && found.Install.Exists() // That package kept no records.
	if recordsLost(base, found) || installedByNpmPackage {
		base.Records = guessRecords(d, found.Projects.Doc, permit)
	}
	d.next.Installed, d.next.NeedsLauncher, d.next.GitWants, d.next.NamedFile = false, false, nil, ""

	// The hooks go first, and then what they need.
	files, err := withRecordedFiles(d, nil, permit)
	if err != nil {
		return nil, err
	}
	if err := replaceHooks(d, files, withRecordedRepos(d, nil)); err != nil {
		return nil, err
	}
	if err := planPins(d, nil); err != nil {
		return nil, err
	}
	if err := planCoverage(d, nil); err != nil {
		return nil, err
	}
	removeRuntimeFiles(d, found)
	if err := removeLegacyRuntimeFiles(d); err != nil {
		return nil, err
	}
	if err := planLauncher(d); err != nil {
		return nil, err
	}
	if err := planBaseList(d); err != nil {
		return nil, err
	}
	return d.finish()
}

// Purge plans a Destroy that deletes the state folder too, and the line records of each repository that no
// other base counts.
func Purge(request Request, base *state.Base) (*Plan, error) {
	plan, err := Destroy(request, base)
	if err != nil || len(base.OtherHomesInUse(request.Machine)) > 0 {
		return plan, err
	}
	plan.Purge = true
	plan.PurgedRepos = reposToPurge(request.Machine, base)
	plan.Purged, err = filesWithoutSteps(plan.FoldersToPurge(base), plan.Transaction.Steps)
	if err != nil {
		return nil, err
	}
	return plan, nil
}

// beginInstall plans what Apply and AddRepos both need before any hook is written. It also returns
// the state folder's files as they were found.
func beginInstall(request Request, base *state.Base, withLauncher bool) (*draft, state.RuntimeFiles, error) {
	m, config := request.Machine, request.Config
	base.FollowMovedRepos(config.Repos)
	d, err := draftWithConfigEdits(request, base, config.Permit)
	if err != nil {
		return nil, state.RuntimeFiles{}, err
	}
	found, err := base.ReadRuntimeFiles()
	if err != nil {
		return nil, found, err
	}
	if config.Binary != "" && hooksCallX7(config) && !needsLauncher(request) {
		d.warn(advice.OnBinary(m, config.Binary)...)
	}
	d.warn(advice.OnMissingScripts(m, config)...)
	d.warn(advice.OnRelativePaths(config)...)
	d.warn(advice.OnPortableHooks(config)...)
	d.warn(advice.OnChangedPairing(base, config.File, found.Install.Doc.Config)...)
	d.warn(advice.OnSharedBinary(base, config)...)

	d.next.Installed, d.next.NeedsLauncher = true, withLauncher
	d.next.GitWants = state.GitWantsOf(config)
	if config.Named {
		d.next.NamedFile = config.File
	}
	// The base list is written first, so that any other base can find this apply's journal.
	if err := planBaseList(d); err != nil {
		return nil, found, err
	}
	if err := planLauncher(d); err != nil {
		return nil, found, err
	}
	if err := planUpgrade(d, found); err != nil {
		return nil, found, err
	}
	planIgnoreFile(d)
	return d, found, nil
}

// replaceHooks plans the editors' files and the repositories side by side. Afterwards the base owns
// hooks in these and in no others.
func replaceHooks(d *draft, files []editorFile, repos []hookedRepo) error {
	clear(d.next.Files)
	clear(d.next.Repos)
	if err := d.runTasks(slices.Concat(fileTasks(d, files), repoTasks(d, repos))); err != nil {
		return err
	}
	return planJoinMarkers(d, repos)
}

// addHooks plans the git hooks of some repositories, and leaves the base's others as they are.
func addHooks(d *draft, repos []hookedRepo) error {
	if err := d.runTasks(repoTasks(d, repos)); err != nil {
		return err
	}
	return planJoinMarkers(d, repos)
}
