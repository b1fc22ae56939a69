package githook

import (
	"path/filepath"
	"slices"
	"strings"
)

// lefthookConfigs are the paths of lefthook's configuration files, in the order of lefthook's search.
type lefthookConfigs struct {
	root  string
	main  []string
	local []string // These are for one machine, and are not committed.
}

func findLefthookConfigs(root string) lefthookConfigs {
	find := func(name string) (paths []string) {
		for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
			for _, file := range []string{name, "." + name, ".config/" + name} {
				if path := filepath.Join(root, file+extension); exists(path) {
					paths = append(paths, path)
				}
			}
		}
		return paths
	}
	return lefthookConfigs{root: root, main: find("lefthook"), local: find("lefthook-local")}
}

// isInUse reports whether lefthook is here or on its way, and so may claim any hook.
func (c lefthookConfigs) isInUse() bool {
	return len(c.main) > 0 || strings.Contains(peek(filepath.Join(c.root, "package.json")), lefthook)
}

// namesHook reports whether `lefthook install` would write this hook.
func (c lefthookConfigs) namesHook(hook string) bool {
	for _, path := range slices.Concat(c.main, c.local) {
		for line := range strings.Lines(strings.TrimPrefix(peek(path), bom)) {
			if strings.HasPrefix(filepath.Ext(path), ".json") {
				line = strings.TrimSpace(line)
			}
			if rest, ok := strings.CutPrefix(strings.TrimLeft(line, `["'`), hook); ok && strings.IndexAny(rest, `:.]"' `) == 0 {
				return true
			}
		}
	}
	return false
}

// localFile returns the local configuration that lefthook reads. A new one is named after the main one,
// as older lefthooks require.
func (c lefthookConfigs) localFile() string {
	switch {
	case len(c.local) > 0:
		return c.local[0]
	case len(c.main) > 0 && strings.HasPrefix(filepath.Base(c.main[0]), "."):
		return filepath.Join(c.root, ".lefthook-local.yml")
	}
	return filepath.Join(c.root, "lefthook-local.yml")
}
