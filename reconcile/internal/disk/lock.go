package disk

import (
	"errors"
	"fmt"
	"time"
)

var errHeld = errors.New("another x7 is still applying: wait for it to end, or stop it")

// Lock waits for the lock of a folder that exists. The system frees it if the process dies. The
// goroutine that called Lock must be the one to unlock.
func Lock(dir string, timeout time.Duration) (unlock func(), err error) {
	for deadline := time.Now().Add(timeout); ; time.Sleep(5 * time.Millisecond) {
		unlock, err := tryLock(dir)
		if err == nil {
			return unlock, nil
		}
		if !errors.Is(err, errHeld) || time.Now().After(deadline) {
			return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
		}
	}
}
