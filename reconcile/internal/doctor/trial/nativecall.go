package trial

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/x7-code-line/x7/schemas"
)

// nativeCall returns the call by which an editor does what a scene's tool does, made from one of its samples.
func nativeCall(editor *schemas.Editor, samples []schemas.Call, scene Scene) (call schemas.Call, found bool) {
	reference := schemas.PortableReference()
	asGiven := schemas.Call{Tool: scene.tool(), Input: gjson.Get(scene.Payload, "tool_input").Raw, Result: "{}"}
	kind := reference.Tools.Kind(asGiven.Tool)
	samples = samplesLike(editor, samples, asGiven.Tool)
	switch {
	case len(samples) == 0:
		return asGiven, editor.Name == reference.Name
	case editor.Name == reference.Name || (kind == "" && asGiven.Tool != "Read"):
		asGiven.Result = samples[0].Result
		return asGiven, true
	case kind == schemas.MCPTool:
		return schemas.Call{Tool: mcpName(editor, samples[0].Tool, asGiven.Tool), Input: asGiven.Input, Result: samples[0].Result}, true
	}
	call = samples[0]
	if scene.input("old_string") != "" {
		call = replacingSample(editor.Tools.Input, samples)
	}
	call.Input = fillInput(call.Input, sampleValues(editor.Tools.Input, kind, scene))
	return call, true
}

// samplesLike returns those of an editor's samples that do what one of Claude Code's tools does.
func samplesLike(editor *schemas.Editor, samples []schemas.Call, tool string) []schemas.Call {
	reference, translation := schemas.PortableReference(), editor.Translation()
	kind := reference.Tools.Kind(tool)
	return slices.DeleteFunc(slices.Clone(samples), func(sample schemas.Call) bool {
		switch {
		case tool == "Read":
			return !slices.Contains(slices.Concat(translation.Read, translation.ReadSeveral), sample.Tool)
		case kind == "" || (editor.Name == reference.Name && kind != schemas.MCPTool):
			return sample.Tool != tool
		}
		return editor.Tools.Kind(sample.Tool) != kind
	})
}

// mcpName spells one of Claude Code's MCP tools after an editor's sample, which is of a "tool" and may name a "server".
func mcpName(editor *schemas.Editor, sample, tool string) string {
	server, name, _ := strings.Cut(strings.TrimPrefix(tool, "mcp__"), "__")
	if !strings.Contains(sample, "server") {
		name = server + editor.Translation().MCPSeparator + name
	}
	return strings.NewReplacer("server", server, "tool", name).Replace(sample)
}

// replacingSample returns a call of a file tool that replaces a part of a file.
func replacingSample(keys schemas.ToolInput, samples []schemas.Call) schemas.Call {
	for _, sample := range samples {
		holds := func(key string) bool { return strings.Contains(sample.Input, strconv.Quote(key)+":") }
		if slices.ContainsFunc(slices.Concat(keys.Old, keys.Patch), holds) {
			return sample
		}
	}
	call := samples[0]
	if len(keys.Path) > 0 && len(keys.Old) > 0 && len(keys.New) > 0 {
		call.Input = fmt.Sprintf(`{%q:"",%q:"",%q:""}`, keys.Path[0], keys.Old[0], keys.New[0])
	}
	return call
}

// sampleValues returns what a scene has for each key that an editor's tool input may hold.
func sampleValues(keys schemas.ToolInput, kind schemas.ToolKind, scene Scene) map[string]string {
	values := map[string]string{}
	set := func(names []string, value string) {
		for _, name := range names {
			values[name] = value
		}
	}
	if kind == schemas.ShellTool {
		set(slices.Concat(keys.Command, keys.Commands), scene.input("command"))
		return values
	}
	set(keys.Path, scene.input("file_path"))
	set(keys.Old, scene.input("old_string"))
	set(slices.Concat(keys.New, keys.Content), scene.input("new_string")+scene.input("content"))
	set(keys.Patch, patchOf(scene))
	return values
}

// fillInput replaces each string in a sample by the value of the key that it stands under.
func fillInput(sample string, values map[string]string) string {
	var fill func(path, key string, node gjson.Result)
	fill = func(path, key string, node gjson.Result) {
		value, hasValue := values[key]
		switch {
		case node.IsArray():
			for i, item := range node.Array() {
				fill(path+"."+strconv.Itoa(i), key, item)
			}
		case node.IsObject():
			for name, member := range node.Map() {
				fill(path+"."+gjson.Escape(name), name, member)
			}
		case node.Type == gjson.String && hasValue:
			sample, _ = sjson.Set(sample, strings.TrimPrefix(path, "."), value) // The path is the sample's own.
		}
	}
	fill("", "", gjson.Parse(sample))
	return sample
}

// patchOf writes a scene's Write or Edit in the notation of apply_patch.
func patchOf(scene Scene) string {
	marked := func(mark, text string) string {
		if text == "" {
			return ""
		}
		return mark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+mark) + "\n"
	}
	change := "*** Add File: " + scene.input("file_path") + "\n" + marked("+", scene.input("content"))
	if old := scene.input("old_string"); old != "" {
		change = "*** Update File: " + scene.input("file_path") + "\n@@\n" + marked("-", old) + marked("+", scene.input("new_string"))
	}
	return "*** Begin Patch\n" + change + "*** End Patch\n"
}
