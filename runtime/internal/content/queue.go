// Package content reads files and git's objects as lines, and keeps them for the length of one command.
//
// It reads a working tree and asks git, and writes nothing.
//
// The line store may not be held while git runs. So a method that needs git does not wait for it: it
// returns false for "not loaded" and puts the request on a Queue. The caller ends its transaction with
// Queue.Err, has the Queue run, and tries again.
package content

import (
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// ErrNotLoaded ends a transaction that has asked for something which is not in memory yet.
var ErrNotLoaded = errors.New("the work needs more from git")

// A Queue holds the slow work that one attempt at a transaction has asked for.
type Queue struct{ jobs []func() error }

// Add asks for a job to be run. Jobs run at the same time, so each may change only its own result.
func (q *Queue) Add(job func() error) { q.jobs = append(q.jobs, job) }

// Err returns ErrNotLoaded if any job is waiting.
func (q *Queue) Err() error {
	if len(q.jobs) > 0 {
		return ErrNotLoaded
	}
	return nil
}

// Run runs the waiting jobs.
func (q *Queue) Run() error {
	var group errgroup.Group
	group.SetLimit(max(runtime.NumCPU(), 4))
	for _, job := range q.jobs {
		group.Go(job)
	}
	q.jobs = nil
	return group.Wait()
}

// Until runs attempt, and then what it has asked for, until it returns anything but ErrNotLoaded.
func (q *Queue) Until(attempt func() error) error {
	const maxAttempts = 400 // Each commit that a scan catches up on takes a few.
	for range maxAttempts {
		err := attempt()
		if !errors.Is(err, ErrNotLoaded) {
			return err
		}
		if err := q.Run(); err != nil {
			return err
		}
	}
	return errors.New("files kept changing while they were read")
}

// Answers holds git's answers to one kind of question. The questions that one attempt asks are put
// to git together.
type Answers[Question comparable, Answer any] struct {
	queue   *Queue
	ask     func([]Question) (map[Question]Answer, error)
	known   map[Question]Answer
	waiting []Question
	queued  map[Question]bool
}

// NewAnswers returns Answers that come from ask. A question that ask leaves out has the zero answer.
func NewAnswers[Question comparable, Answer any](queue *Queue, ask func([]Question) (map[Question]Answer, error)) *Answers[Question, Answer] {
	return &Answers[Question, Answer]{queue: queue, ask: ask, known: map[Question]Answer{}, queued: map[Question]bool{}}
}

// Get returns an answer. If it is not loaded, Get queues the question.
func (a *Answers[Question, Answer]) Get(question Question) (answer Answer, loaded bool) {
	answer, loaded = a.known[question]
	if loaded || a.queued[question] {
		return answer, loaded
	}
	if len(a.waiting) == 0 {
		a.queue.Add(a.load)
	}
	a.queued[question] = true
	a.waiting = append(a.waiting, question)
	return answer, false
}

// Set supplies an answer that is known without asking.
func (a *Answers[Question, Answer]) Set(question Question, answer Answer) { a.known[question] = answer }

func (a *Answers[Question, Answer]) load() error {
	questions := a.waiting
	a.waiting = nil
	clear(a.queued)
	answers, err := a.ask(questions)
	if err != nil {
		return err
	}
	for _, question := range questions {
		a.known[question] = answers[question]
	}
	return nil
}

// Later is a single value that takes slow work to get. The zero Later has not been asked for.
type Later[Value any] struct {
	value          Value
	queued, loaded bool
}

// Get returns the value. If it is not loaded, Get queues fetch.
func (l *Later[Value]) Get(queue *Queue, fetch func() (Value, error)) (value Value, loaded bool) {
	if !l.loaded && !l.queued {
		l.queued = true
		queue.Add(func() (err error) {
			l.value, err = fetch()
			l.queued, l.loaded = false, err == nil
			return err
		})
	}
	return l.value, l.loaded
}

// Set supplies the value.
func (l *Later[Value]) Set(value Value) { l.value, l.loaded = value, true }
