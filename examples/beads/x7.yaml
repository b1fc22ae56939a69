repos: [] # hooks only, no counting
editors:
  claude: {local: true}
  gemini:
hooks:
  beads:
    events: [session-start, pre-compact]
    run: bd prime
    timeout: 5s
    replaces: [bd prime --stealth]
