//go:build !linux && !darwin && !windows

package process

func describe(int) (args []string, parent int) { return nil, 0 }
