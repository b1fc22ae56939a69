#!/bin/sh
# Runs in the workspace each time that the container is made.
set -eu
# The mounted workspace may belong to the host's user, and git would refuse it.
git config --global --add safe.directory "$PWD"
x7 apply -f .devcontainer/x7.yaml
