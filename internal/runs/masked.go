package runs

import "github.com/agentodds/agentodds/internal/mask"

// MaskNames takes the credentials and addresses out of the names of tasks, runs and files, once all is read and joined.
// It replaces the runs that it has to change, since a reader may hold them. Intern and Message mask as they go.
func (s *Set) MaskNames() {
	task, source := maskerOfRepeats(), maskerOfRepeats()
	masked := func(run *Run) *Run {
		task, name, source := task(run.Task), mask.Name(run.Name), source(run.Source)
		if task == run.Task && name == run.Name && source == run.Source {
			return run
		}
		twin := *run
		twin.Task, twin.Name, twin.Source = task, name, source
		return &twin
	}
	for i, run := range s.Runs {
		s.Runs[i] = masked(run)
	}
	for i := range s.LeftOut {
		left := &s.LeftOut[i]
		left.run = masked(left.run)
		left.Run = left.run.Label()
	}
	for i := range s.Sources {
		s.Sources[i].Name = mask.Name(s.Sources[i].Name)
	}
	for _, texts := range [][]string{s.Warnings, s.Unread} {
		for i := range texts {
			texts[i] = mask.Name(texts[i])
		}
	}
}

// maskerOfRepeats is mask.Name, for names that tend to come several times in a row.
func maskerOfRepeats() func(string) string {
	var last, masked string
	return func(name string) string {
		if name != last {
			last = name
			masked = mask.Name(name)
		}
		return masked
	}
}
