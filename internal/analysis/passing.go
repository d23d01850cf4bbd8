package analysis

import (
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
)

// lessons are what a set's passing runs show to be harmless.
type lessons struct {
	successes int
	// passing counts those that show each difference from their expected actions.
	passing map[Cause]int
	// freeInTrials has the arguments in which two passing trials of a task differ.
	freeInTrials freeArguments
	// trialsAgree says that passing trials mostly write the same, so that even a single one is a reference.
	trialsAgree bool
}

// freeArguments may have any value, as a note or an idempotency key does.
type freeArguments map[[2]string]bool // by tool and name

func (free freeArguments) add(f Fault) {
	for _, name := range f.Wrong {
		free[[2]string{f.Tool, name}] = true
	}
}

func passingOf(trials []*runs.Run) (passing []*runs.Run) {
	for _, run := range trials {
		if succeeded(run) && run.Detail >= runs.ToolCalls {
			passing = append(passing, run)
		}
	}
	return passing
}

func (c *writeComparer) learnFromPassingRuns(tasks [][]*runs.Run) {
	const leastAgreeing = 0.75
	c.learnOfReads()
	c.lessons = lessons{passing: map[Cause]int{}, freeInTrials: freeArguments{}}
	var agreeing, tested float64
	for _, trials := range tasks {
		passing := passingOf(trials)
		c.countPassing(passing)
		switch {
		case len(trials) < 2 || trials[0].Expected() != nil:
		case slices.ContainsFunc(trials, c.isFreeForm):
			tested++
		case len(passing) > 1:
			tested++
			for _, run := range passing[1:] {
				for _, f := range c.againstTrial(run, passing[0], nil) {
					c.freeInTrials.add(f)
				}
			}
			agreeing += one(c.agreedTrial(trials) != nil)
		}
	}
	c.trialsAgree = agreeing >= leastAgreeing*tested
}

// learnOfReads takes a tool with an unclear name to read, if no task expects it and yet a run that called it passed.
func (c *writeComparer) learnOfReads() {
	expected, harmless := map[runs.Name]bool{}, map[runs.Name]bool{}
	for _, run := range c.set.Runs {
		for _, call := range run.Expected() {
			expected[call.Tool] = true
		}
		for _, call := range run.Calls {
			if run.Expected() != nil && succeeded(run) && !call.Failed {
				harmless[call.Tool] = true
			}
		}
	}
	for tool := range harmless {
		kind := c.kindOf(tool)
		kind.writes = kind.writes && (expected[tool] || !c.set.IsTakenToWrite(tool))
		c.tools[tool] = kind
	}
}

func (c *writeComparer) countPassing(passing []*runs.Run) {
	c.successes += len(passing)
	for _, run := range passing {
		seen := map[Cause]bool{}
		for _, fault := range c.againstExpected(run, nil) {
			c.passing[fault.Cause] += int(one(!seen[fault.Cause]))
			seen[fault.Cause] = true
		}
	}
}

// agreedTrial is a passing trial, if all that passed wrote the same, and no trial is free-form.
func (c *writeComparer) agreedTrial(trials []*runs.Run) *runs.Run {
	passing := passingOf(trials)
	if len(trials) < 2 || passing == nil || trials[0].Expected() != nil || slices.ContainsFunc(trials, c.isFreeForm) {
		return nil
	}
	for _, run := range passing[1:] {
		if len(c.againstTrial(run, passing[0], c.freeInTrials)) > 0 {
			return nil
		}
	}
	return passing[0]
}
