package main

import "testing"

func TestConfig(t *testing.T) { runScripts(t, "config", nil) }

func TestDropIn(t *testing.T) { runScripts(t, "dropin", nil) }
