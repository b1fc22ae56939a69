package schemas

import (
	"slices"
	"strconv"
	"strings"
)

// AllowsType reports whether a value has one of the field's types. The value is valid JSON text with
// no white space around it.
func (f Field) AllowsType(value string) bool {
	if f.Type == "" {
		return true
	}
	types := typesOf(value)
	return slices.ContainsFunc(strings.Split(f.Type, "|"), func(name string) bool { return slices.Contains(types, name) })
}

// AllowsText reports whether the field may hold a string with this text.
func (f Field) AllowsText(text string) bool {
	return len(f.Values) == 0 || slices.Contains(f.Values, text)
}

// typesOf returns every name in the vocabulary of Field.Type that describes a JSON value.
func typesOf(value string) []string {
	if value == "" {
		return nil
	}
	switch value[0] {
	case '{':
		return []string{"object"}
	case '[':
		return []string{"array"}
	case '"':
		return []string{"string"}
	case 't', 'f':
		return []string{"boolean"}
	case 'n':
		return []string{"null"}
	}
	types := []string{"number"}
	if _, err := strconv.ParseUint(value, 10, 64); err == nil {
		types = append(types, "count")
	}
	if number, _ := strconv.ParseFloat(value, 64); number > 0 {
		types = append(types, "positive")
	}
	return types
}
