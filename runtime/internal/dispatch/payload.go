package dispatch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	maxPayload = 32 << 20
	// An editor may leave stdin open. The payload is over after this much silence:
	settling = 50 * time.Millisecond // if it is a whole JSON value,
	patience = 2 * time.Second       // and if it is not.
)

// readPayload returns the bytes on stdin, unchanged, without waiting for an end that may never come.
func readPayload(stdin io.Reader, settling, patience time.Duration) ([]byte, error) {
	type chunk struct {
		data []byte
		err  error
	}
	chunks, done := make(chan chunk), make(chan struct{})
	defer close(done)
	go func() {
		for {
			data := make([]byte, 64<<10)
			n, err := stdin.Read(data)
			select {
			case chunks <- chunk{data[:n], err}:
			case <-done:
				return
			}
			if err != nil {
				return
			}
		}
	}()

	var payload []byte
	for wait := settling; ; {
		select {
		case c := <-chunks:
			payload, wait = append(payload, c.data...), settling
			switch {
			case len(payload) > maxPayload:
				return nil, fmt.Errorf("the payload is over %d MiB", maxPayload>>20)
			case errors.Is(c.err, io.EOF):
				return payload, nil
			case c.err != nil:
				return nil, fmt.Errorf("cannot read the payload: %w", c.err)
			}
		case <-time.After(wait):
			if wait == patience || json.Valid(decode(payload)) {
				return payload, nil
			}
			wait = patience
		}
	}
}
