package schemas

import (
	"slices"
	"testing"
)

func TestFieldTypes(t *testing.T) {
	values := []string{`{}`, `[]`, `"1"`, `true`, `false`, `null`, `0`, `7`, `0.5`, `-1`, `1e3`, `99999999999999999999`}
	for fieldType, want := range map[string][]string{
		"":             values,
		"object|array": {`{}`, `[]`},
		"string|null":  {`"1"`, `null`},
		"boolean":      {`true`, `false`},
		"number":       {`0`, `7`, `0.5`, `-1`, `1e3`, `99999999999999999999`},
		"count":        {`0`, `7`},
		"positive":     {`7`, `0.5`, `1e3`, `99999999999999999999`},
	} {
		field := Field{Type: fieldType}
		allowed := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !field.AllowsType(value) })
		if !slices.Equal(allowed, want) {
			t.Errorf("%q allows %v, want %v", fieldType, allowed, want)
		}
	}
}
