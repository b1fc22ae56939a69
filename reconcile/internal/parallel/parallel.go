// Package parallel spreads independent pieces of planning over the machine's cores.
package parallel

import (
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Map calls do for every item and returns the results in the items' order. If several calls fail,
// it returns the error of the earliest item, so that the same input always gives the same message.
// Progress may be nil. It is called from one goroutine at a time, and not for a single item.
func Map[Item, Result any](items []Item, progress func(done, total int), do func(Item) (Result, error)) ([]Result, error) {
	if len(items) == 1 {
		result, err := do(items[0])
		return []Result{result}, err
	}
	results := make([]Result, len(items))
	errs := make([]error, len(items))
	var mu sync.Mutex
	done := 0

	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0)) // Some of the calls only wait for git.
	for i, item := range items {
		group.Go(func() error {
			results[i], errs[i] = do(item)
			mu.Lock()
			defer mu.Unlock()
			done++
			if progress != nil {
				progress(done, len(items))
			}
			return nil
		})
	}
	_ = group.Wait() // The errors are in errs.
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
