package disk

import (
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"
)

// JSONFilesBelow returns the JSON files in and below one subfolder of dir. It returns none if subfolder is "".
func JSONFilesBelow(dir, subfolder string) []string {
	if subfolder == "" {
		return nil
	}
	top := filepath.Join(dir, subfolder)
	files, _ := doublestar.Glob(os.DirFS(top), "**/*.json", doublestar.WithNoFollow()) // Only a bad pattern is an error.
	for i, name := range files {
		files[i] = filepath.Join(top, name)
	}
	return files
}
