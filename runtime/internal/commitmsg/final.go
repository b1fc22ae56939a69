package commitmsg

import (
	"os"
	"path/filepath"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// finalFile is an empty file among the records. x7's statement in commit-msg does not start x7 for a message
// that is older than it. The reconciler's githook package writes that statement.
const finalFile = "message-final"

// MarkFinal spares commit-msg the start of x7 unless something writes to the message first. It does that by dating
// the message back. caller is the script of prepare-commit-msg. If anything fails, x7 is started as usual.
func MarkFinal(messagePath, caller string) {
	next := ReadScript(filepath.Join(filepath.Dir(caller), "commit-msg"))
	if !next.StartsWithX7 || next.HasMore {
		return // x7 has to hide the trailer from the other commands.
	}
	message, err := os.Stat(messagePath)
	if err != nil {
		return
	}
	// A linked worktree keeps its message in a folder that has no records, so this fails there.
	mark := filepath.Join(schemas.RecordsDir(filepath.Dir(messagePath)), finalFile)
	if os.WriteFile(mark, nil, 0o600) != nil {
		return
	}
	_ = os.Chtimes(mark, time.Time{}, message.ModTime().Add(-time.Minute))
	_ = os.Chtimes(messagePath, time.Time{}, message.ModTime().Add(-2*time.Minute))
}
