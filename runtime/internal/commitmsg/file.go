// Package commitmsg works on the file in which git hands a commit's message to its hooks. It tells how
// git will clean the message up, and keeps x7's trailer out of sight while other hooks run.
//
// It writes only to that file, to a copy beside it that lasts for one hook, and to an empty file among the records.
package commitmsg

import (
	"errors"
	"fmt"
	"os"
)

// Read returns the text of a message file.
func Read(path string) (string, error) {
	const limit = 64 << 20 // `commit -v` puts the whole diff in the file.
	info, err := os.Stat(path)
	if err == nil && (info.Size() > limit || !info.Mode().IsRegular()) {
		return "", fmt.Errorf("%s is not a file of at most %d MB", path, limit>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// Replace changes a message file that holds the text from, so that it holds the text to.
// It grows the file before it overwrites anything, so that a full disk cannot cost the user the message.
func Replace(path, from, to string) error {
	if from == to {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	shared, size := min(len(from), len(to)), len(from)
	_, err = file.WriteAt([]byte(to[shared:]), int64(shared))
	if err == nil {
		_, err = file.WriteAt([]byte(to[:shared]), 0)
		size = len(to)
	}
	return errors.Join(err, file.Truncate(int64(size)), file.Close())
}
