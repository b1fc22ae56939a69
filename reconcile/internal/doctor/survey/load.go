package survey

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/dialect"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/pluginfile"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

const correctIt = "Correct it, or remove it."

// fileLoader reads one file as the editor does. It goes on past a fault, so that one run shows them all.
type fileLoader struct {
	workspace *Workspace
	source    *Source
	report    *Report
}

// load fills in the source's Root, Hooks and DroppedBy.
func (f fileLoader) load() {
	source := f.source
	if source.Plugin != "" {
		f.readManifest()
	}
	f.checkPlace()
	f.parse()
	if source.Root == nil || source.settingsOnly {
		return
	}
	if source.Root.Kind() != jsonedit.Object {
		f.dropAt(source.Root, finding.Malformed, fmt.Sprintf("it holds %s, where an object is needed", source.Root.Kind()),
			"Put its content between { and }.")
		return
	}
	f.checkTopLevel()
	f.checkOwnSwitch()
	if events := f.workspace.eventsOf(source); events.Kind() == jsonedit.Object {
		nativeEvents := f.workspace.Editor.Events.Native()
		f.reportRepeatedKeys(events, nativeEvents)
		for _, event := range lastOfEachKey(events) {
			eventLoader{file: f, name: event.Key(), known: slices.Contains(nativeEvents, event.Key())}.load(event)
		}
	}
	for _, h := range source.Hooks {
		h.StoppedBy = cmp.Or(source.DroppedBy, h.StoppedBy)
	}
}

// drop reports a cause for which the editor ignores the whole file.
func (f fileLoader) drop(line int, code, cause, fix string) {
	effect := " ignores the whole file: "
	if f.workspace.faultIsFatal(f.source, code) {
		effect = " does not start with this file: "
	} else if code == finding.BadJSON && f.workspace.Conduct.Loading.ReplacesBadJSON {
		effect = " sets this file aside when it starts, and goes on with an empty one: "
	}
	f.report.addAtLine(f.source.Path, line, code, finding.Error, f.workspace.Editor.Title+effect+cause+".", fix)
	f.source.DroppedBy = cmp.Or(f.source.DroppedBy, code)
}

func (f fileLoader) dropAt(at *jsonedit.Node, code, cause, fix string) {
	f.drop(f.source.Line(at), code, cause, fix)
}

func (f fileLoader) warnAt(at *jsonedit.Node, code, message, fix string) {
	f.report.addAtValue(f.source, at, code, finding.Warning, message, fix)
}

// checkPlace reports a file that the editor refuses for where it lies, or for who could change it.
func (f fileLoader) checkPlace() {
	w, source := f.workspace, f.source
	if w.Conduct.Loading.RefusesLinks && source.Folder != "" && disk.Exists(source.Path) {
		if target := schemas.RealPath(source.Path); target != source.Path {
			f.drop(0, finding.Symlink, "it is reached through a symlink, which leads to "+target, "Replace the link with a copy of what it leads to.")
		}
	}
	if w.Conduct.Managed.NeedsRootOwner && source.Scope == SystemScope {
		if path, found := changeableByOthers(w.Machine, source.Path); found {
			f.drop(0, finding.WrongOwner, "someone other than root can change "+path, "As root, run `chown root` and `chmod go-w` on that path.")
		}
	}
}

// readManifest takes a plugin's name from its manifest. A plugin without one does not load.
func (f fileLoader) readManifest() {
	dir, manifests := f.source.pluginDir(), f.workspace.Conduct.Sources.Manifests
	for _, file := range manifests {
		manifest := f.workspace.readQuietly(filepath.Join(dir, file))
		if name := manifest.Root.Member("name").Text(); name != "" {
			f.source.Plugin = name
			return
		}
	}
	f.drop(0, finding.NotLoaded, "its plugin has no valid manifest",
		fmt.Sprintf(`Write {"name": %q} to %s.`, f.source.Plugin, filepath.Join(dir, manifests[0])))
}

// parse fills in the source's Root, and reports the syntax that the editor would not get past.
func (f fileLoader) parse() {
	source := f.source
	data, err := readFile(source.Path)
	if err != nil {
		f.report.addAtLine(source.Path, 0, finding.Unreadable, finding.Error, "The file cannot be read: "+err.Error()+".",
			"Make it a regular file that you can read, or remove it.")
		source.DroppedBy = finding.Unreadable
		return
	}
	if source.isPlugin() {
		if pluginfile.IsEdited(data) {
			f.report.addAtLine(source.Path, 0, finding.Drift, finding.Warning,
				"This plugin is not as x7 wrote it, so x7 no longer updates it and cannot tell what it does.",
				"Move your changes to a plugin of your own, delete this one, and run `x7 apply`.")
		}
		var hasTable bool
		data, hasTable = pluginfile.HooksTable(data)
		if !hasTable {
			return // Nobody can tell what other code does.
		}
	}
	code := finding.BadJSON
	if source.isTOML() {
		code = finding.BadTOML
		data, source.tomlLines, err = tomlAsJSON(data)
	}
	var document *jsonedit.Document
	if err == nil {
		document, err = jsonedit.Parse(data)
	}
	if err != nil {
		syntaxError, hasLine := errors.AsType[*jsonedit.Error](err)
		if !hasLine {
			syntaxError = &jsonedit.Error{Cause: err.Error()}
		}
		f.drop(syntaxError.Line, code, syntaxError.Cause, "Correct the file, and save it as UTF-8.")
		return
	}
	source.Root = document.Root()
	if f.workspace.Conduct.Loading.StrictUTF8 && !utf8.Valid(data) {
		f.drop(0, code, "it is not in UTF-8", "Save it as UTF-8.")
	}
	if !source.isTOML() {
		f.checkDialect(document)
	}
}

func readFile(path string) ([]byte, error) {
	_, err := os.Stat(path)
	if disk.Missing(err) {
		return nil, errors.New("it is a link to nothing")
	}
	if err != nil {
		return nil, err
	}
	found, err := disk.ReadAtMost(schemas.RealPath(path), jsonedit.MaxSize)
	return found.Data, err
}

// checkDialect reports the departures from standard JSON that the editor minds. One that it is only
// thought to mind is a warning.
func (f fileLoader) checkDialect(document *jsonedit.Document) {
	for _, fault := range dialect.Faults(f.workspace.Editor, document) {
		if fault.MayAffect == "" {
			f.drop(fault.Line, finding.BadJSON, fault.Cause, fault.Fix)
			continue
		}
		message := "The file may be ignored by " + fault.MayAffect + ": " + fault.Cause + "."
		f.report.addAtLine(f.source.Path, fault.Line, finding.BadJSON, finding.Warning, message, fault.Fix)
	}
}

// checkTopLevel checks the members of the file's outermost object.
func (f fileLoader) checkTopLevel() {
	root, editor := f.source.Root, f.workspace.Editor
	hooksKey := editor.Shape.HooksKey
	hooksKeyIsReported := false
	for _, misfit := range conform.Check(root, f.workspace.Conduct.Loading.Settings) {
		// The other settings in a TOML file are not those of a hooks file.
		if misfit.Path == hooksKey || !f.source.isTOML() {
			f.dropAt(misfit.At, finding.Malformed, misfit.Cause, correctIt)
		}
		hooksKeyIsReported = hooksKeyIsReported || misfit.Path == hooksKey
	}
	if hooksKey == "" {
		return
	}
	f.checkVersion()
	f.reportRepeatedKeys(root, append([]string{hooksKey}, editor.Rules.TopLevelKeys...))
	for _, member := range lastOfEachKey(root) {
		f.checkTopLevelKey(member)
	}
	events := f.workspace.eventsOf(f.source)
	if !hooksKeyIsReported && !slices.Contains([]jsonedit.Kind{jsonedit.Absent, jsonedit.Null, jsonedit.Object}, events.Kind()) {
		f.report.addAtValue(f.source, events, finding.Malformed, finding.Error,
			fmt.Sprintf("%s finds no hooks here: %q is %s, where an object is needed.", editor.Title, hooksKey, events.Kind()),
			"Key the hooks by event name.")
	}
}

func (f fileLoader) checkVersion() {
	root, shape := f.source.Root, f.workspace.Editor.Shape
	version := root.Member(shape.Keys.Version)
	fix := fmt.Sprintf(`Write %q: %d at the top level.`, shape.Keys.Version, shape.Version)
	switch isOptional := f.workspace.Conduct.Loading.NeedsNoVersion; {
	case shape.Version == 0 || shape.Migrates:
	case isOptional && version != nil && !jsonedit.Equal(version.JSON(), strconv.Itoa(shape.Version)):
		f.dropAt(version, finding.Malformed, fmt.Sprintf("its %q is not %d", shape.Keys.Version, shape.Version), fix)
	case !isOptional && version.Kind() != jsonedit.Number:
		f.dropAt(cmp.Or(version, root), finding.Malformed, fmt.Sprintf("it has no numeric %q", shape.Keys.Version), fix)
	}
}

// checkOwnSwitch reports a drop-in that switches itself off.
func (f fileLoader) checkOwnSwitch() {
	rules := f.workspace.Conduct.Switch
	value := conform.At(f.source.Root, rules.Path)
	if f.source.isDropIn && value.JSON() == strconv.FormatBool(rules.Off) {
		f.dropAt(value, finding.SwitchedOff, fmt.Sprintf("%s is %t", rules.Path, rules.Off), "Remove the setting.")
	}
}

func (f fileLoader) checkTopLevelKey(member *jsonedit.Node) {
	editor, key := f.workspace.Editor, member.Key()
	hooksKey, allowedKeys := editor.Shape.HooksKey, editor.Rules.TopLevelKeys
	isEvent := slices.Contains(editor.Events.Native(), key)
	isMisspelt := key != hooksKey && finding.Nearest(key, []string{hooksKey}) != ""
	fix := "Remove it."
	if isEvent {
		fix = fmt.Sprintf("Move it under %q.", hooksKey)
	} else if isMisspelt {
		fix = fmt.Sprintf("Rename it to %q.", hooksKey)
	}
	switch {
	case allowedKeys != nil && !f.source.isTOML() && !slices.Contains(allowedKeys, key):
		f.dropAt(member, finding.Malformed,
			fmt.Sprintf("it has the top-level key %.60q, and only %s are allowed", key, strings.Join(allowedKeys, " and ")), fix)
	case slices.Contains(f.workspace.Conduct.Loading.StrictEvents, key) && len(member.Children()) > 0:
		f.dropAt(member, finding.Malformed, fmt.Sprintf("the event %q is at the top level", key), fix)
	case isEvent || isMisspelt:
		f.warnAt(member, finding.UnknownKey, fmt.Sprintf("%s ignores the top-level key %q.", editor.Title, key), fix)
	}
}

// reportRepeatedKeys reports each of the known keys that an object has more than once.
func (f fileLoader) reportRepeatedKeys(object *jsonedit.Node, knownKeys []string) {
	previous := map[string]*jsonedit.Node{}
	for _, member := range object.Children() {
		earlier := previous[member.Key()]
		previous[member.Key()] = member
		if earlier == nil || !slices.Contains(knownKeys, member.Key()) {
			continue
		}
		const fix = "Merge the two."
		cause := fmt.Sprintf("the duplicate key %q is also on line %d", member.Key(), f.source.Line(earlier))
		if f.workspace.Conduct.Loading.UniqueKeys {
			f.dropAt(member, finding.RepeatedKey, cause, fix)
		} else {
			f.warnAt(member, finding.RepeatedKey, f.workspace.Editor.Title+" reads only the last of two values: "+cause+".", fix)
		}
	}
}

// lastOfEachKey returns an object's members in order. Of a repeated key it keeps only the last.
func lastOfEachKey(object *jsonedit.Node) []*jsonedit.Node {
	members, last := object.Children(), map[string]*jsonedit.Node{}
	for _, member := range members {
		last[member.Key()] = member
	}
	return slices.DeleteFunc(members, func(member *jsonedit.Node) bool { return last[member.Key()] != member })
}
