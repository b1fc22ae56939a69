package main

import "testing"

func TestPortableScripts(t *testing.T) { runScripts(t, "portable", applyVerbs()) }
