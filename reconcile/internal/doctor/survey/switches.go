package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// setting is a value and the file that gives it.
type setting struct {
	source *Source
	value  *jsonedit.Node
}

// settings returns what each file gives for a path, the weakest first.
func settings(sources []*Source, path string) []setting {
	var found []setting
	for _, source := range sources {
		if value := conform.At(source.Root, path); path != "" && value != nil {
			found = append(found, setting{source, value})
		}
	}
	return found
}

func strongest(found []setting) setting {
	if len(found) == 0 {
		return setting{}
	}
	return found[len(found)-1]
}

// checkSwitches finds the settings that turn hooks off. One in a folder that awaits trust is
// reported, since it will count, but it has no say yet over the user's hooks.
func (s *Survey) checkSwitches(distrusted []*Source) {
	title, rule := s.Editor.Title, s.Conduct.Switch
	sources := slices.DeleteFunc(slices.Clone(s.Sources), func(source *Source) bool { return source.Dropped != "" || source.hooksOnly })
	former := settings(sources, rule.Former)
	for _, old := range former {
		s.report(old.source, old.value, finding.FormerName, finding.Warning,
			fmt.Sprintf("%s is the old name of %s, which %s has deprecated.", rule.Former, rule.Path, title), "Rename it to "+rule.Path+".")
	}
	path, found, off := rule.Path, settings(sources, rule.Path), strconv.FormatBool(rule.Off)
	if len(found) == 0 {
		path, found = rule.Former, former
	}
	if rule.Sticky && len(found) > 0 && found[0].source.Scope == User && found[0].value.JSON() == off {
		found = found[:1]
	}
	found = slices.DeleteFunc(slices.Clone(found), func(f setting) bool {
		return f.value.JSON() != off && slices.Contains(distrusted, f.source) && !slices.Contains(distrusted, found[0].source)
	})
	if last := strongest(found); last.value.JSON() == off {
		stops := func(h *Hook) bool {
			return !slices.Contains(distrusted, last.source) || slices.Contains(distrusted, h.Source)
		}
		s.switchOff(last, stops, fmt.Sprintf("%s is %s, which switches %s's hooks off.", path, off, title), "Remove the setting.")
	}
	s.checkNamedSwitches(sources)
	for _, null := range settings(sources, s.Editor.Shape.HooksKey) {
		if s.Conduct.Loading.NullHidesAll && null.value.Kind() == jsonedit.Null && null.source.Scope != User {
			s.switchOff(null, everyHook, fmt.Sprintf("%q is null, which hides the user's hooks from %s too.", s.Editor.Shape.HooksKey, title),
				"Write {}, or remove it.")
		}
	}
}

// switchOff reports a switch, which is an error only if there are hooks for it to stop.
func (s *Survey) switchOff(at setting, stops func(*Hook) bool, message, fix string) {
	severity := finding.Warning
	if len(s.stopAll(finding.SwitchedOff, stops)) > 0 {
		severity = finding.Error
	}
	s.report(at.source, at.value, finding.SwitchedOff, severity, message, fix)
}

func (s *Survey) checkNamedSwitches(sources []*Source) {
	rule := s.Conduct.Switch
	for _, list := range settings(sources, rule.Names) {
		for _, name := range list.value.Children() {
			named := func(h *Hook) bool { return cmp.Or(h.Field("name").Text(), h.Command) == name.Text() }
			for _, h := range s.stopAll(finding.SwitchedOff, named) {
				s.report(list.source, name, finding.SwitchedOff, finding.Warning,
					fmt.Sprintf("%s lists %.80q, so %s skips %s.", rule.Names, name.Text(), s.Editor.Title, h.ID), "Take it off the list.")
			}
		}
	}
	for _, plugin := range s.Sources {
		var last setting
		for _, table := range settings(sources, rule.Plugins) {
			if value := table.value.Member(plugin.Plugin + rule.PluginSuffix); value.Kind() == jsonedit.Bool {
				last = setting{table.source, value}
			}
		}
		if plugin.Plugin != "" && last.value.JSON() == "false" {
			s.switchOff(last, func(h *Hook) bool { return h.Source == plugin },
				fmt.Sprintf("%s[%q] is false, so %s runs none of that plugin's hooks.", rule.Plugins, last.value.Key(), s.Editor.Title), "Set it to true.")
		}
	}
}
