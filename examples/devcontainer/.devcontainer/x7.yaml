# The base is the workspace, so the line records outlive the container.
base: ..
repos: [..]
# User scope is the container's own home, so no tracked file changes.
editors:
  claude: {scope: user}
  codex: {scope: user}
