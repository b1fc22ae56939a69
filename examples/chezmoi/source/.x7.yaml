# The leading dot makes chezmoi leave this file in its source folder.
repos: []
editors:
  claude:
    scope: user
    settings:
      permissions: {allow: ["Bash(go test:*)"]}
hooks:
  branch:
    events: [session-start]
    run: git status --short --branch
    # filter keeps no record, so an older spelling goes only if it is named here.
    replaces: [git status]
