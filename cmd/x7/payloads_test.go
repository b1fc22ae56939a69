package main

import (
	"maps"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/x7-code-line/x7/schemas"
)

// This file spells out what each editor sends, after the captured payloads and the editors' manuals.
// It takes nothing from the descriptions in schemas, so that a mistake in one of them fails a test.

type jsonObject = map[string]any

func (w *workplace) payload(event schemas.Event, call toolCall) jsonObject {
	moment := map[schemas.Event]int{schemas.Prompt: 0, schemas.PreTool: 1, schemas.PostTool: 2, schemas.Stop: 3}[event]
	named := func(names ...string) string { return names[moment] }
	// tool returns the name and input of the shell tool or of the file tool, whichever the call is for.
	tool := func(shellTool, fileTool string, fileInput jsonObject) (string, jsonObject) {
		if call.path == "" {
			return shellTool, jsonObject{"command": call.command}
		}
		return fileTool, fileInput
	}
	wholeFile := jsonObject{"file_path": call.path, "content": call.after}

	var payload, toolFields jsonObject
	switch w.editor.Name {
	case "claude":
		name, input := tool("Bash", "Write", wholeFile)
		payload = jsonObject{"hook_event_name": named("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"), "session_id": w.conversation, "cwd": w.dir}
		toolFields = jsonObject{"tool_name": name, "tool_input": input, "tool_use_id": call.id}
	case "codex":
		name, input := tool("Bash", "apply_patch", jsonObject{"command": patchOf(call)})
		payload = jsonObject{"hook_event_name": named("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"), "session_id": w.conversation, "cwd": w.dir}
		toolFields = jsonObject{"tool_name": name, "tool_input": input, "tool_use_id": call.id}
	case "gemini":
		name, input := tool("run_shell_command", "write_file", wholeFile)
		payload = jsonObject{"hook_event_name": named("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"), "session_id": w.conversation, "cwd": w.dir}
		toolFields = jsonObject{"tool_name": name, "tool_input": input}
	case "cursor":
		name, input := tool("Shell", "Write", wholeFile)
		payload = jsonObject{
			"hook_event_name": named("beforeSubmitPrompt", "preToolUse", "postToolUse", "stop"), "conversation_id": w.conversation,
			"cursor_version": "3.20.17", "workspace_roots": []string{w.dir},
		}
		toolFields = jsonObject{"tool_name": name, "tool_input": input, "tool_use_id": call.id, "cwd": w.dir}
	case "x-code":
		name, input := tool("shell", "writeFile", jsonObject{"filePath": call.path, "content": call.after})
		payload = jsonObject{"event": named("UserPromptSubmit", "PreToolUse", "PostToolUse", "TurnComplete"), "session": jsonObject{"cwd": w.dir}}
		toolFields = jsonObject{"tool": jsonObject{"name": name, "args": input, "callId": call.id}}
	case "copilot":
		name, input := tool("bash", "create", jsonObject{"path": call.path, "file_text": call.after})
		payload = jsonObject{"sessionId": w.conversation, "timestamp": 1798279733911, "cwd": w.dir}
		toolFields = jsonObject{"toolName": name, "toolArgs": input}
	case "qwen":
		name, input := tool("run_shell_command", "write_file", wholeFile)
		payload = jsonObject{"hook_event_name": named("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"), "session_id": w.conversation, "cwd": w.dir}
		toolFields = jsonObject{"tool_name": name, "tool_input": input, "tool_use_id": call.id}
	case "droid":
		name, input := tool("Execute", "Create", wholeFile)
		payload = jsonObject{"hook_event_name": named("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"), "session_id": w.conversation, "cwd": w.dir}
		toolFields = jsonObject{"tool_name": name, "tool_input": input}
	case "opencode", "kilo":
		name, input := tool("bash", "write", jsonObject{"filePath": call.path, "content": call.after})
		payload, toolFields = w.agentEvent(event), jsonObject{"tool": jsonObject{"name": name, "input": input, "id": call.id}}
	case "pi":
		name, input := tool("bash", "write", jsonObject{"path": call.path, "content": call.after})
		payload, toolFields = w.agentEvent(event), jsonObject{"tool": jsonObject{"name": name, "input": input, "id": call.id}}
	case "cline":
		name, input := tool("run_commands", "apply_patch", jsonObject{"input": patchOf(call)})
		if call.path == "" {
			input = jsonObject{"commands": []string{call.command}}
		}
		payload, toolFields = w.agentEvent(event), jsonObject{"tool": jsonObject{"name": name, "input": input, "id": call.id}}
	default:
		w.fail("payloads_test.go does not say what %s sends", w.editor.Name)
		return nil
	}
	if event == schemas.PreTool || event == schemas.PostTool {
		maps.Copy(payload, toolFields)
	}
	return payload
}

// agentEvent returns what x7's plugins send with every event.
func (w *workplace) agentEvent(event schemas.Event) jsonObject {
	return jsonObject{"format_version": 1, "agent": w.editor.Name, "event": event, "conversation": w.conversation, "cwd": w.dir}
}

// patchOf writes a call in the notation of apply_patch, whose hunks have no line numbers.
func patchOf(call toolCall) string {
	var patch strings.Builder
	patch.WriteString("*** Begin Patch\n")
	if call.before == "" {
		patch.WriteString("*** Add File: " + call.path + "\n")
	} else {
		patch.WriteString("*** Update File: " + call.path + "\n")
	}
	_, hunks, _ := strings.Cut(udiff.Unified("old", "new", call.before, call.after), "+++ new\n")
	for line := range strings.Lines(hunks) {
		isHeader := strings.HasPrefix(line, "@@")
		if isHeader && call.before != "" {
			patch.WriteString("@@\n")
		} else if !isHeader && !strings.HasPrefix(line, `\`) {
			patch.WriteString(line)
		}
	}
	return patch.String() + "*** End Patch\n"
}

// shellEnv returns what the editor adds to the environment of its shell tool.
func (w *workplace) shellEnv() []string {
	return map[string][]string{
		"claude":   {"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=" + w.conversation},
		"codex":    {"CODEX_THREAD_ID=" + w.conversation},
		"gemini":   {"GEMINI_CLI=1"},
		"cursor":   {"CURSOR_AGENT=1", "CURSOR_CONVERSATION_ID=" + w.conversation},
		"copilot":  {"COPILOT_CLI=1", "COPILOT_AGENT_SESSION_ID=" + w.conversation},
		"qwen":     {"QWEN_CODE=1", "QWEN_CODE_SESSION_ID=" + w.conversation},
		"opencode": {"OPENCODE=1", "OPENCODE_PID=100", "X7_CONVERSATION=" + w.conversation},
		"kilo":     {"OPENCODE=1", "KILO=1", "KILO_PID=100", "X7_CONVERSATION=" + w.conversation},
		"pi":       {"PI_CODING_AGENT=true", "PI_SESSION_ID=" + w.conversation},
		"cline":    {"CLINE_CONNECTOR_CLI_LAUNCH={}"},
	}[w.editor.Name]
}
