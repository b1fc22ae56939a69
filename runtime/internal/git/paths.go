package git

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// The values of an attribute that has no text.
const (
	AttributeUnset       = "unset"
	AttributeUnspecified = "unspecified"
)

// An Attribute is one attribute's value for one path.
type Attribute struct{ Path, Name, Value string }

// Attributes returns those of the named attributes that are specified for the paths. Unless personal is
// set, the user's own attributes file is left out, so that the answer is the same on every machine.
func Attributes(c *Client, paths []string, personal bool, names ...string) ([]Attribute, error) {
	args := append([]string{"check-attr", "-z", "--stdin"}, names...)
	if !personal {
		args = append([]string{"-c", "core.attributesFile="}, args...)
	}
	out, err := c.Output(nulSeparated(paths), args...)
	var specified []Attribute
	for answer := range slices.Chunk(fields(out), 3) {
		if len(answer) == 3 && answer[2] != AttributeUnspecified {
			specified = append(specified, Attribute{answer[0], answer[1], answer[2]})
		}
	}
	return specified, err
}

// Ignored returns those of the paths that an ignore rule matches, whether or not they are tracked.
func Ignored(c *Client, paths []string) []string {
	// check-ignore refuses literal pathspecs, and "./" keeps a name that starts with a colon from being magic.
	relative := make([]string, len(paths))
	for i, path := range paths {
		relative[i] = "./" + path
	}
	out, _ := c.with("GIT_LITERAL_PATHSPECS=0").Output(nulSeparated(relative), "check-ignore", "-z", "--stdin", "--no-index") // It fails if none is.
	ignored := fields(out)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored
}

// Conflicts returns the blobs of both sides of each conflict, by path. The index remembers them after
// the conflict is resolved, until the next checkout, merge or reset.
func Conflicts(c *Client) (map[string][]string, error) {
	out, err := c.Output(nil, "ls-files", "-z", "--unmerged", "--resolve-undo")
	sides := map[string][]string{}
	for _, entry := range fields(out) {
		about, path, _ := strings.Cut(entry, "\t")
		words := strings.Fields(about) // They are the mode, the id and the stage. Stage 1 is the common ancestor.
		if len(words) == 3 && (words[2] == "2" || words[2] == "3") {
			sides[path] = append(sides[path], words[1])
		}
	}
	return sides, err
}

// AsStored gives use each file as git would store it, after its clean filter and working-tree-encoding.
// The objects go to a temporary folder, and not into the repository.
func AsStored(c *Client, paths []string, use func(i int, blob Object)) error {
	scratch, err := os.MkdirTemp("", "x7-convert-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	converter := c.with("GIT_OBJECT_DIRECTORY=" + scratch)
	defer converter.Close()
	var ids []string
	for some := range slices.Chunk(paths, pathsPerCommand) {
		out, err := converter.Output(nil, append([]string{"-c", "core.safecrlf=false", "hash-object", "-w", "--"}, some...)...)
		if err != nil {
			return err
		}
		ids = append(ids, strings.Fields(string(out))...)
	}
	if len(ids) != len(paths) {
		return errors.New("git hash-object did not answer for every file")
	}
	return converter.Objects.Each(ids, MaxObject, use)
}

// pathsPerCommand keeps a command line within the 32,000 characters that Windows allows.
const pathsPerCommand = 100

func nulSeparated(paths []string) []byte { return []byte(strings.Join(paths, "\x00") + "\x00") }
