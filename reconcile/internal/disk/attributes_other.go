//go:build !linux && !darwin

package disk

// CopyAttributes does nothing on this system.
func CopyAttributes(_, _ string) {}
