repos: [.]
editors: [claude, cursor]
hooks:
  vet: {events: [stop], run: go vet ./..., timeout: 30s}
