//go:build linux

package clienttest

import (
	"os"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

const threeLines = "first = 1\nsecond = 2\nthird = 3\n"

// playFourLines has the agent write four lines, with a file tool and with a command, beside one of the human's.
func (s *stage) playFourLines() {
	s.write("a.txt", "start = 0\nhuman = 0\n")
	s.play(s.agent.create(s.path("new.txt"), threeLines), s.agent.shell("echo 'fourth = 4' >> a.txt"))
	s.wantFile("new.txt", threeLines)
	s.wantFile("a.txt", "start = 0\nhuman = 0\nfourth = 4\n")
	s.commit("a.txt", "new.txt")
}

// fourLinesCommitted returns the calls by which an agent writes four lines and commits them. The last
// line comes from the command that commits, where the agent allows that.
func (s *stage) fourLinesCommitted() []call {
	commands := []string{"echo 'fourth = 4' >> a.txt && git add a.txt new.txt", "git -C " + s.repo + " commit -qm 'By the agent'"}
	if !s.agent.commitsAlone {
		commands = []string{strings.Join(commands, " && ")}
	}
	calls := []call{s.agent.create(s.path("new.txt"), threeLines)}
	for _, command := range commands {
		calls = append(calls, s.agent.shell(command))
	}
	return calls
}

func TestAStringEditAndAFailedCommandAreCounted(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		s.apply("base", "")
		s.write("a.txt", "start = 0\nhuman = 0\n")
		calls := s.agent.replace(s.path("a.txt"), "start = 0", "start = 1")
		s.play(append(calls, s.agent.shell("echo 'half = 1' > b.txt; exit 3"))...)
		s.write("b.txt", s.read("b.txt")+"later = 1\n")
		s.commit("a.txt", "b.txt")
		s.wantCount(2)
	})
}

func TestUserScopeCounts(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		s.apply("user", "")
		s.playFourLines()
		s.wantCount(4)
	})
}

func TestUserAndProjectHooksTogetherCountOnce(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		s.apply("base", "")
		s.write("~/other/x7.yaml", "repos: [repo]\neditors: {"+s.agent.name+": {scope: user}}\n")
		s.run("git", "init", "-q", s.path("~/other/repo"))
		s.x7("apply", "-f", s.path("~/other/x7.yaml"))
		s.playFourLines()
		s.wantCount(4)
	})
}

// Copilot runs these hooks too, so it reports each call twice.
func TestClaudesHooksBesideAnAgentsOwnChangeNothing(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		s.write("x7.local.yaml", "editors: [claude]\n")
		s.apply("base", "")
		s.playFourLines()
		s.wantCount(4)
	})
}

func TestTheAgentsOwnCommitIsCounted(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		if s.agent.cannotCommit {
			s.Skip("git runs no hooks in this agent's shell, or cannot commit there")
		}
		s.apply("base", "")
		s.write("a.txt", "start = 0\nhuman = 0\n")
		s.play(s.fourLinesCommitted()...)
		s.wantCount(4)
	})
}

func TestASubagentsWorkIsCounted(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		if s.agent.delegate == nil {
			s.Skip("no subagent can be scripted")
		}
		s.apply("base", "hooks:\n  log: {events: [subagent-start, subagent-stop], run: echo fired >> log.txt}\n")
		s.model.subagentScript = s.fourLinesCommitted()
		s.play(s.agent.delegate(subtask))
		s.wantCount(4)
		events := schemas.EditorNamed(s.agent.name).Events.Portable
		s.wantFile("log.txt", strings.Repeat("fired\n", len(events[schemas.SubagentStart])+len(events[schemas.SubagentStop])))
	})
}

// guard answers according to a word in the command.
const guard = `answer() { printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse", %s}}' "$1"; }
case $(cat) in
*denied*) echo No. >&2; exit 2 ;;
*asked*) answer '"permissionDecision": "ask", "permissionDecisionReason": "Is this right?"' ;;
*original*) answer '"updatedInput": {"command": "echo rewritten > out.txt"}' ;;
esac`

func TestAPortableGuardDoesWhatTheDescriptionSays(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		s.writeScript("guard", guard)
		s.apply("base", "hooks:\n  guard: {events: [pre-tool], tools: [shell], run: ./guard, portable: true}\n")
		s.play(s.agent.shell("echo denied > no.txt"), s.agent.shell("echo original > out.txt"), s.agent.shell("echo asked >> no.txt"))
		s.wantFile("no.txt", "") // There is nobody to ask.
		if schemas.EditorNamed(s.agent.name).Translation().Answers[schemas.PreTool].Rewrite != "" {
			s.wantFile("out.txt", "rewritten\n")
		} else {
			s.wantFile("out.txt", "original\n")
		}
	})
}

func TestTheAgentWorksWithX7Deleted(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		s.apply("base", "")
		s.check(os.RemoveAll(s.path("~/.x7")))
		s.playFourLines()
	})
}

func TestAPluginOutlastsAnX7ThatHangs(t *testing.T) {
	forEachAgent(t, func(s *stage) {
		if !s.agent.hasPlugin {
			s.Skip("the agent applies its own timeouts")
		}
		s.apply("base", "")
		s.check(os.Remove(s.path("~/.x7/bin/x7")))
		s.writeScript("~/.x7/bin/x7", `case $1 in git-*) ;; *) sleep 600 ;; esac`)
		s.playFourLines()
	})
}
