package payload

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxSize = 32 << 20

	// An editor may leave stdin open, so silence has to end a payload. These are the lengths of
	// silence for a payload that is needed, for one that is not, and after a whole JSON value.
	requiredWait = 3 * time.Second
	optionalWait = 500 * time.Millisecond
	trailingWait = 50 * time.Millisecond
)

// ErrTooLarge is returned for a payload that is larger than x7 reads.
var ErrTooLarge = errors.New("the payload is larger than the limit of 32 MB")

var errSilent = errors.New("no whole payload arrived")

// Read returns the first JSON value on stdin as UTF-8, without waiting for stdin to end.
// It returns nil if stdin is nil or empty, and an error if stdin stays silent for three seconds.
func Read(stdin io.Reader) ([]byte, error) {
	return firstValue(newStream(stdin, requiredWait))
}

// ReadOptional is Read for a hook that can do without a payload, and so gives up sooner.
func ReadOptional(stdin io.Reader) ([]byte, error) {
	return firstValue(newStream(stdin, optionalWait))
}

// ReadRaw returns the bytes on stdin unchanged, for handing on to a script. They need not be JSON.
func ReadRaw(stdin io.Reader) ([]byte, error) {
	return allBytes(newStream(stdin, requiredWait))
}

func firstValue(stdin io.Reader) ([]byte, error) {
	// The buffer keeps the number of timed reads small.
	text := transform.NewReader(bufio.NewReaderSize(stdin, 64<<10), unicode.BOMOverride(transform.Nop))
	var value json.RawMessage
	err := json.NewDecoder(text).Decode(&value)
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return value, nil
	case errors.Is(err, ErrTooLarge), errors.Is(err, errSilent):
		return nil, err
	}
	return nil, fmt.Errorf("the payload is not JSON: %w", err)
}

func allBytes(stdin *stream) ([]byte, error) {
	var received bytes.Buffer
	if _, err := firstValue(io.TeeReader(stdin, &received)); err == nil {
		stdin.wait = trailingWait
	}
	_, err := received.ReadFrom(stdin)
	switch {
	case err == nil, errors.Is(err, errSilent):
		return received.Bytes(), nil
	case errors.Is(err, ErrTooLarge):
		return nil, err
	}
	return nil, fmt.Errorf("cannot read the payload: %w", err)
}

// A stream is a reader that fails when its source is silent for too long or passes maxSize.
// Once it has failed or ended, every later read gives the same error.
type stream struct {
	source io.Reader
	wait   time.Duration
	size   int
	err    error
}

func newStream(source io.Reader, wait time.Duration) *stream {
	if source == nil {
		return &stream{err: io.EOF}
	}
	return &stream{source: source, wait: wait}
}

func (s *stream) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	type chunk struct {
		data []byte
		err  error
	}
	// A read cannot be cancelled. It gets its own buffer, since it may outlive this call.
	arrived, buffer := make(chan chunk, 1), make([]byte, min(len(p), 64<<10))
	go func() {
		n, err := s.source.Read(buffer)
		arrived <- chunk{buffer[:n], err}
	}()
	select {
	case next := <-arrived:
		s.size += len(next.data)
		if s.size > maxSize {
			s.err = ErrTooLarge
			return 0, s.err
		}
		s.err = next.err
		return copy(p, next.data), s.err
	case <-time.After(s.wait):
		s.err = fmt.Errorf("%w within %v", errSilent, s.wait)
		return 0, s.err
	}
}
