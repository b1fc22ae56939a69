repos: [] # hooks only, no counting
editors: [cursor]
hooks:
  session:
    events: [session-start]
    script: .cursor/hooks/session-init
    timeout: 5s
  changelog:
    events: [stop]
    script: .cursor/hooks/check-changelog
    timeout: 10s
    fields: {cursor: {loop_limit: 1}} # remind once, then let the agent stop
