package desired

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// git answers for the repository around dir, even when x7 runs under another's hook.
func git(m schemas.Machine, dir string, args ...string) (string, error) {
	repo, _ := schemas.FindRepository(dir)
	cmd := m.Git(repo, schemas.GitOptions{}, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if cause, _, _ := strings.Cut(stderr.String(), "\n"); err != nil && cause != "" {
		err = fmt.Errorf("%w: %s", err, cause)
	}
	return string(out), err
}

// trackedAmong returns those of dir's files or folders that git tracks. Letter case is ignored,
// as some file systems ignore it.
func trackedAmong(m schemas.Machine, dir string, files ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--"}
	for _, file := range files {
		args = append(args, ":(icase,literal)"+filepath.Base(file))
	}
	out, err := git(m, dir, args...)
	names := strings.Split(out, "\x00")
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			first, _, _ := strings.Cut(name, "/")
			return strings.EqualFold(first, filepath.Base(file))
		})
	}), err
}

// isTracked is false outside a repository, and true when git cannot say.
func isTracked(m schemas.Machine, path string) bool {
	if _, ok := schemas.FindRepository(filepath.Dir(path)); !ok || !exists(path) {
		return false
	}
	tracked, err := trackedAmong(m, filepath.Dir(path), path)
	return err != nil || len(tracked) > 0
}

// keepOutOfGit adds the local file's name to info/exclude, which belongs to this clone alone,
// unless git ignores the file already. It returns a warning where that cannot help.
func keepOutOfGit(m schemas.Machine, local string) (edits []Edit, warnings []string) {
	dir, name := filepath.Split(local)
	repo, ok := schemas.FindRepository(dir)
	if !ok {
		return nil, nil
	}
	_, err := git(m, dir, "check-ignore", "-q", "--", name)
	if err == nil {
		return nil, nil
	}
	if exit := new(*exec.ExitError); errors.As(err, exit) && (*exit).ExitCode() == 1 {
		if isTracked(m, local) {
			return nil, []string{fmt.Sprintf("%s is meant for this machine, but git tracks it: run `git rm --cached %s`", local, name)}
		}
		path := schemas.RealPath(filepath.Join(repo.CommonDir, "info", "exclude"))
		before, err := readFile(path)
		if err == nil && !slices.Contains(strings.Fields(string(before)), name) {
			after := string(before)
			if after != "" && !strings.HasSuffix(after, "\n") {
				after += "\n"
			}
			return []Edit{{Path: path, Before: before, After: []byte(after + name + "\n")}}, nil
		}
	}
	return nil, []string{fmt.Sprintf("%s is meant for this machine: add it to .gitignore", local)}
}
