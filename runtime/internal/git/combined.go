package git

import "strings"

// ParseCombined reads one commit's diff from the start of NUL-separated fields, as `diff-tree --raw -c
// --combined-all-paths` prints it. It returns each file's change to each parent, and the fields after the diff.
func ParseCombined(fields []string) (files [][]Change, rest []string) {
	if len(fields) == 0 || !strings.HasPrefix(fields[0], "::") {
		changes, rest := ParseDiff(fields)
		for _, change := range changes {
			files = append(files, []Change{change})
		}
		return files, rest
	}
	// A merge has a colon, a mode, a blob and a path for each parent. All but the colon are followed by its own.
	for len(fields) > 0 && strings.HasPrefix(fields[0], "::") {
		about := strings.TrimLeft(fields[0], ":")
		parents := len(fields[0]) - len(about)
		words := strings.Fields(about)
		if len(words) != 2*parents+3 || len(fields) < parents+2 {
			break
		}
		modes, blobs, paths := words[:parents+1], words[parents+1:], fields[1:]
		byParent := make([]Change, parents)
		for i := range byParent {
			byParent[i] = Change{
				OldPath: paths[i], Old: blobID(modes[i], blobs[i]),
				Path: paths[parents], New: blobID(modes[parents], blobs[parents]),
			}
		}
		files = append(files, byParent)
		fields = fields[parents+2:]
	}
	return files, fields
}
