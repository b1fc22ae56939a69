package sharing

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

func TestAPushGivesUpOnARemoteThatNeverAnswers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	m := schemas.Machine{Env: []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}
	// The remote's side waits for git to speak first, which git never does.
	setup := exec.Command("sh", "-ec", `git init -q; git remote add origin .; git config remote.origin.uploadpack 'read line #'`)
	setup.Dir, setup.Env = t.TempDir(), m.Env
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo, _ := schemas.RepositoryAt(setup.Dir)

	err := Push{Machine: m, Repo: repo, Limit: 300 * time.Millisecond}.Before("origin", ".")
	if err == nil || !strings.Contains(err.Error(), "gave up after 300ms") {
		t.Errorf("got %v", err)
	}
}
