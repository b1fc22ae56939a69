package schemas

import (
	"slices"
	"strings"
)

// ToolKind groups an editor's tools by what they can write.
type ToolKind string

// The kinds of tool that can change a file.
const (
	EditTool  ToolKind = "edit"  // writes the files that its input names
	ShellTool ToolKind = "shell" // runs a command
	MCPTool   ToolKind = "mcp"   // belongs to a server, and may do anything
)

// Tools names an editor's tools.
type Tools struct {
	Edit, Shell []string
	// An MCP tool's name starts with mcpPrefix and holds mcpInfix.
	mcpPrefix, mcpInfix string
	// wholeNames is set where a matcher such as A|B matches whole names and is not a regex.
	wholeNames bool
	// Aliases gives the other names by which a matcher reaches a tool.
	Aliases map[string][]string
}

// Kind returns the kind of the named tool, or "" for one that changes no file.
func (t Tools) Kind(name string) ToolKind {
	switch {
	case slices.Contains(t.Edit, name):
		return EditTool
	case slices.Contains(t.Shell, name):
		return ShellTool
	case strings.HasPrefix(name, t.mcpPrefix) && strings.Contains(name, t.mcpInfix):
		return MCPTool
	}
	return ""
}

// Matcher returns the matcher that selects the tools of these kinds, and no others.
func (t Tools) Matcher(kinds ...ToolKind) string {
	var names []string
	if slices.Contains(kinds, EditTool) {
		names = append(names, t.Edit...)
	}
	if slices.Contains(kinds, ShellTool) {
		names = append(names, t.Shell...)
	}
	switch {
	case !slices.Contains(kinds, MCPTool) && t.wholeNames:
		return strings.Join(names, "|")
	case !slices.Contains(kinds, MCPTool):
	case t.mcpInfix == "":
		names = append(names, t.mcpPrefix+".*")
	default:
		names = append(names, t.mcpPrefix+".*"+t.mcpInfix+".*")
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

// Payload says where a hook's input holds each fact, as dotted paths; "" if it is not sent.
type Payload struct {
	Event, Conversation, Subagent, Model string
	Cwd, Roots                           string
	Tool, Input, CallID                  string
	// Signature is a field that only this editor sends, for when it runs another editor's hooks.
	Signature string

	// ShellVar is set for the commands of the editor's shell tool, and so for git hooks under them.
	ShellVar string
	// ConversationVar holds the conversation's id there.
	ConversationVar string
}
