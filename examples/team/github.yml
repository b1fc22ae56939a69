# Save this as .github/workflows/x7.yml, and set the repository's variable X7_ARCHIVE to the
# address of your copy of x7_VERSION_linux_amd64.tar.gz.
# Its commands are tested against a local repository. It has never run on GitHub.
name: x7

on:
  pull_request:
  push:
    branches: [main]

env:
  X7_ARCHIVE: ${{ vars.X7_ARCHIVE }}

jobs:
  summary:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
      HEAD: ${{ github.event.pull_request.head.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: curl -fsSL "$X7_ARCHIVE" | tar -xz -C "$RUNNER_TEMP" x7 && echo "$RUNNER_TEMP" >>"$GITHUB_PATH"
      - run: x7 notes sync
      - run: x7 count "$BASE..$HEAD" --markdown >>"$GITHUB_STEP_SUMMARY"
        continue-on-error: true # A request in which no commit has a count gets no summary.

  # The job of a fork's request cannot push, so the notes are recovered on the push to main.
  recover:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: curl -fsSL "$X7_ARCHIVE" | tar -xz -C "$RUNNER_TEMP" x7 && echo "$RUNNER_TEMP" >>"$GITHUB_PATH"
      - run: x7 notes recover
      - run: x7 notes sync
