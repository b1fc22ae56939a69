//go:build linux

package clienttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// A call asks for one tool. Its input is an object, or a string for a tool that takes free text.
type call struct {
	tool  string
	input any
}

// subtask is the prompt by which the model knows that it is asked as a subagent.
const subtask = "Do the scripted subtask."

// A model makes the calls of its script, one to a reply, and then says that it is done.
type model struct {
	script, subagentScript []call
	thinkingTime           time.Duration
}

// A dialect is one maker's streaming API.
type dialect struct {
	history     string // This is the request's field with the conversation so far.
	resultMarks []string
	// reply returns the events of a reply that makes a call, or that ends the turn if next is nil.
	reply func(modelName, id string, next *call) []object
}

func dialectOf(path string) dialect {
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return dialect{"messages", []string{`"role":"tool"`}, chatReply}
	case strings.HasSuffix(path, "/responses"):
		return dialect{"input", []string{`"type":"function_call_output"`, `"type":"custom_tool_call_output"`}, responsesReply}
	case strings.Contains(path, "/messages"):
		return dialect{"messages", []string{`"type":"tool_result"`}, anthropicReply}
	}
	return dialect{"contents", []string{`"functionResponse":`}, geminiReply}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A request that is cut short gets a reply that nobody reads.
	api, request := dialectOf(r.URL.Path), gjson.ParseBytes(body)
	history := request.Get(api.history + "|@ugly").Raw
	script, speaker := m.script, "main"
	if strings.Contains(history, subtask) && !strings.Contains(history, "call_main_") {
		script, speaker = m.subagentScript, "sub"
	}
	done := 0
	for _, mark := range api.resultMarks {
		done += strings.Count(history, mark)
	}
	if done == 0 {
		time.Sleep(m.thinkingTime)
	}
	var next *call
	// A request without tools is a side errand, such as finding a title.
	if done < len(script) && request.Get("tools.0").Exists() {
		next = &script[done]
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range api.reply(request.Get("model").Str, fmt.Sprint("call_", speaker, "_", done), next) {
		if name, named := event["type"]; named {
			fmt.Fprintln(w, "event:", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
	}
}

func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

const lastWords = "That is all."

func anthropicReply(modelName, id string, next *call) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": lastWords}, "end_turn"
	if next != nil {
		block = object{"type": "tool_use", "id": id, "name": next.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": toJSON(next.input)}, "tool_use"
	}
	usage := object{"input_tokens": 10, "output_tokens": 10}
	return []object{
		{"type": "message_start", "message": object{
			"type": "message", "id": "message_" + id, "model": modelName, "role": "assistant", "content": []object{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func chatReply(modelName, id string, next *call) []object {
	delta, finish := object{"role": "assistant", "content": lastWords}, "stop"
	if next != nil {
		function := object{"name": next.tool, "arguments": toJSON(next.input)}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": function}}}
		finish = "tool_calls"
	}
	chunk := func(choice object) object {
		return object{"object": "chat.completion.chunk", "id": "chunk_" + id, "created": 1, "model": modelName, "choices": []object{choice}}
	}
	last := chunk(object{"index": 0, "delta": object{}, "finish_reason": finish})
	last["usage"] = object{"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20}
	return []object{chunk(object{"index": 0, "delta": delta}), last}
}

func responsesReply(_, id string, next *call) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": lastWords}}}
	if next != nil {
		item = object{"type": "function_call", "call_id": id, "name": next.tool, "arguments": toJSON(next.input)}
		if text, isText := next.input.(string); isText {
			item = object{"type": "custom_tool_call", "call_id": id, "name": next.tool, "input": text}
		}
	}
	response := object{"id": "response_" + id, "usage": object{"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}}
	return []object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

func geminiReply(_, id string, next *call) []object {
	part := object{"text": lastWords}
	if next != nil {
		part = object{"functionCall": object{"id": id, "name": next.tool, "args": next.input}}
	}
	return []object{{"candidates": []object{{"finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}}}}
}
