# .ci/release builds all of this into dist/ and tries it. Nothing here publishes.
version: 2
project_name: x7

before:
  hooks:
    - sh .ci/release-files

builds:
  - main: ./cmd/x7
    env: [CGO_ENABLED=0]
    # On one line: .ci/release narrows it.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs/*
      - src: .release/completions/*
        dst: completions
      - src: '.release/x7-code-line{{ if eq .Os "windows" }}.cmd{{ end }}'
        strip_parent: true

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: Installs hooks for coding agents, and counts the lines that those agents write.
    maintainer: The x7 project
    section: devel
    dependencies: [git]
    contents:
      - {src: x7, dst: /usr/bin/x7-code-line, type: symlink}
      - {src: .release/completions/x7.bash, dst: /usr/share/bash-completion/completions/x7}
      - {src: .release/completions/x7.fish, dst: /usr/share/fish/vendor_completions.d/x7.fish}
      - {src: .release/completions/_x7, dst: /usr/share/zsh/vendor-completions/_x7, packager: deb}
      - {src: .release/completions/_x7, dst: /usr/share/zsh/site-functions/_x7, packager: rpm}
      - {src: README.md, dst: /usr/share/doc/x7/README.md}
      - {src: docs/*, dst: /usr/share/doc/x7/docs}

checksum:
  name_template: checksums.txt

snapshot:
  # The g keeps a commit id of digits alone a valid version for npm.
  version_template: "{{ incpatch .Version }}-g{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
