package sim

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/task"
)

// Interest is a kind of task to remember.
type Interest int

// The interests.
const (
	NeededRecovery Interest = iota // it took a hop or had a call refused, or it gave up
	Recovered                      // it took a hop or had a call refused, and succeeded
	EndedWrong
	EndedGivenUp
	interestCount
)

const mostExamples = 1000

// Examples are the numbers of the first tasks of each Interest.
type Examples [interestCount][]int32

var interestIn = [...]Interest{task.Succeeded: Recovered, task.SilentlyWrong: EndedWrong, task.GaveUp: EndedGivenUp}

// note records a task. It tests for a full list first, since that branch is predictable.
func (e *Examples) note(number int, outcome task.Outcome, hops int) {
	if own := interestIn[outcome]; len(e[own]) < mostExamples && (hops > 0 || outcome != task.Succeeded) {
		e.keep(own, number)
	}
	if len(e[NeededRecovery]) < mostExamples && (hops > 0 || outcome == task.GaveUp) {
		e.keep(NeededRecovery, number)
	}
}

func (e *Examples) keep(interest Interest, number int) {
	if e[interest] == nil {
		e[interest] = make([]int32, 0, mostExamples)
	}
	e[interest] = append(e[interest], int32(number))
}

// merge adds the examples of the next block.
func (e *Examples) merge(later *Examples) {
	for i, tasks := range later {
		e[i] = append(e[i], tasks[:min(len(tasks), mostExamples-len(e[i]))]...)
	}
}

// Next returns the next task of that interest after the given one, going round
// to the first; 0 if there is none.
func (e *Examples) Next(interest Interest, after int) int {
	tasks := e[interest]
	if len(tasks) == 0 {
		return 0
	}
	i, _ := slices.BinarySearch(tasks, int32(after+1))
	return int(tasks[i%len(tasks)])
}
