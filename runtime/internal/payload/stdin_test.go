package payload

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

// openPipe sends the parts one by one, and then stays open until the test ends.
func openPipe(t *testing.T, parts ...string) io.Reader {
	reader, writer := io.Pipe()
	t.Cleanup(func() { _ = writer.Close() })
	go func() {
		for _, part := range parts {
			_, _ = io.WriteString(writer, part)
			time.Sleep(2 * trailingWait)
		}
	}()
	return reader
}

func TestStdinThatStaysOpen(t *testing.T) {
	for name, c := range map[string]struct {
		parts []string
		wait  time.Duration
		value string // value is "" if no whole value comes.
	}{
		"a whole value ends it":  {[]string{"\uFEFF{\"a\": 1}\n"}, time.Hour, `{"a": 1}`},
		"a slow writer is heard": {[]string{`{"a": {}`, `}`}, time.Hour, `{"a": {}}`},
		"silence ends it":        {nil, 30 * time.Millisecond, ""},
	} {
		t.Run(name, func(t *testing.T) {
			raw, err := allBytes(newStream(openPipe(t, c.parts...), c.wait))
			if err != nil || string(raw) != strings.Join(c.parts, "") {
				t.Errorf("the bytes are %q, %v", raw, err)
			}
			value, err := firstValue(newStream(openPipe(t, c.parts...), c.wait))
			if string(value) != c.value || errors.Is(err, errSilent) != (c.value == "") {
				t.Errorf("the value is %q, %v", value, err)
			}
		})
	}
}

func TestOnlyAScriptIsGivenWhatIsNotJSON(t *testing.T) {
	text := "plain text " + strings.Repeat("x", 200_000)
	if raw, err := ReadRaw(strings.NewReader(text)); err != nil || string(raw) != text {
		t.Errorf("ReadRaw gives %d bytes, %v", len(raw), err)
	}
	if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "not JSON") {
		t.Errorf("Read gives %v", err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("a"), len(p))), nil }

func TestEveryReaderTakesNothingAndRefusesTooMuch(t *testing.T) {
	for name, read := range map[string]func(io.Reader) ([]byte, error){"Read": Read, "ReadOptional": ReadOptional, "ReadRaw": ReadRaw} {
		for _, stdin := range []io.Reader{nil, strings.NewReader("")} {
			if data, err := read(stdin); len(data) > 0 || err != nil {
				t.Errorf("%s of nothing gives %q, %v", name, data, err)
			}
		}
		if _, err := read(io.MultiReader(strings.NewReader(`{"a": "`), endless{})); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s of an endless payload gives %v", name, err)
		}
	}
}
