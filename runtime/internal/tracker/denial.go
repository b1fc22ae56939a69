package tracker

import (
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/payload"
)

// denialReach is how long after a denial the counting hook of the same event may start.
// A call with the same key that begins later is a new attempt.
const denialReach = 2 * time.Second

// DenySweep records that a hook has denied a sweep, which may not have been opened yet.
// Most editors send no event after such a call, so it would otherwise pass for one that is still running.
func (t *Tracker) DenySweep(event payload.Event) error {
	return t.Transact(func(s *Session) error {
		call := s.calls.find(KeyOf(event))
		if call == nil {
			call = newCall(event, t.repo.Now)
			s.calls.add(call)
		}
		call.DeniedAt, call.Superseded = t.repo.Now.UnixNano(), true
		return nil
	})
}

// inheritDenial marks a call that is being opened as denied, if its denial was recorded first. earlier may be nil.
func inheritDenial(opened, earlier *linedb.Call) {
	if earlier != nil && earlier.DeniedAt != 0 && opened.Started < earlier.DeniedAt+int64(denialReach) {
		opened.DeniedAt, opened.Superseded = earlier.DeniedAt, true
	}
}
