package editorfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/dialect"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/mergedjson"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Where x7 has a hooks file of its own, the user's hooks are in the files around it, its neighbours.
// x7 never edits those, and leaves out of its own file a hook that one of them already runs.

// HandlersOfNeighbour returns the user's handlers in a neighbour, with the keys that x7 would give them.
// It returns none for a file that the editor ignores.
func HandlersOfNeighbour(editor *schemas.Editor, content []byte) []mergedjson.UserHandler {
	conduct := editor.Conduct()
	document, err := jsonedit.Parse(content)
	if err != nil || len(dialect.Faults(editor, document)) > 0 {
		return nil
	}
	if conform.At(document.Root(), conduct.Switch.Path).JSON() == strconv.FormatBool(conduct.Switch.Off) {
		return nil
	}
	handlers, _ := mergedjson.UserHandlers(format.Request{Editor: editor, Current: content}) // A file that is no object has none.
	keys := editor.Shape.Keys
	for i, handler := range handlers {
		fields := renameKey(handler.Fields, conduct.Process.POSIXKey, keys.Command)
		handlers[i].Fields = renameKey(fields, conduct.Process.TimeoutAlias, keys.Timeout)
		handlers[i].Command = strings.TrimSpace(jsonedit.Value(fields).Member(keys.Command).Text())
	}
	return slices.DeleteFunc(handlers, func(h mergedjson.UserHandler) bool {
		_, callsX7 := command.Recognise(h.Command)
		return callsX7
	})
}

// renameKey returns a JSON object in which one member has taken the place of another, if it is there.
func renameKey(object, from, to string) string {
	value := gjson.Get(object, from)
	if !value.Exists() {
		return object
	}
	// The keys are a description's own, so neither edit can fail.
	object, _ = sjson.SetRaw(object, to, value.Raw)
	object, _ = sjson.Delete(object, from)
	return object
}

// WithoutHooksAmong returns the files without the hooks that some of these handlers already are.
func WithoutHooksAmong(files []File, handlers []mergedjson.UserHandler) []File {
	files = slices.Clone(files)
	for i, file := range files {
		files[i].Want.Hooks = slices.DeleteFunc(slices.Clone(file.Want.Hooks), func(hook format.Hook) bool {
			return slices.ContainsFunc(handlers, func(h mergedjson.UserHandler) bool { return isHandler(file, hook, h) })
		})
	}
	return slices.DeleteFunc(files, func(file File) bool { return file.Want.Empty() })
}

// Declares reports whether a handler is one of the hooks that are wanted in some files.
func Declares(files []File, handler mergedjson.UserHandler) bool {
	return slices.ContainsFunc(files, func(file File) bool {
		return slices.ContainsFunc(file.Want.Hooks, func(hook format.Hook) bool { return isHandler(file, hook, handler) })
	})
}

func isHandler(file File, hook format.Hook, handler mergedjson.UserHandler) bool {
	return handler.Event == hook.Event && handler.Matcher == hook.Matcher && handler.Call == hook.Call(file.Editor.Shape.Keys)
}
