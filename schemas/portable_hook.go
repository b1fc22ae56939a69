package schemas

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// PortableCommand is the x7 command that an installed portable hook calls.
const PortableCommand = "portable"

// A PortableHook is one portable hook on one event of one editor. All of it is spelled out in the
// installed command, so that whoever reviews the command sees what will run.
type PortableHook struct {
	Event        Event
	Editor, Name string

	// Run is the user's command, and Windows, Darwin and Linux replace it there. Script stands in for all four.
	Run, Windows, Darwin, Linux, Script string
	// ConfigDir is the folder of the file that declares the hook. It starts at / or ~ for a hook that
	// serves every project, and otherwise at the folder that holds the editor's own folder.
	// It starts at ConfigDirOfBase where that path is not the same for all of a base's repositories.
	ConfigDir string

	Tools   []ToolKind
	Matcher string
	Files   []string

	Timeout     time.Duration
	DenyOnError bool
	// Except lists editors that also run this editor's hooks, and have a copy of their own.
	Except []string
}

// PortableTrialVar is set by the doctor when it tries a portable hook. x7 then records nothing of the
// call, and ends its standard error with a line that holds this name, "=" and a PortableTrial in JSON.
const PortableTrialVar = "X7_TRIAL"

// PortableTrial tells the doctor what a portable hook's reply does not show.
type PortableTrial struct {
	Runs  int    `json:"runs"`  // Runs is 0 if the hook does not select the event.
	Fault string `json:"fault"` // Fault is "" unless the script has failed.
	// Unheard is set if the script has objected or given context, and the editor can be told nothing of it.
	Unheard bool `json:"unheard"`
}

// PortableFault is how the log words a failed script: the hook's name, its event, the editor's title and the cause.
const PortableFault = "the hook %q failed on %s in %s: %s"

// ConfigDirOfBase stands for the folder of the x7.yaml that was applied to the repository.
const ConfigDirOfBase = ":base"

// CanDeny reports whether a failure of the hook may deny what the event is about. At a stop, a denial
// would keep the agent going for ever.
func (e Event) CanDeny() bool { return e == PreTool || e == Prompt }

// IsAboutTool reports whether the event concerns one tool call.
func (e Event) IsAboutTool() bool { return e == PreTool || e == PostTool }

// Args returns the arguments of x7 that serve the hook. If a value holds one of the ASCII characters
// that unsafeIn returns for it, those are written as \xNN. The order and spelling are a stored format,
// since Codex trusts a hook by its text.
func (h PortableHook) Args(unsafeIn func(value string) string) []string {
	var flags [][2]string
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, [2]string{name, value})
			}
		}
	}
	add("--editor", h.Editor)
	add("--name", h.Name)
	add("--except", h.Except...)
	for _, kind := range h.Tools {
		add("--tool", string(kind))
	}
	add("--matcher", h.Matcher)
	add("--file", h.Files...)
	add("--timeout", h.Timeout.String())
	if h.DenyOnError {
		add("--on-error", "deny")
	}
	if h.ConfigDir != "." {
		add("--config-dir", h.ConfigDir)
	}
	add("--windows", h.Windows)
	add("--darwin", h.Darwin)
	add("--linux", h.Linux)
	add("--script", h.Script)
	add("--run", h.Run)

	args := []string{PortableCommand, string(h.Event)}
	escapes := slices.ContainsFunc(flags, func(f [2]string) bool { return strings.ContainsAny(f[1], unsafeIn(f[1])) })
	if escapes {
		args = append(args, escapedFlag)
	}
	for _, f := range flags {
		name, value := f[0], f[1]
		if escapes {
			value = escapeBytes(value, `\`+unsafeIn(value))
		}
		args = append(args, name, value)
	}
	return args
}

const escapedFlag = "--escaped"

func escapeBytes(text, unsafe string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if strings.IndexByte(unsafe, b) >= 0 {
			fmt.Fprintf(&out, `\x%02x`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

func unescapeBytes(text string) (string, error) {
	parts := strings.Split(text, `\x`)
	out := []byte(parts[0])
	for _, part := range parts[1:] {
		b, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8)
		if err != nil || len(part) < 2 {
			return "", fmt.Errorf(`%q has \x without two hexadecimal digits`, text)
		}
		out = append(append(out, byte(b)), part[2:]...)
	}
	return string(out), nil
}

// ParsePortableHook is the reverse of Args.
func ParsePortableHook(args []string) (PortableHook, error) {
	if len(args) < 2 || args[0] != PortableCommand || !slices.Contains(PortableEvents(), Event(args[1])) {
		return PortableHook{}, errors.New("name an event, such as pre-tool")
	}
	h := PortableHook{Event: Event(args[1])}
	rest := slices.Clone(args[2:])
	if len(rest) > 0 && rest[0] == escapedFlag {
		rest = rest[1:]
		for i := range rest {
			plain, err := unescapeBytes(rest[i])
			if err != nil {
				return PortableHook{}, err
			}
			rest[i] = plain
		}
	}
	flags := h.flags()
	if err := flags.Parse(rest); err != nil {
		return PortableHook{}, err
	}
	switch {
	case flags.NArg() > 0:
		return PortableHook{}, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case h.Editor == "" || h.Timeout <= 0:
		return PortableHook{}, errors.New("--editor and --timeout are required")
	}
	return h, nil
}

func (h *PortableHook) flags() *flag.FlagSet {
	flags := flag.NewFlagSet(PortableCommand, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for name, field := range map[string]*string{
		"editor": &h.Editor, "name": &h.Name, "matcher": &h.Matcher,
		"run": &h.Run, "windows": &h.Windows, "darwin": &h.Darwin, "linux": &h.Linux, "script": &h.Script,
	} {
		flags.StringVar(field, name, "", "")
	}
	flags.StringVar(&h.ConfigDir, "config-dir", ".", "")
	flags.DurationVar(&h.Timeout, "timeout", 0, "")
	each := func(name string, take func(string)) {
		flags.Func(name, "", func(value string) error {
			take(value)
			return nil
		})
	}
	each("except", func(editor string) { h.Except = append(h.Except, editor) })
	each("tool", func(kind string) { h.Tools = append(h.Tools, ToolKind(kind)) })
	each("file", func(pattern string) { h.Files = append(h.Files, pattern) })
	each("on-error", func(policy string) { h.DenyOnError = policy == "deny" })
	return flags
}

// A PortableMatcher is a matcher as Claude Code reads it. Its zero value selects everything.
type PortableMatcher struct {
	// Names is set for a list such as Edit|Write, which selects these whole names.
	Names []string
	regex *regexp.Regexp
}

// ReadPortableMatcher fails for a regular expression that Go cannot compile.
func ReadPortableMatcher(text string) (PortableMatcher, error) {
	const inList = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-|, "
	switch {
	case text == "" || text == "*":
		return PortableMatcher{}, nil
	case strings.Trim(text, inList) == "":
		return PortableMatcher{Names: strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("|, ", r) })}, nil
	}
	regex, err := regexp.Compile(text)
	return PortableMatcher{regex: regex}, err
}

// Selects reports whether the matcher selects a name.
func (m PortableMatcher) Selects(name string) bool {
	if m.regex != nil {
		return m.regex.MatchString(name)
	}
	return len(m.Names) == 0 || slices.Contains(m.Names, name)
}
