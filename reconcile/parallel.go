package reconcile

import (
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// eachOf runs do for 0 to n-1 on every core. Of several errors it returns the first by index, so
// that the same input always gives the same message.
func eachOf(n int, progress func(done, total int), do func(i int) error) error {
	if n == 1 {
		return do(0)
	}
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0)) // some wait for git
	var mu sync.Mutex
	errs, done := make([]error, n), 0
	for i := range n {
		group.Go(func() error {
			errs[i] = do(i)
			mu.Lock()
			defer mu.Unlock()
			if done++; progress != nil {
				progress(done, n)
			}
			return errs[i]
		})
	}
	if group.Wait() == nil {
		return nil
	}
	return errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
}
