package content

import (
	"os"
	"strings"
)

// configHints is what a look at one of git's configuration files tells, which spares a hook a process.
type configHints struct{ usesSHA256, namesAttributesFile bool }

func readConfigHints(file string) (hints configHints) {
	data, _ := os.ReadFile(file) // A file that is not there sets nothing.
	for line := range strings.Lines(strings.ToLower(string(data))) {
		key, value, _ := strings.Cut(line, "=")
		switch strings.TrimSpace(key) {
		case "objectformat":
			hints.usesSHA256 = strings.TrimSpace(value) == "sha256"
		case "attributesfile":
			hints.namesAttributesFile = true
		}
	}
	return hints
}
