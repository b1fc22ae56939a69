# Three hooks in Claude Code's protocol, for four agents.
editors: [claude, codex, cursor, gemini]
hooks:
  guard:
    events: [pre-tool]
    tools: [shell, edit]
    run: ./hooks/guard
    portable: true
    onError: deny
  format:
    events: [post-tool]
    tools: [edit]
    files: ["*.go"]
    run: gofmt -w "$X7_FILE"
    portable: true
  context:
    events: [session-start]
    run: echo "The branch is $(git branch --show-current). Run go test before you stop."
    portable: true
