package main

import "testing"

func TestFilterScripts(t *testing.T) { runScripts(t, "filter", nil) }

func TestDeclaredHookScripts(t *testing.T) { runScripts(t, "hooks", nil) }
