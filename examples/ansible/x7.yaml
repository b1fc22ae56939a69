repos: [~/work/*]
editors:
  claude: {scope: user}
  codex: {scope: user}
