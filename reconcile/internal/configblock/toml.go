package configblock

import (
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/x7-code-line/x7/schemas"
)

const pinName = "pin"

// SetPin returns a TOML file with the pin's key set to true, and with every other value as it was.
// The error says why that cannot be done. Nil stands for a file that does not exist.
func SetPin(data []byte, pin schemas.Pin) ([]byte, error) {
	want, err := parseTOML(data)
	if err != nil {
		return nil, err
	}
	table, isTable := want[pin.Table].(map[string]any)
	switch value, isSet := table[pin.Key]; {
	case value == true:
		return data, nil
	case isSet:
		return nil, fmt.Errorf("it sets %s.%s to %v", pin.Table, pin.Key, value)
	case isTable:
		table[pin.Key] = true
	case want[pin.Table] == nil:
		want[pin.Table] = map[string]any{pin.Key: true}
	default:
		return nil, fmt.Errorf("its %s is not a table", pin.Table)
	}

	f := file{before: string(data), madeByX7: data == nil}
	line := pin.Key + " = true\n"
	candidates := [][]byte{f.with(pinName, "["+pin.Table+"]\n"+line, len(data))}
	offset := 0
	for text := range strings.Lines(string(data)) {
		if strings.Contains(text, pin.Table) {
			// The line may be the table's header, or one of its dotted keys.
			candidates = append(candidates, f.with(pinName, line, offset+len(text)), f.with(pinName, pin.Table+"."+line, offset+len(text)))
		}
		offset += len(text)
	}
	for _, candidate := range candidates {
		if meansTOML(candidate, want) {
			return candidate, nil
		}
	}
	return nil, fmt.Errorf("its %s is an inline table, to which no line can be added", pin.Table)
}

// RemovePin takes out what SetPin put in. The table's header stays if someone has added keys under it.
func RemovePin(data []byte, pin schemas.Pin) ([]byte, error) {
	f, err := split(data, pinName)
	if err != nil || f.body == "" {
		return data, err
	}
	want, err := parseTOML(data)
	if err != nil {
		return nil, err
	}
	table, _ := want[pin.Table].(map[string]any)
	delete(table, pin.Key)
	if len(table) == 0 || meansTOML(f.without(), want) {
		return f.without(), nil
	}
	withHeader := []byte(f.before + "[" + pin.Table + "]\n" + f.after)
	if meansTOML(withHeader, want) {
		return withHeader, nil
	}
	return nil, errors.New("there are other settings among x7's lines: move them out of x7's block")
}

func parseTOML(data []byte) (map[string]any, error) {
	values := map[string]any{}
	err := toml.Unmarshal([]byte(strings.TrimPrefix(string(data), bom)), &values)
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := invalid.Position()
		err = fmt.Errorf("line %d is not valid TOML (%w)", line, err)
	}
	return values, err
}

func meansTOML(data []byte, want map[string]any) bool {
	have, err := parseTOML(data)
	return err == nil && cmp.Equal(have, want)
}
