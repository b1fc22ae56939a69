package githook

import "strings"

// IsOwnScript reports whether x7 made a hook file, and the file holds nothing but x7's block.
func IsOwnScript(content []byte) bool {
	rest, found, err := cutBlock(string(content))
	return err == nil && found.createdFile() && strings.TrimSpace(rest) == "#!/bin/sh"
}
