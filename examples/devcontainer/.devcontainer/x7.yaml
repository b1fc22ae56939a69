# The workspace is mounted after the image is built, and more repositories may be cloned beside it.
repos: ["/workspaces/*"]
editors:
  claude: {scope: system}
  codex: {scope: system}
