package trial

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/sjson"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/matcher"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// checkPayload returns a user's payload as compact JSON, if the editor could have sent it for this event.
func checkPayload(h *survey.Hook, data []byte) (string, error) {
	document, err := jsonedit.Parse(data)
	if err != nil {
		return "", fmt.Errorf("the payload cannot be read: %w", err)
	}
	root := document.Root()
	if root.Kind() != jsonedit.Object {
		return "", errors.New("the payload is not a JSON object")
	}
	exchange := h.Exchange()
	fields := slices.Clone(exchange.Input)
	for i := range fields {
		if fields[i].Path == h.Workspace.Editor.Payload.Event {
			fields[i].Values = []string{h.Event}
		}
	}
	var causes []string
	for _, misfit := range conform.Check(root, fields) {
		causes = append(causes, misfit.Cause)
	}
	if len(causes) > 0 {
		return "", fmt.Errorf("the payload is invalid for %s's %s:\n  %s", h.Workspace.Editor.Title, h.Event, strings.Join(slices.Compact(causes), "\n  "))
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, []byte(root.JSON()))
	return compact.String(), err
}

// samplePayload returns a payload for the hook's event: of those that the editor sends, one that its matcher selects.
func samplePayload(h *survey.Hook) string {
	return sampleWith(h, choose(h.Workspace.Editor, h.Exchange(), h.Matcher()))
}

// sampleWith returns the sample of the hook's event, with the chosen values at their paths.
func sampleWith(h *survey.Hook, chosen map[string]string) string {
	exchange := h.Exchange()
	inString := func(text string) string { quoted := jsonedit.Quote(text); return quoted[1 : len(quoted)-1] }
	fill := strings.NewReplacer("$CWD", inString(h.Workspace.Project), "$EVENT", inString(h.Event), "$NOW", time.Now().UTC().Format("2006-01-02T15:04:05.000Z"),
		"$PLUGIN_ID", inString(h.PluginID()), "$PLUGIN", inString(h.PluginDir()))
	payload := "{}"
	for _, field := range exchange.Input {
		value, ok := chosen[field.Path]
		if !ok {
			value = fill.Replace(field.Sample)
		} else if field.Path != exchange.Subject {
			value = fill.Replace(value)
		}
		if value != "" {
			payload, _ = sjson.SetRaw(payload, field.Path, value) // The paths are x7's own, so this cannot fail.
		}
	}
	return payload
}

// choose returns the values, by path, that depend on the matcher.
func choose(editor *schemas.Editor, exchange schemas.Exchange, m matcher.Matcher) map[string]string {
	if exchange.Calls != nil {
		return valuesOf(editor, exchange, chooseCall(editor.Tools, exchange.Calls, m))
	}
	for _, field := range exchange.Input {
		if field.Path != exchange.Subject {
			continue
		}
		values := field.Values
		if values == nil {
			values = m.Names // The set is open, as the names of agents are.
		}
		for _, value := range append([]string{jsonedit.Value(field.Sample).Text()}, values...) {
			if m.Try(value) == matcher.Match {
				return map[string]string{field.Path: jsonedit.Quote(value)}
			}
		}
	}
	return nil
}

// valuesOf returns the values, by path, that tell of a call.
func valuesOf(editor *schemas.Editor, exchange schemas.Exchange, call schemas.Call) map[string]string {
	return map[string]string{exchange.Subject: jsonedit.Quote(call.Tool), editor.Payload.Input: call.Input, exchange.Result: call.Result}
}

func chooseCall(tools schemas.Tools, calls []schemas.Call, m matcher.Matcher) schemas.Call {
	for _, call := range calls {
		if m.Try(append([]string{call.Tool}, tools.Aliases[call.Tool]...)...) == matcher.Match {
			return call
		}
	}
	// A server's tool may have any name.
	isMCP := func(name string) bool { return tools.Kind(name) == schemas.MCPTool }
	if name := slices.IndexFunc(m.Names, isMCP); name >= 0 {
		call := calls[slices.IndexFunc(calls, func(c schemas.Call) bool { return isMCP(c.Tool) })]
		call.Tool = m.Names[name]
		return call
	}
	return calls[0]
}
