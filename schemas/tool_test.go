package schemas

import (
	"regexp"
	"testing"
)

func TestOnlyTheDescriptionMakesAToolMCP(t *testing.T) {
	for name, c := range map[string]struct {
		tools Tools
		kinds map[string]ToolKind
	}{
		"no rule":  {Tools{Edit: []string{"write"}}, map[string]ToolKind{"write": EditTool, "read": "", "a__b": "", "": ""}},
		"a prefix": {Tools{mcpPrefix: "mcp_"}, map[string]ToolKind{"mcp_a": MCPTool, "read": "", "a_mcp_b": ""}},
		"an infix": {Tools{mcpInfix: "__"}, map[string]ToolKind{"a__b": MCPTool, "read": ""}},
		"any other name": {
			Tools{Shell: []string{"bash"}, mcpUnless: []string{"read"}},
			map[string]ToolKind{"bash": ShellTool, "files_write": MCPTool, "read": "", "": ""},
		},
	} {
		matcher := regexp.MustCompile(c.tools.Matcher(EditTool, ShellTool, MCPTool))
		for tool, want := range c.kinds {
			if got := c.tools.Kind(tool); got != want {
				t.Errorf("%s: %q is of the kind %q, want %q", name, tool, got, want)
			}
			matches := matcher.MatchString(tool)
			if (want != "" && !matches) || (want == "" && matches && c.tools.mcpUnless == nil) {
				t.Errorf("%s: %s matches %q: %v", name, matcher, tool, matches)
			}
		}
	}
}

func TestExactlyOneEditorHasTheCommonPayload(t *testing.T) {
	var common []string
	for _, editor := range Editors() {
		if editor.Payload.Common {
			common = append(common, editor.Name)
		}
	}
	if len(common) != 1 {
		t.Errorf("Payload.Common is set for %q", common)
	}
}
