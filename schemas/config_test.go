package schemas

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
)

var updateConfigSchema = flag.Bool("update-config-schema", false, "rewrite config.schema.json")

func TestConfigSchema(t *testing.T) {
	want, err := json.MarshalIndent(configSchemaFromStructs(t), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *updateConfigSchema {
		if err := os.WriteFile("config.schema.json", want, 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if diff := cmp.Diff(string(want), strings.ReplaceAll(ConfigSchema(), "\r\n", "\n")); diff != "" {
		t.Errorf("config.schema.json is out of step with Config; run `go generate ./schemas`:\n%s", diff)
	}
}

// configSchemaFromStructs infers the schema, then widens it to the spellings that the loader takes.
func configSchemaFromStructs(t *testing.T) *jsonschema.Schema {
	t.Helper()
	type schema = jsonschema.Schema
	ref := func(name string) *schema { return &schema{Ref: "#/definitions/" + name} }
	anyOf := func(choices ...*schema) *schema { return &schema{AnyOf: choices} }
	null := func() *schema { return &schema{Type: "null"} }
	list := func(item string) *schema { return anyOf(&schema{Type: "array", Items: ref(item)}, ref(item), null()) }
	infer := func(shape reflect.Type, special map[string]*schema) *schema {
		inferred, err := jsonschema.ForType(shape, nil)
		if err != nil {
			t.Fatal(err)
		}
		inferred.Type, inferred.Types = "", []string{"object", "null"}
		for field := range shape.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			wide := special[key]
			if wide == nil {
				wide = map[reflect.Kind]*schema{
					reflect.String: anyOf(ref("text"), null()), reflect.Bool: anyOf(ref("switch"), null()),
					reflect.Slice: list("text"), reflect.Map: {Types: []string{"object", "null"}},
				}[field.Type.Kind()]
			}
			wide.Description = inferred.Properties[key].Description
			inferred.Properties[key] = wide
		}
		return inferred
	}

	var editors, events []string
	for _, editor := range Editors() {
		editors = append(editors, editor.Name)
	}
	for _, event := range PortableEvents() {
		events = append(events, string(event))
	}
	byEditor := func(value func() *schema) *schema {
		s := &schema{Types: []string{"object", "null"}, Properties: map[string]*schema{}, PropertyOrder: editors}
		for _, name := range editors {
			s.Properties[name] = value()
		}
		s.PatternProperties = map[string]*schema{"^" + anyCase(editors...) + "$": value()}
		s.AdditionalProperties = &schema{Not: &schema{}}
		return s
	}

	root := infer(reflect.TypeFor[Config](), map[string]*schema{
		"repos":   anyOf(&schema{Type: "array", Items: anyOf(ref("text"), null())}, ref("text"), null()), // a bare ~ is null
		"editors": anyOf(ref("editorMap"), ref("editorName"), &schema{Type: "array", Items: anyOf(ref("editorName"), ref("editorMap"))}),
		"hooks":   {Types: []string{"object", "null"}, AdditionalProperties: ref("hook")},
	})
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", ConfigFile
	root.Description = "Hooks and settings for coding agents. x7 validate also checks what depends on the editors and the machine."
	root.Definitions = map[string]*schema{
		"text":       {Types: []string{"string", "number", "boolean"}, MinLength: new(1)},
		"switch":     anyOf(&schema{Type: "boolean"}, &schema{Enum: []any{0, 1}}, &schema{Type: "string", Pattern: "^" + anyCase("true", "false", "yes", "no", "y", "n", "on", "off", "0", "1") + "$"}),
		"editorName": words(editors...),
		"editorMap":  byEditor(func() *schema { return ref("editor") }),
		"editor":     infer(reflect.TypeFor[EditorConfig](), map[string]*schema{"scope": anyOf(words("base", "repos", "user", "system"), null())}),
		"event": anyOf(&schema{Enum: asEnum(events)},
			&schema{Type: "string", Pattern: "^" + anyCase(append(editors, "git")...) + ` *: *[^ ,:]+$`}),
		"tool": words(string(ShellTool), string(EditTool), string(MCPTool)),
		"hook": infer(reflect.TypeFor[HookConfig](), map[string]*schema{
			"events": list("event"), "editors": list("editorName"), "tools": list("tool"),
			"timeout": {Types: []string{"string", "null"}, Pattern: `^\+?([0-9.]+ *(ns|us|µs|ms|s|m|h) *)+$`},
			"onError": anyOf(words("allow", "deny"), null()),
			"fields":  byEditor(func() *schema { return &schema{Types: []string{"object", "null"}} }),
		}),
	}
	return root
}

// words gives a text editor the usual spellings to offer, and accepts any letter case.
func words(valid ...string) *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Enum: asEnum(valid)}, {Type: "string", Pattern: "^" + anyCase(valid...) + "$"}}}
}

func asEnum(words []string) (values []any) {
	for _, word := range words {
		values = append(values, word)
	}
	return values
}

// anyCase spells out both cases, since a schema's patterns have no flags.
func anyCase(words ...string) string {
	return "(" + regexp.MustCompile("[a-z]").ReplaceAllStringFunc(strings.Join(words, "|"), func(letter string) string {
		return "[" + string(unicode.ToUpper(rune(letter[0]))) + letter + "]"
	}) + ")"
}
