repos: [] # hooks only, no counting
editors:
  claude: {local: true}
  gemini:
hooks:
  beads:
    events: [session-start, pre-compact]
    # Claude Code gives plain output to the model. Gemini CLI shows it to you instead.
    run: bd prime
    timeout: 5s
    replaces: [bd prime --stealth]
