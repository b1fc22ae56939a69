// Package remote has git fetch from and push to one of the user's own remotes. It is x7's only use of the network.
//
// It adds objects to the repository, but leaves no ref behind and runs none of the repository's hooks.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// A Remote is another repository that git can reach.
type Remote struct {
	Machine schemas.Machine
	Repo    schemas.Repository
	Name    string // Name is a remote's name, or a URL.
	// Unattended keeps git from asking for a password.
	Unattended bool
}

// Choose returns the remote with a name. With none, it is the current branch's, origin, or the only one.
func Choose(ctx context.Context, m schemas.Machine, repo schemas.Repository, name string) (Remote, error) {
	r := Remote{Machine: m, Repo: repo, Name: name}
	if strings.HasPrefix(name, "-") {
		return r, fmt.Errorf("%q is not the name of a remote, such as origin", name)
	}
	if name != "" {
		return r, nil
	}
	listed, err := r.git(ctx, "", "remote")
	if err != nil {
		return r, err
	}
	names := strings.Fields(listed)
	// These two fail when HEAD is detached, and when the branch has no remote.
	branch, _ := r.git(ctx, "", "symbolic-ref", "--short", "HEAD")
	upstream, _ := r.git(ctx, "", "config", "branch."+branch+".remote")
	switch {
	case slices.Contains(names, upstream):
		r.Name = upstream
	case slices.Contains(names, "origin"):
		r.Name = "origin"
	case len(names) == 1:
		r.Name = names[0]
	case len(names) == 0:
		return r, fmt.Errorf("%s has no remote: add one with `git remote add origin URL`", repo.Root)
	default:
		return r, fmt.Errorf("%s has several remotes and none is origin: name one of %s", repo.Root, strings.Join(names, ", "))
	}
	return r, nil
}

// String returns the remote's name, without the user and password that a URL may hold.
func (r Remote) String() string {
	address, err := url.Parse(r.Name)
	if err != nil || address.User == nil {
		return r.Name
	}
	address.User = nil
	return address.String()
}

// PushedTo returns the remote that takes a push to an address, which git gives the pre-push hook. The
// named remote may fetch from one repository and push to another.
func (r Remote) PushedTo(ctx context.Context, address string) (Remote, error) {
	fetchAddress, err := r.git(ctx, "", "ls-remote", "--get-url", r.Name)
	if fetchAddress != address {
		r.Name = address
	}
	return r, err
}

// OfTrackingRef returns the name of the remote that a ref under refs/remotes/ belongs to, or "".
func (r Remote) OfTrackingRef(ctx context.Context, ref string) (string, error) {
	listed, err := r.git(ctx, "", "remote")
	longest := "" // A remote's name may have a slash in it.
	for name := range strings.FieldsSeq(listed) {
		if strings.HasPrefix(ref, "refs/remotes/"+name+"/") && len(name) > len(longest) {
			longest = name
		}
	}
	return longest, err
}

// refsPerFetch keeps the command line within what Windows allows.
const refsPerFetch = 400

// Fetch brings the objects of some refs, and returns their commits by ref. It leaves out the refs that the
// remote lacks.
func (r Remote) Fetch(ctx context.Context, refs []string) (map[string]string, error) {
	scratch := newScratchPrefix()
	var failure error
	for some := range slices.Chunk(refs, refsPerFetch) {
		var args []string
		for _, ref := range some {
			// A plain name that the remote lacks would fail the whole fetch. A pattern may match nothing.
			args = append(args, "+"+ref+"*:"+scratch+strings.TrimPrefix(ref, "refs/")+"*")
		}
		failure = r.fetch(ctx, "--no-filter", args...)
		if failure != nil {
			break
		}
	}
	commits, err := r.takeScratchRefs(context.WithoutCancel(ctx), scratch)
	return commits, cmp.Or(failure, err)
}

// newScratchPrefix returns a place for fetched refs that no other run of x7 uses.
func newScratchPrefix() string { return "refs/x7/" + strings.ToLower(rand.Text()[:8]) + "/" }

// takeScratchRefs deletes the refs under a prefix, and returns their commits by their names on the remote.
func (r Remote) takeScratchRefs(ctx context.Context, scratch string) (map[string]string, error) {
	listed, err := r.git(ctx, "", "for-each-ref", "--format=%(objectname) %(refname)", scratch)
	if err != nil || listed == "" {
		return nil, err
	}
	commits := map[string]string{}
	var deletions strings.Builder
	for line := range strings.SplitSeq(listed, "\n") {
		commit, ref, _ := strings.Cut(line, " ")
		commits["refs/"+strings.TrimPrefix(ref, scratch)] = commit
		deletions.WriteString("delete " + ref + "\n")
	}
	_, err = r.git(ctx, deletions.String(), "update-ref", "--stdin")
	return commits, err
}

// Unshallow brings the history that a shallow clone lacks.
func (r Remote) Unshallow(ctx context.Context) error {
	// With no refspec, git would move the clone's remote-tracking branches.
	scratch := newScratchPrefix()
	failure := r.fetch(ctx, "--unshallow", "+refs/heads/*:"+scratch+"*")
	_, err := r.takeScratchRefs(context.WithoutCancel(ctx), scratch)
	return cmp.Or(failure, err)
}

// fetch switches off all else that the user's settings may have a fetch do.
func (r Remote) fetch(ctx context.Context, option string, refspecs ...string) error {
	const keepFetchHead = "--no-write-fetch-head"
	args := []string{option, "--quiet", "--no-tags", "--no-prune", "--refmap=", "--recurse-submodules=no", "--no-auto-gc", r.Name}
	args = append(args, refspecs...)
	_, err := r.git(ctx, "", slices.Concat([]string{"fetch", keepFetchHead}, args)...)
	if err != nil && strings.Contains(err.Error(), "unknown option") {
		// Git has had that option only since 2.29.
		_, err = r.git(ctx, "", slices.Concat([]string{"fetch"}, args)...)
	}
	return err
}

// List returns the remote's refs that match any of the patterns.
func (r Remote) List(ctx context.Context, patterns ...string) ([]string, error) {
	listed, err := r.git(ctx, "", append([]string{"ls-remote", "--refs", r.Name}, patterns...)...)
	var refs []string
	for line := range strings.Lines(listed) {
		_, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		refs = append(refs, ref)
	}
	return refs, err
}

// Push moves a ref of the remote forward to a commit. It never forces.
func (r Remote) Push(ctx context.Context, commit, ref string) error {
	_, err := r.git(ctx, "", "push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", r.Name, commit+":"+ref)
	return err
}

// git runs a command until it ends or the context does, and returns its output without the last line end.
func (r Remote) git(ctx context.Context, input string, args ...string) (string, error) {
	settings := []string{"-c", "core.hooksPath=" + os.DevNull}
	if r.Name != "" && !strings.ContainsAny(r.Name, ":=/\\") {
		// Git refuses to push a single ref to a remote that is set up as a mirror.
		settings = append(settings, "-c", "remote."+r.Name+".mirror=false")
	}
	cmd := r.Machine.Git(r.Repo, schemas.GitOptions{Network: true, InheritSettings: true}, append(settings, args...)...)
	if r.Unattended {
		// Ssh would ask on the terminal, unless it must use a program. With `false` for that, it gives up.
		askProgram := cmp.Or(r.Machine.Getenv("SSH_ASKPASS"), "false")
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS="+askProgram)
	}
	var out, complaint bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &complaint
	cmd.WaitDelay = time.Second // An ssh that git started may outlive it, and hold its output open.
	err := ctx.Err()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	stopWatching := context.AfterFunc(ctx, func() { terminate(cmd.Process) })
	defer stopWatching()
	_ = cmd.Wait() // The exit status decides, whatever became of the output after that.
	switch {
	case cmd.ProcessState.Success():
		return strings.TrimSpace(out.String()), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("git %s: %w", args[0], ctx.Err())
	default:
		return "", fmt.Errorf("git %s with %s: %w", args[0], r, explain(complaint.String(), cmd.ProcessState))
	}
}

// terminate lets git remove its lock files. Windows has no such signal.
func terminate(process *os.Process) {
	if process.Signal(syscall.SIGTERM) != nil {
		_ = process.Kill() // It may have ended already.
	}
}

// explain puts git's first few complaints on one line, without its hints.
func explain(complaint string, state *os.ProcessState) error {
	const mostLines = 3
	var kept []string
	for line := range strings.Lines(complaint) {
		line = strings.Join(strings.Fields(line), " ")
		isAside := line == "" || line == "remote:" || strings.HasPrefix(line, "hint:") || strings.HasPrefix(line, "To ")
		if !isAside && len(kept) < mostLines {
			kept = append(kept, line)
		}
	}
	return errors.New(cmp.Or(strings.Join(kept, "; "), state.String()))
}
