package finding

// InWords returns the state of a hook that a finding has stopped, in a few words. For no code it returns "ok".
func InWords(code string) string {
	switch code {
	case "":
		return "ok"
	case NeedsTrust:
		return "not trusted"
	case SwitchedOff:
		return "switched off"
	case BadJSON, BadTOML, Unreadable, RepeatedKey, Symlink, WrongOwner:
		return "file not loaded"
	case Malformed, UnknownKey:
		return "malformed"
	case UnknownEvent:
		return "unknown event"
	case BadRegex:
		return "bad matcher"
	case BadTimeout:
		return "bad timeout"
	case EmptyCommand:
		return "no command"
	case MissingProgram:
		return "program missing"
	case Launcher:
		return "x7 missing"
	case CannotStart:
		return "cannot start"
	}
	return "skipped"
}
