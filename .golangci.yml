version: "2"
run:
  tests: true
  timeout: 10m
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam, wastedassign]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    staticcheck:
      # ST1005 forbids a capital at the start of an error, where x7 often names an editor.
      checks: [all, -ST1005]
formatters:
  enable: [gofmt]
