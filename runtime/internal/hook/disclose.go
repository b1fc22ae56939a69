package hook

import (
	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// A disclosure names a commit's agents in its message. With no Template it does nothing.
type disclosure struct {
	Template trailer.Disclosure `json:"template,omitempty"`
	// Inherited holds the lines that came with the message of an earlier commit.
	Inherited []string `json:"inherited,omitempty"`
	// Added holds the lines that x7 has put in. They come out again before the edited message is judged.
	Added []string `json:"added,omitempty"`
}

// takeInherited takes the lines that x7 wrote for earlier commits out of a message.
func (d *disclosure) takeInherited(message *trailer.Message, everywhere bool) {
	if d.Template == "" {
		return
	}
	var editors []string
	for _, editor := range schemas.Editors() {
		editors = append(editors, editor.Name)
	}
	d.Inherited = append(d.Inherited, message.RemoveDisclosures(d.Template.Matcher(editors), everywhere)...)
}

// addTo names the verdict's agents. The inherited lines go back in if there may be other agents than those.
func (d *disclosure) addTo(message *trailer.Message, verdict count.Verdict) {
	if d.Template == "" {
		return
	}
	var lines []string
	if verdict.Action != count.Write || verdict.Carried > 0 {
		lines = append(lines, d.Inherited...)
	}
	for _, agent := range verdict.Agents {
		lines = append(lines, d.Template.Line(agent.Editor, agent.Model))
	}
	d.Added = message.Disclose(lines)
}
