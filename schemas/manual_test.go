package schemas

import (
	"cmp"
	"os"
	"strings"
	"testing"
)

func readManual(t *testing.T, page string) string {
	text, err := os.ReadFile("../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestTheManualSaysWhatEachEditorCanDo(t *testing.T) {
	manual := readManual(t, "hooks.md")
	for _, editor := range Editors() {
		can := editor.Translation().Answers
		row := "| `" + editor.Name + "` |"
		for _, reply := range []Reply{
			can[PreTool].Block, can[PreTool].Ask, can[PreTool].Rewrite, can[Prompt].Block, can[Stop].Block,
			can[SessionStart].Context, can[Prompt].Context, can[PreTool].Context, can[PostTool].Context, can[PreTool].Notice,
		} {
			row += map[bool]string{true: " yes |", false: " no |"}[reply != ""]
		}
		if !strings.Contains(manual, row+"\n") {
			t.Errorf("docs/hooks.md lacks the row\n%s", row)
		}
	}
}

func TestTheManualNamesEachEditorsEvents(t *testing.T) {
	manual := readManual(t, "hook-files.md")
	for _, editor := range Editors() {
		row := "| `" + editor.Name + "` |"
		for _, event := range PortableEvents() {
			row += " " + cmp.Or(strings.Join(editor.Events.Portable[event], ", "), "none") + " |"
		}
		if !strings.Contains(manual, row+"\n") {
			t.Errorf("docs/hook-files.md lacks the row\n%s", row)
		}
	}
}
