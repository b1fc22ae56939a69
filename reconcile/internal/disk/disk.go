// Package disk looks at what lies at a path, and hides how systems differ over owners and locks.
// Only MakeFolder and the functions that set an owner or attributes write anything.
package disk

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/x7-code-line/x7/reconcile/internal/entry"
)

// MaxFileSize is the size of the largest file that Read accepts.
const MaxFileSize = 64 << 20

// MaxSymlinks is the longest chain of symlinks that x7 follows. Linux has the same limit.
const MaxSymlinks = 40

// Missing reports whether err says that nothing lies at a path.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether anything lies at path, a dangling link included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Within reports whether path is dir or lies beneath it. Both must be clean.
func Within(dir, path string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}

// Resolve returns the final target of an absolute path. Unlike filepath.EvalSymlinks it follows
// links to things that do not exist yet.
func Resolve(path string) (string, error) {
	hops := 0
	resolved, ok := follow(path, &hops)
	if !ok {
		return "", fmt.Errorf("%s: its symlinks form a loop: mend or remove them", path)
	}
	return resolved, nil
}

// follow resolves path, and counts the symlinks on its way in hops. It returns false if they form a loop.
func follow(path string, hops *int) (string, bool) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, true
	}
	// Split does not clean: ".." after a link must start from the link's target.
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if dir == "" || name == "" {
		return filepath.Clean(path), true
	}
	dir, ok := follow(dir, hops)
	if !ok {
		return "", false
	}
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil {
		return path, true
	}
	*hops++
	if *hops > MaxSymlinks {
		return "", false
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	return follow(target, hops)
}

// Read returns what lies at path. It refuses a folder, a pipe and a file past MaxFileSize, none of
// which it opens. The Data of a file is never nil.
func Read(path string) (entry.Entry, error) {
	return ReadAtMost(path, MaxFileSize)
}

// ReadAtMost is Read with a lower limit, of a whole number of MiB.
func ReadAtMost(path string, limit int64) (entry.Entry, error) {
	info, err := os.Lstat(path)
	switch {
	case Missing(err):
		return entry.Entry{}, nil
	case err != nil:
		return entry.Entry{}, CannotOpen(path, err)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return entry.Entry{Kind: entry.Link, Target: target}, err
	case info.IsDir():
		return entry.Entry{}, fmt.Errorf("%s is a folder, where x7 needs a file: move it away", path)
	case !info.Mode().IsRegular():
		return entry.Entry{}, fmt.Errorf("%s is a pipe, socket or device, where x7 needs a regular file: move it away", path)
	case info.Size() > limit:
		return entry.Entry{}, fmt.Errorf("%s is too large: %d bytes, and the limit is %d MiB", path, info.Size(), limit>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return entry.Entry{}, CannotOpen(path, err)
	}
	return entry.Entry{Kind: entry.File, Mode: info.Mode().Perm(), Data: data}, nil
}

// CannotOpen returns the error to show when the system refuses to open a file.
func CannotOpen(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot open %s: %w: run x7 as its owner, or make it yours", path, err)
	}
	return fmt.Errorf("cannot open %s: %w", path, err)
}

// Sum returns the SHA-256 of data.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// SumFile returns the SHA-256 of a regular file of any size.
func SumFile(path string) (string, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file: move it away", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// MissingFolders returns the folders to make so that dir exists, the outermost first, and the
// folder that they are made in.
func MissingFolders(dir string) (missing []string, existing string, err error) {
	for ; ; dir = filepath.Dir(dir) {
		info, err := os.Stat(dir)
		switch {
		case err == nil && info.IsDir():
			slices.Reverse(missing)
			return missing, dir, nil
		case err == nil || Exists(dir):
			return nil, "", fmt.Errorf("%s is not a folder, and x7 needs one there: move it away", dir)
		case !Missing(err) || dir == filepath.Dir(dir):
			return nil, "", err
		}
		missing = append(missing, dir)
	}
}

// MakeFolder makes dir with this mode, and ordinary folders above it. If root makes one, it goes to
// the owner of its parent.
func MakeFolder(dir string, mode fs.FileMode) error {
	missing, _, err := MissingFolders(dir)
	if err != nil {
		return err
	}
	for _, folder := range missing {
		perm := fs.ModePerm
		if folder == dir {
			perm = mode
		}
		if err := os.Mkdir(folder, perm); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err := GiveToFolderOwner(folder); err != nil {
			return err
		}
	}
	return nil
}

// FreeName returns path, with a number after it if something lies there.
func FreeName(path string) string {
	name := path
	for n := 2; Exists(name); n++ {
		name = path + "-" + strconv.Itoa(n)
	}
	return name
}
