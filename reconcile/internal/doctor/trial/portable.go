package trial

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/schemas"
)

// IsNative reports whether a payload is one that the hook's own editor could have sent.
func IsNative(h *survey.Hook, payload []byte) bool {
	_, err := checkPayload(h, payload)
	return err == nil
}

// nativePayload tells a scene as the hook's editor would. It returns false if the editor lacks the scene's tool.
func nativePayload(h *survey.Hook, scene Scene) (string, bool) {
	editor, exchange := h.Workspace.Editor, h.Exchange()
	payload := sampleWith(h, nil)
	// The paths below are a description's own or have been escaped, so setting them cannot fail.
	if scene.Event.IsAboutTool() {
		call, found := nativeCall(editor, exchange.Calls, scene)
		if !found {
			return "", false
		}
		payload = sampleWith(h, valuesOf(editor, exchange, schemas.Call{Tool: call.Tool, Input: "{}", Result: call.Result}))
		payload, _ = sjson.SetRaw(payload, editor.Payload.Input, call.Input)
	}
	// The editor's sample has its own words for the event, the conversation and the call.
	ofSample := []string{"hook_event_name", "session_id", "cwd", "permission_mode", "tool_name", "tool_input", "tool_use_id", "tool_response"}
	renamed := editor.Translation().Renamed
	gjson.Parse(scene.Payload).ForEach(func(key, value gjson.Result) bool {
		path := cmp.Or(renamed[key.Str], gjson.Escape(key.Str))
		allowed := slices.IndexFunc(exchange.Input, func(f schemas.Field) bool { return f.Path == path && !f.AllowsText(value.Str) }) < 0
		if !slices.Contains(ofSample, key.Str) && allowed {
			payload, _ = sjson.SetRaw(payload, path, value.Raw)
		}
		return true
	})
	if count := editor.Translation().StopCount; count != "" && gjson.Get(scene.Payload, "stop_hook_active").Bool() {
		payload, _ = sjson.Set(payload, count, 1)
	}
	return payload, true
}

// takePortableReport removes from a run's standard error the line that x7 ends it with for a portable hook.
func takePortableReport(run *Run) (report schemas.PortableTrial, found bool) {
	const mark = schemas.PortableTrialVar + "="
	start := strings.LastIndex(run.Stderr, mark)
	if start < 0 || json.Unmarshal([]byte(run.Stderr[start+len(mark):]), &report) != nil {
		return report, false
	}
	run.Stderr = run.Stderr[:start]
	return report, true
}

// addPortableReport corrects the result for what an editor cannot see, since x7 answers for the script.
func (r *Result) addPortableReport(report schemas.PortableTrial) {
	r.Fault = report.Fault
	switch {
	case r.Outcome != schemas.NoDecision:
	case report.Fault != "":
		r.Outcome, r.Reason = schemas.Failure, report.Fault
		r.note("The editor goes ahead as if the hook had not answered.")
	case report.Unheard:
		r.Reason = "the script has answered, but this editor cannot honour that here"
	case report.Runs == 0:
		r.Outcome, r.Reason = NotRun, "the hook's tools, matcher or files do not select this"
	}
}
