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
	// An MCP tool's name starts with mcpPrefix and holds mcpInfix. If both are empty, no name tells.
	mcpPrefix, mcpInfix string
	// mcpUnless lists the editor's own tools that would otherwise pass for MCP tools. If it is set and
	// no name tells, every tool that the description does not name is an MCP tool.
	mcpUnless []string
	// wholeNames is set where a matcher such as A|B matches whole names and is not a regex.
	wholeNames bool
	// Aliases gives the other names by which a matcher reaches a tool.
	Aliases map[string][]string

	Input   ToolInput
	Outcome ToolOutcome
}

// Kind returns the kind of the named tool, or "" for one that changes no file.
func (t Tools) Kind(name string) ToolKind {
	switch {
	case slices.Contains(t.Edit, name):
		return EditTool
	case slices.Contains(t.Shell, name):
		return ShellTool
	case t.isMCP(name):
		return MCPTool
	}
	return ""
}

func (t Tools) isMCP(name string) bool {
	switch {
	case name == "" || slices.Contains(t.mcpUnless, name):
		return false
	case t.mcpPrefix == "" && t.mcpInfix == "":
		return t.mcpUnless != nil
	}
	return strings.HasPrefix(name, t.mcpPrefix) && strings.Contains(name, t.mcpInfix)
}

// Matcher returns the matcher that selects the tools of these kinds. It selects others too only
// where MCP tools are asked for and may have any name.
func (t Tools) Matcher(kinds ...ToolKind) string {
	var names []string
	if slices.Contains(kinds, EditTool) {
		names = append(names, t.Edit...)
	}
	if slices.Contains(kinds, ShellTool) {
		names = append(names, t.Shell...)
	}
	withMCP := slices.Contains(kinds, MCPTool)
	if !withMCP && t.wholeNames {
		return strings.Join(names, "|")
	}
	if withMCP {
		switch {
		case t.mcpInfix != "":
			names = append(names, t.mcpPrefix+".*"+t.mcpInfix+".*")
		case t.mcpPrefix != "":
			names = append(names, t.mcpPrefix+".*")
		case t.mcpUnless != nil:
			names = append(names, ".*")
		}
	}
	return "^(" + strings.Join(names, "|") + ")$"
}
