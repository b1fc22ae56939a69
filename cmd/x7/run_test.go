package main

import "testing"

func TestRunScript(t *testing.T) { runScripts(t, "run", nil) }
