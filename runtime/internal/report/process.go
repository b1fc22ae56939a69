package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// A process is a running git command.
type process struct {
	name      string
	cmd       *exec.Cmd
	in        io.WriteCloser
	out       *bufio.Reader
	complaint bytes.Buffer
}

// memoryLimits returns the settings by which some git processes share one's memory. With git's own limits,
// each passes 100 MB in a long history.
func memoryLimits(processes int) []string {
	return []string{
		"-c", fmt.Sprintf("core.deltaBaseCacheLimit=%dm", max(48/processes, 4)),
		"-c", fmt.Sprintf("core.packedGitLimit=%dm", max(24/processes, 4)), "-c", "core.packedGitWindowSize=2m",
	}
}

func (g *plumbing) start(args []string) (*process, error) {
	settings := memoryLimits(1)
	if g.git.Root == g.git.GitDir {
		settings = append(settings, "-c", "mailmap.blob=HEAD:.mailmap") // git's own default in a bare clone
	}
	name := args[0]
	if slices.Contains(args, "diff-tree") {
		name = "diff-tree" // Options may come before it.
	}
	p := &process{name: "git " + name + " in " + g.git.Root, cmd: g.git.Command(append(settings, args...)...)}
	p.cmd.Env, p.cmd.Stderr = append(slices.Clip(p.cmd.Env), "GIT_FLUSH=0"), &p.complaint
	in, noInput := p.cmd.StdinPipe()
	out, noOutput := p.cmd.StdoutPipe()
	if err := errors.Join(noInput, noOutput); err != nil {
		return nil, err
	}
	p.in, p.out = in, bufio.NewReaderSize(out, 64<<10)
	return p, p.cmd.Start()
}

// send writes lines. If git has ended, reading shows it.
func (p *process) send(lines []string) { _, _ = io.WriteString(p.in, strings.Join(lines, "\n")+"\n") }

// end waits for git if its output has ended, and otherwise kills it. cause is why the reading stopped.
func (p *process) end(cause error) error {
	if !errors.Is(cause, io.EOF) && !errors.Is(cause, io.ErrUnexpectedEOF) {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
		return cause
	}
	err := p.cmd.Wait()
	if err == nil {
		return nil
	}
	complaint := p.complaint.String()
	if strings.Contains(complaint, "lazy fetching") || strings.Contains(complaint, "promisor") {
		return fmt.Errorf("%s: this partial clone lacks old versions of files, and x7 fetches nothing: `git log --numstat` brings them", p.name)
	}
	if _, message, found := strings.Cut(complaint, "fatal: "); found {
		message, _, _ = strings.Cut(message, "\n")
		return fmt.Errorf("%s: %s", p.name, message)
	}
	return fmt.Errorf("%s: %w", p.name, err)
}

// stream runs git with lines on its stdin. read takes its output as it comes, up to the first error.
func (g *plumbing) stream(input []string, read func(*bufio.Reader) error, args ...string) error {
	p, err := g.start(args)
	if err != nil {
		return err
	}
	go func() { p.send(input); _ = p.in.Close() }()
	return p.end(read(p.out))
}

// A server is a git command that answers one batch after another. A new process for each would
// rebuild every chain of deltas, which takes several times as long as the comparing.
type server struct {
	lock    sync.Mutex
	running *process
}

// The servers of a report.
const (
	numstatServer = iota
	rawServer
	mergeServer
	pathServer
	servers
)

// ask gives lines to a server, which args start. read must take the whole answer and no more.
func (g *plumbing) ask(s *server, input []string, read func(*bufio.Reader) error, args ...string) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.running == nil {
		started, err := g.start(args)
		if err != nil {
			return err
		}
		s.running = started
	}
	p := s.running
	go p.send(input)
	cause := read(p.out)
	if cause == nil {
		return nil
	}
	s.running = nil
	if err := p.end(cause); err != nil {
		return err
	}
	return fmt.Errorf("%s ended early", p.name)
}

func (s *server) stop() {
	if s.running != nil {
		_ = s.running.end(nil)
		s.running = nil
	}
}
