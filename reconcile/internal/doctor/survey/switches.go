package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// setting is a value and the file that gives it.
type setting struct {
	source *Source
	value  *jsonedit.Node
}

// findSettings returns what each file gives for a dotted path, the weakest first.
func findSettings(sources []*Source, path string) []setting {
	var found []setting
	for _, source := range sources {
		if value := conform.At(source.Root, path); path != "" && value != nil {
			found = append(found, setting{source, value})
		}
	}
	return found
}

// switchChecker finds the settings that turn hooks off.
type switchChecker struct {
	workspace *Workspace
	editor    *schemas.Editor
	rules     schemas.Switch
	managed   schemas.Managed
	files     []*Source // These are the files whose settings the editor reads.
	hooks     []*Hook
	report    *Report
}

func checkSwitches(s *Survey) {
	files := slices.DeleteFunc(slices.Clone(s.Sources), func(source *Source) bool { return source.DroppedBy != "" || source.hooksOnly })
	conduct := s.Workspace.Conduct
	c := switchChecker{
		workspace: s.Workspace, editor: s.Workspace.Editor, rules: conduct.Switch, managed: conduct.Managed,
		files: files, hooks: s.Hooks, report: s.Report,
	}
	c.checkFormerName()
	c.checkMainSwitch()
	c.checkManagedOnly()
	c.checkDisabledHooks()
	for _, source := range s.Sources {
		if source.Plugin != "" {
			c.checkPlugin(source)
		}
	}
	if s.Workspace.Conduct.Loading.NullHidesAll {
		c.checkNullHooks()
	}
}

func (c switchChecker) checkFormerName() {
	for _, old := range findSettings(c.files, c.rules.Former) {
		c.report.addAtValue(old.source, old.value, finding.FormerName, finding.Warning,
			fmt.Sprintf("%s is the old name of %s, which %s has deprecated.", c.rules.Former, c.rules.Path, c.editor.Title),
			"Rename it to "+c.rules.Path+".")
	}
}

// checkMainSwitch looks at the setting that turns all hooks off. One in a folder that awaits trust is
// reported, because it will count, but it has no say yet over the user's hooks.
func (c switchChecker) checkMainSwitch() {
	path := c.rules.Path
	if c.rules.Former != "" && len(findSettings(c.files, path)) == 0 {
		path = c.rules.Former
	}
	off := strconv.FormatBool(c.rules.Off)
	given := findSettings(c.files, path)
	if c.rules.BesideEvents {
		given = c.findBesideEvents(path)
	}
	deciding := c.decidingSetting(given, off)
	if deciding.value.JSON() != off {
		return
	}
	isUntrustedProjectFile := deciding.source.awaitsTrust && deciding.source.Folder != ""
	sparesMachineWide := c.managed.IgnoresUserSwitch && deciding.source.Scope != SystemScope
	isStopped := func(h *Hook) bool {
		if sparesMachineWide && h.Source.Scope == SystemScope {
			return false
		}
		return !isUntrustedProjectFile || h.Source.awaitsTrust
	}
	c.switchOff(deciding, isStopped, fmt.Sprintf("%s is %s, which switches %s's hooks off.", path, off, c.editor.Title), "Remove the setting.")
}

// findBesideEvents is findSettings for a key that stands among the events, wherever a file keeps those.
func (c switchChecker) findBesideEvents(key string) []setting {
	var found []setting
	for _, source := range c.files {
		if value := c.workspace.eventsOf(source).Member(key); value != nil {
			found = append(found, setting{source, value})
		}
	}
	return found
}

// decidingSetting picks, from the values of the main switch, the one that the editor goes by.
func (c switchChecker) decidingSetting(given []setting, off string) setting {
	if len(given) == 0 {
		return setting{}
	}
	weakest, strongest := given[0], given[len(given)-1]
	if strongest.source.overrulesUser {
		return strongest
	}
	if c.rules.Sticky && weakest.source.Scope == UserScope && weakest.value.JSON() == off {
		return weakest
	}
	for _, candidate := range slices.Backward(given) {
		// A file that awaits trust cannot switch on what a trusted file has switched off.
		cannotOverrule := candidate.value.JSON() != off && candidate.source.awaitsTrust && !weakest.source.awaitsTrust
		if !cannotOverrule {
			return candidate
		}
	}
	return weakest
}

// checkDisabledHooks looks at the list of single hooks to skip.
func (c switchChecker) checkDisabledHooks() {
	for _, list := range findSettings(c.files, c.rules.Names) {
		for _, name := range list.value.Children() {
			isNamed := func(h *Hook) bool { return cmp.Or(h.Field("name").Text(), h.Command) == name.Text() }
			stopped := stopHooks(c.hooks, finding.SwitchedOff, isNamed)
			for _, h := range stopped {
				c.report.addSwitchOfHook(h, setting{list.source, name},
					fmt.Sprintf("%s lists %.80q, so %s skips %s.", c.rules.Names, name.Text(), c.editor.Title, h.ID), "Take it off the list.")
			}
		}
	}
}

func (c switchChecker) checkPlugin(plugin *Source) {
	var last setting
	for _, table := range findSettings(c.files, c.rules.Plugins) {
		if value := table.value.Member(plugin.Plugin + c.rules.PluginSuffix); value.Kind() == jsonedit.Bool {
			last = setting{table.source, value}
		}
	}
	if last.value.JSON() == "false" {
		c.switchOff(last, func(h *Hook) bool { return h.Source == plugin },
			fmt.Sprintf("%s[%q] is false, so %s runs none of that plugin's hooks.", c.rules.Plugins, last.value.Key(), c.editor.Title),
			"Set it to true.")
	}
}

func (c switchChecker) checkNullHooks() {
	key := c.editor.Shape.HooksKey
	for _, events := range findSettings(c.files, key) {
		if events.value.Kind() == jsonedit.Null && events.source.Folder != "" {
			c.switchOff(events, func(h *Hook) bool { return !h.Source.overrulesUser },
				fmt.Sprintf("%q is null, which hides the user's hooks from %s too.", key, c.editor.Title),
				"Write {}, or remove it.")
		}
	}
}

// switchOff stops hooks and reports the setting that does it. That is an error only if some hook is stopped.
func (c switchChecker) switchOff(at setting, isStopped func(*Hook) bool, message, fix string) {
	stopped := stopHooks(c.hooks, finding.SwitchedOff, isStopped)
	severity := finding.Warning
	if len(stopped) > 0 {
		severity = finding.Error
	}
	c.report.addAtValue(at.source, at.value, finding.SwitchedOff, severity, message, fix)
}
