package mergedjson

import (
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// object is a handler or a group on its way into a file. sjson works out what it should be, here
// on standard JSON, where sjson is safe; jsonedit then carries the difference into the user's text.
// After the first error, every edit does nothing.
type object struct {
	json string
	err  error
}

func (o *object) set(key, value string) {
	if o.err == nil {
		o.json, o.err = sjson.SetRaw(o.json, sjsonPath(key), value)
	}
}

func (o *object) delete(key string) {
	if o.err == nil {
		o.json, o.err = sjson.Delete(o.json, sjsonPath(key))
	}
}

// sjsonPath returns the sjson path of a key that may hold dots or wildcards, or be a number.
func sjsonPath(key string) string { return ":" + gjson.Escape(key) }
