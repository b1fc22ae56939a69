package yamldoc

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The command line can still choose another seed, or 0 for a random one.
	_ = flag.Set("rapid.seed", "7")
	_ = flag.Set("rapid.checks", "1000")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestSetBool(t *testing.T) {
	for name, c := range map[string][2]string{
		"an empty file":     {"", "enabled: false\n"},
		"only comments":     {"# mine", "# mine\nenabled: false\n"},
		"a comment beside":  {"enabled:   yes  # why\nnotes: true\n", "enabled:   false  # why\nnotes: true\n"},
		"the same already":  {"enabled: 'no'", "enabled: 'no'"},
		"no value":          {"enabled: # why\n", "enabled: false # why\n"},
		"quoted":            {`"enabled": "true"`, `"enabled": false`},
		"a nested namesake": {"a:\n  enabled: true\n", "a:\n  enabled: true\nenabled: false\n"},
		"braces":            {"{notes: true}", "{enabled: false, notes: true}"},
		"an end marker":     {"---\nnotes: true\n...\n", "---\nnotes: true\nenabled: false\n...\n"},
		"an empty document": {"---\n", "---\nenabled: false\n"},
		"a BOM and CRLF":    {"\ufeffnotes: true\r\n", "\ufeffnotes: true\r\nenabled: false\r\n"},
		"UTF-16":            {"\xff\xfe#\x00\n\x00", "\xff\xfe" + strings.Join(strings.Split("#\nenabled: false\n", ""), "\x00") + "\x00"},
	} {
		d, err := NewDraft("x7.yaml", []byte(c[0]), "")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		err = d.SetBool("enabled", false)
		if err != nil || string(d.Bytes()) != c[1] {
			t.Errorf("%s: got %q, %v, want %q", name, d.Bytes(), err, c[1])
		}
	}
}

func reposIn(text []byte) []string {
	var file struct{ Repos yaml.Node }
	var repos []string
	if yaml.Unmarshal(text, &file) == nil && file.Repos.Kind != 0 && !IsNull(&file.Repos) {
		for _, item := range Items(&file.Repos) {
			repos = append(repos, FollowAlias(item).Value)
		}
	}
	return repos
}

// editRepos drops each entry that starts with "old".
func editRepos(text []byte, add ...string) (edited []byte, want []string, err error) {
	d, err := NewDraft("x7.yaml", text, "")
	if err != nil {
		return nil, nil, err
	}
	keep := func(entry string) bool { return !strings.HasPrefix(entry, "old") }
	for _, entry := range reposIn(text) {
		if keep(entry) {
			want = append(want, entry)
		}
	}
	err = d.EditList("repos", reposIn(text), keep, add)
	return d.Bytes(), append(want, add...), err
}

func TestEditList(t *testing.T) {
	for name, c := range map[string][2]string{
		"no key":           {"notes: true", "notes: true\nrepos:\n  - new\n"},
		"no value":         {"repos: # none\n", "repos: [new] # none\n"},
		"a scalar":         {"repos: a # one\n", "repos: [a, new] # one\n"},
		"empty brackets":   {"repos: []\n", "repos: [new]\n"},
		"brackets":         {"repos: [old1, 'a', old2] # all\n", "repos: ['a', new] # all\n"},
		"a block":          {"repos:\n- a # mine\n# - b\nnotes: true\n", "repos:\n- a # mine\n- new\n# - b\nnotes: true\n"},
		"a removed line":   {"repos:\n    - old1\n    - old2 # why\n", "repos:\n    # why\n    - new\n"},
		"an item per line": {"repos: [\n  old,\n  a # mine\n]\n", "repos: [\n  a, # mine\n  new\n]\n"},
		"JSON":             {`{"repos": ["a"]}`, `{"repos": ["a", new]}`},
		"CRLF":             {"repos:\r\n  - old\r\n  - é\r\n", "repos:\r\n  - é\r\n  - new\r\n"},
		"an alias":         {"ignore: &a [a]\nrepos: *a\n", "ignore: &a [a]\nrepos: [a, new]\n"},
	} {
		got, _, err := editRepos([]byte(c[0]), "new")
		if err != nil || string(got) != c[1] {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, c[1])
		}
	}
}

func TestEditThatWouldChangeMoreIsRefused(t *testing.T) {
	_, _, err := editRepos([]byte("notes: true\nrepos: &a [a]\nignore: *a\n"), "new")
	want := regexp.MustCompile(`^x7.yaml:2: repos cannot be edited.*set it to a, new yourself`)
	if err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}

// styled draws a file in the styles that people write, and returns the lines before and after repos.
func styled(t *rapid.T) (head, repos, tail string) {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "style") }
	comments := 0
	comment := func(lead string) string {
		comments++
		return pick("", fmt.Sprintf(`%s# note %d: é, [it's] "so"`, lead, comments))
	}
	var entries []string
	for i := range rapid.IntRange(0, 4).Draw(t, "entries") {
		entries = append(entries, fmt.Sprintf(pick("%s%d", "%s/世 界%d", "'%s''s, ]%d'", `"%s\"\\%d"`), pick("old", "~/kept"), i))
	}
	indent := pick("", "  ", "    ")
	switch pick("none", "block", "line", "lines") {
	case "block":
		repos = "repos:" + comment(" ") + "\n"
		for _, entry := range entries {
			repos += indent + pick("- ", "-   ") + entry + comment("  ") + "\n" + pick("", comment(indent)+"\n")
		}
	case "line":
		repos = pick("repos: ", "'repos' : ", "repos:\n  ") + pick("[", "[ ") + strings.Join(entries, pick(",", ", ", " , ")) + pick("]", " ]") + comment(" ") + "\n"
	case "lines":
		repos = "repos: [" + comment(" ") + "\n"
		for i, entry := range entries {
			if i < len(entries)-1 || pick("", "trailing") != "" {
				entry += ","
			}
			repos += "  " + entry + pick(comment(" ")+"\n", "")
		}
		repos += pick("]", "  ]") + "\n"
	}
	head = pick("", "---\n") + comment("") + "\n" + pick("", "editors: {claude: {settings: {repos: [é]}}}\n", "binary: >-\n  x7\n")
	tail = pick("", "\n") + pick("", "hooks:\n  h:\n    run: |\n      repos: [a]\n", "notes:   yes"+comment(" ")+"\n")
	return head, repos, tail
}

func TestEditKeepsEverythingElse(t *testing.T) {
	t.Parallel()
	comment := regexp.MustCompile(`# note .*"so"`)
	rapid.Check(t, func(t *rapid.T) {
		head, repos, tail := styled(t)
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		head = rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + strings.ReplaceAll(head, "\n", ending)
		repos, tail = strings.ReplaceAll(repos, "\n", ending), strings.ReplaceAll(tail, "\n", ending)
		before := head + repos + tail
		add := rapid.SliceOfN(rapid.OneOf(rapid.StringMatching(`[.~/][-a-z /:#,*\\'"\]]{0,6}`), rapid.StringMatching(`/[^\x00\n]+`)), 1, 3).Draw(t, "add")

		edited, want, err := editRepos([]byte(before), add...)
		if err != nil {
			t.Fatalf("%v\n%s", err, before)
		}
		after := string(edited)
		if diff := cmp.Diff(want, reposIn(edited)); diff != "" {
			t.Fatalf("%s\n%s", diff, after)
		}
		if !strings.HasPrefix(after, head) || !strings.Contains(after, tail) {
			t.Fatalf("another key changed:\n%s\nbecame\n%s", before, after)
		}
		if !slices.Equal(comment.FindAllString(before, -1), comment.FindAllString(after, -1)) {
			t.Fatalf("a comment is lost:\n%s\nbecame\n%s", before, after)
		}
		if strings.Count(after, "\n") != strings.Count(after, ending) {
			t.Fatalf("mixed line endings: %q", after)
		}
		if again, _, err := editRepos(edited); err != nil || string(again) != after {
			t.Fatalf("a second edit gave %q, %v", again, err)
		}
	})
}

// Any file is either refused, or edited so that nothing else in it means anything new.
func FuzzEditList(f *testing.F) {
	const nested = "base: ..\nrepos: [., ~/work/*]\neditors:\n  claude:\n    settings: {a.b: {allow: [\"Bash(go:*)\"]}}\n  cursor:\nnotes: true\n"
	for _, seed := range []string{nested, "repos: [old, a]", "{repos: old}", "repos:\n- &a old\n- >\n  b\n", "? repos\n: !!seq [a\n b]", "a: |\n b"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var before, after map[string]any
		edited, want, err := editRepos(text, "new")
		if err != nil || yaml.Unmarshal(text, &before) != nil {
			return
		}
		if err := yaml.Unmarshal(edited, &after); err != nil {
			t.Fatalf("%q: %v", edited, err)
		}
		delete(before, "repos")
		delete(after, "repos")
		// A block scalar at the very end of a file gains the final newline, which the loader drops.
		spell := func(value any) string { return strings.ReplaceAll(fmt.Sprint(value), "\n", "") }
		if spell(before) != spell(after) || spell(want) != spell(reposIn(edited)) {
			t.Fatalf("%q became %q", text, edited)
		}
	})
}
