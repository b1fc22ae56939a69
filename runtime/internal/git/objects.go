package git

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// MaxObject is the size of the largest file whose lines are followed.
const MaxObject = 8 << 20

// An Object is what a name resolved to. Its ID is "" if the name resolved to nothing.
type Object struct {
	ID, Type string
	Data     []byte
	TooLarge bool // Data is then nil
}

// objectReader is a running `git cat-file --batch`.
type objectReader struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// StartReading starts the process that Read needs, so that it can load while other work goes on.
func (c *Client) StartReading() error {
	if c.objects != nil {
		return nil
	}
	cmd := c.Command("cat-file", "--batch")
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("git cat-file in %s: %w", c.Root, err)
	}
	c.objects = &objectReader{cmd, in, bufio.NewReaderSize(out, 32<<10)}
	return nil
}

// Close ends the process that reads objects. The Client can still be used.
func (c *Client) Close() {
	if reader := c.objects; reader != nil {
		c.objects = nil
		_ = reader.in.Close()
		_ = reader.cmd.Process.Kill() // it may be in the middle of an object
		go func() { _ = reader.cmd.Wait() }()
	}
}

// Read returns the object with a name such as an id, HEAD or HEAD:path.
func (c *Client) Read(name string) (Object, error) {
	if name == "" || strings.ContainsAny(name, "\n\x00") || strings.HasSuffix(name, "\r") {
		return Object{}, nil
	}
	if err := c.StartReading(); err != nil {
		return Object{}, err
	}
	_, err := io.WriteString(c.objects.in, name+"\n")
	header := ""
	if err == nil {
		header, err = c.objects.out.ReadString('\n')
	}
	if err != nil {
		c.Close()
		// git dies on a name such as stash@{9} or @{upstream} that stands for nothing.
		if strings.Contains(name, "@{") {
			return Object{}, nil
		}
		return Object{}, fmt.Errorf("git cat-file in %s ended while reading %q: %w", c.Root, name, err)
	}
	words := strings.Fields(header)
	size, notSize := strconv.Atoi(words[len(words)-1])
	if notSize != nil || len(words) != 3 {
		return Object{}, nil //nolint:nilerr // the name is missing or ambiguous
	}
	object := Object{ID: words[0], Type: words[1], TooLarge: size > MaxObject}
	if object.TooLarge {
		c.Close() // cheaper than reading past it
		return object, nil
	}
	data := make([]byte, size+1)
	if _, err := io.ReadFull(c.objects.out, data); err != nil {
		c.Close()
		return Object{}, fmt.Errorf("git cat-file in %s ended inside %q: %w", c.Root, name, err)
	}
	object.Data = data[:size]
	return object, nil
}

// A Commit is the part of a commit that counting needs. Its ID is "" if there is no such commit.
type Commit struct {
	ID         string
	Parents    []string
	AuthorDate string // seconds and zone, as in "1700000000 +0100"
	Message    string
}

// Commit returns the commit that a name resolves to.
func (c *Client) Commit(name string) (Commit, error) {
	if name == "" {
		return Commit{}, nil
	}
	object, err := c.Read(name + "^{commit}")
	if err != nil || object.Type != "commit" {
		return Commit{}, err
	}
	header, message, _ := strings.Cut(string(object.Data), "\n\n")
	commit := Commit{ID: object.ID, Message: message}
	for line := range strings.SplitSeq(header, "\n") {
		switch field, value, _ := strings.Cut(line, " "); field {
		case "parent":
			commit.Parents = append(commit.Parents, value)
		case "author":
			commit.AuthorDate = strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:])
		}
	}
	return commit, nil
}

// emptyTree returns the id of the tree with no files, which git knows without storing it.
func (c *Client) emptyTree() (string, error) {
	out, err := c.Output([]byte{}, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(string(out)), err
}
