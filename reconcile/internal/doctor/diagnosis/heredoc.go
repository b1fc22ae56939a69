package diagnosis

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/schemas"
)

// reportLostPayloads finds the commands that break when a client appends the payload as a here-document.
func reportLostPayloads(s *survey.Survey, hooks []*survey.Hook) {
	client := s.Workspace.Conduct.Process.HereDocumentClient
	if client == "" {
		return
	}
	for _, h := range hooks {
		if !willRun(h) {
			continue
		}
		launch := h.Launch()
		if launch.Direct || launch.Shell != schemas.POSIX {
			continue
		}
		if effect, fix := effectOfHereDocument(launch); effect != "" {
			s.Report.AddForHook(h, h.Field("command"), finding.LostPayload, finding.Warning,
				fmt.Sprintf("%s appends the payload to this command as a here-document, %s.", client, effect), fix)
		}
	}
}

// effectOfHereDocument says what goes wrong when a here-document is appended to a command, or returns "".
func effectOfHereDocument(launch survey.Launch) (effect, fix string) {
	text := strings.TrimSpace(launch.Command)
	file, err := parse(text + " <<'END'\nEND")
	if err != nil || len(file.Stmts) == 0 {
		return "", ""
	}
	var receiver *syntax.Stmt
	syntax.Walk(file, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok && len(statement.Redirs) > 0 {
			if lastRedirect := statement.Redirs[len(statement.Redirs)-1]; int(lastRedirect.Pos().Offset()) > len(text) {
				receiver = statement
			}
		}
		return true
	})
	if receiver == nil {
		return "and the comment at its end makes the shell run the payload as code", "Remove the comment."
	}
	// What runs before the receiver has no payload. That matters only if it starts a program.
	before := strings.TrimRight(text[:min(int(receiver.Pos().Offset()), len(text))], " \t\n;&|")
	if calls, _, _ := readCalls(launch.Machine, before); len(calls) > 0 {
		return fmt.Sprintf("so only its last part gets it, and %.100s does not", calls[0].words[0].written),
			"If that program reads the payload, put the whole command between { and ; }. For a hook of x7's, run `x7 apply`."
	}
	return "", ""
}
