# ~ is each user's home folder.
repos: ["~/work/**"]
editors:
  claude: {scope: system}
  codex: {scope: system}
