package process

import "strings"

// IsDryRun reports whether the arguments of `git push` hold --dry-run, in any spelling. Git runs the
// pre-push hook all the same.
func (g Git) IsDryRun() bool {
	isDryRun := false
	for i := 0; i < len(g.Args) && g.Args[i] != "--"; i++ {
		switch arg := g.Args[i]; {
		case len(arg) >= len("--dr") && strings.HasPrefix("--dry-run", arg):
			isDryRun = true
		case len(arg) >= len("--no-dr") && strings.HasPrefix("--no-dry-run", arg):
			isDryRun = false
		case strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--"):
			// The letter o takes the rest of the word as its value, or else the next word.
			letters, value, takesValue := strings.Cut(arg, "o")
			isDryRun = isDryRun || strings.Contains(letters, "n")
			if takesValue && value == "" {
				i++
			}
		}
	}
	return isDryRun
}
