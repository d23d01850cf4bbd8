package engine

import (
	"fmt"
	"math"

	"github.com/agentodds/agentodds/engine/internal/clock"
	"github.com/agentodds/agentodds/internal/numfmt"
)

// Load holds the results of whole runs of tasks that share a provider. docs/load.md defines its terms.
type Load struct {
	IdealCalls          int     // of a task with no failure
	DownFrom, DownUntil float64 // the incident, in seconds of a run
	Runs                []LoadRun
	// Partial says that this is a first look at the start of one run, whose Storm and Recovery are not known.
	Partial bool
	// Overload is a sentence if the queue grows without end, or tasks were held back for lack of memory. Otherwise it is "".
	Overload string
}

// LoadRun is one run.
type LoadRun struct {
	Success, Calls float64 // means over its tasks
	Storm          bool    // at its end, retries kept a provider refusing that could have served every task
	// Recovery is the seconds from the end of the incident until the system was back to normal.
	// It is infinite if that was not before the last task arrived, and NaN if no incident had ended by then,
	// or the system was overloaded anyway.
	Recovery float64
	// Strain is a sentence if the system was in trouble with no incident to blame, and otherwise "".
	Strain string
	// Timeline has a Moment for each Step of seconds. Only the Figures of a Result have it.
	Timeline []Moment
	Step     float64
}

// Moment is one time bucket of a run.
type Moment struct {
	Sent, Accepted                   int     // calls
	Succeeded, SilentlyWrong, GaveUp int     // tasks that ended in it
	Running, Waiting                 float64 // tasks, as means over it
	CircuitOpen                      float64 // the share of it
}

// Load is nil unless the figures are of settings with Arrivals.
func (f *Figures) Load() *Load { return f.load }

func (f *Figures) isOverloaded() bool { return f.load != nil && f.load.Overload != "" }

// Storms counts the runs that had one.
func (l *Load) Storms() (count int) {
	for _, run := range l.Runs {
		if run.Storm {
			count++
		}
	}
	return count
}

// Sound reports whether the system is stable: no queue grows without end, and at most one run in 20 has a
// storm. Otherwise the figures hold only because the run ends. It is true with no load.
func (l *Load) Sound() bool { return l == nil || l.Overload == "" && 20*l.Storms() <= len(l.Runs) }

// isStormy reports whether most runs had one.
func (l *Load) isStormy() bool { return l != nil && 2*l.Storms() > len(l.Runs) }

// trouble names what is wrong with the system as a whole, or is "". A storm that loses few tasks is no limit.
func (f *Figures) trouble() string {
	const manyLost = 0.05
	l := f.load
	switch {
	case l == nil:
		return ""
	case l.Overload == "" && l.isStormy() && f.Of(GivenUp).Value > max(manyLost, f.Of(SilentWrong).Value):
		return fmt.Sprintf("A retry storm is the limit: it came in %d of %d runs.", l.Storms(), len(l.Runs))
	}
	return l.Overload
}

func newLoad(p *clock.Plan, runs []*clock.Run, f *Figures) *Load {
	each := &f.repeats
	l := &Load{IdealCalls: p.IdealCalls(), DownFrom: p.DownFrom, DownUntil: p.DownUntil, Partial: runs[0].Tasks < p.Tasks, Overload: overload(p, runs, f)}
	for i, run := range runs {
		one := LoadRun{Success: each.values[Success][i], Calls: each.values[Calls][i], Storm: run.Storm && !l.Partial, Recovery: run.Recovery, Strain: strain(p, run)}
		overloadedAnyway := l.Overload != "" || one.Strain != ""
		if l.Partial || overloadedAnyway && !one.Storm {
			one.Recovery = math.NaN()
		}
		if run.Timeline != nil {
			one.Timeline = publicMoments(run.Timeline.Moments)
			one.Step = run.Timeline.Step
		}
		l.Runs = append(l.Runs, one)
	}
	return l
}

func strain(p *clock.Plan, run *clock.Run) string {
	const most, nearlyAll = 0.5, 0.9
	switch {
	case p.Load.RateLimit != Unset && p.Need > p.Load.RateLimit:
		return "Even with none refused, the tasks would need about " + numfmt.Short(numfmt.Significant(minute*p.Need, 3)) + " calls a minute, which is over the limit."
	case run.Refused > most:
		return "Even early in the run, most calls were refused."
	case run.Queued > nearlyAll:
		return "Even early in the run, nearly every task had to queue."
	}
	return ""
}

func publicMoments(all []clock.Moment) []Moment {
	moments := make([]Moment, len(all))
	for i, m := range all {
		moments[i] = Moment{
			Sent: m.Sent, Accepted: m.Accepted, Succeeded: m.Ended[Succeeded], SilentlyWrong: m.Ended[SilentlyWrong], GaveUp: m.Ended[GaveUp],
			Running: m.Running.Mean, Waiting: m.Waiting.Mean, CircuitOpen: min(m.Open.Mean, 1),
		}
	}
	return moments
}

// overload says why the queue grows without end, or returns "". By Little's law, throughput is at most the
// concurrency over the mean running time.
func overload(p *clock.Plan, runs []*clock.Run, f *Figures) string {
	hold := 0.0
	for _, run := range runs {
		if run.Crowded {
			return fmt.Sprintf("Tasks pile up: more than %s would run at once, which is the most that a run holds. The rest were kept in a queue.", numfmt.Count(p.MostRunning))
		}
		hold += run.Hold / float64(len(runs))
	}
	leaving := float64(p.Load.Concurrency) / hold
	if p.Load.Concurrency == Unset || !(numfmt.Tidy(leaving) <= numfmt.Tidy(p.Load.Arrivals)) {
		return ""
	}
	const manyRefused = 0.25
	end := "without end"
	if p.Deadline != Unset {
		end = "towards the deadline"
	}
	return fmt.Sprintf("The queue grows %s: %s tasks a minute arrive, and %s at a time%s finish about %s. A longer run waits longer.",
		end, Arrivals.Format(numfmt.Tidy(minute*p.Load.Arrivals)), numfmt.Count(p.Load.Concurrency),
		when(f.Of(RefusedCalls).Value > manyRefused*f.Of(Calls).Value, ", slowed by refusals,"), numfmt.Short(numfmt.Significant(minute*leaving, 3)))
}
