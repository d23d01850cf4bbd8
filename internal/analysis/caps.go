package analysis

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// CallCap is what stopping every run after so many calls would have kept, and spent in all.
type CallCap struct {
	Calls     int `json:"calls"`
	Successes int `json:"successes"`
	ToolCalls int `json:"tool_calls"`
}

// What a cap can be on.
const (
	OnCalls   = "calls"
	OnRetries = "retries"
	OnCost    = "cost"
	OnTokens  = "tokens"
	OnSeconds = "seconds"
)

// Caps are the caps on one thing, lowest first. The last stops no run.
type Caps struct {
	On string `json:"on"`
	// Unit is that of Spent, and of Limit too unless that is on retries.
	Unit   string `json:"unit"`
	Limits []Cap  `json:"limits"`
}

// Cap is what stopping every run at a limit would have kept, and spent in all.
type Cap struct {
	Limit     float64 `json:"limit"`
	Successes int     `json:"successes"`
	Spent     float64 `json:"spent"`
}

// AllCaps lists the caps on calls with the others.
func (f *Findings) AllCaps() []Caps {
	calls := Caps{On: OnCalls, Unit: OnCalls}
	for _, c := range f.StopAfter {
		calls.Limits = append(calls.Limits, Cap{float64(c.Calls), c.Successes, float64(c.ToolCalls)})
	}
	return slices.DeleteFunc(append([]Caps{calls}, f.OtherCaps...), func(c Caps) bool { return len(c.Limits) < 2 })
}

// mostLost is the share of successes that the best cap may lose.
const mostLost = 0.02

// Best is the lowest cap that loses at most one success in 50.
func (c Caps) Best() Cap {
	all := float64(c.None().Successes)
	return c.Limits[max(slices.IndexFunc(c.Limits, func(l Cap) bool { return float64(l.Successes) >= all*(1-mostLost) }), 0)]
}

// None is what the runs did without a cap.
func (c Caps) None() Cap { return c.Limits[len(c.Limits)-1] }

// Saving is the share of what was spent that a cap would have saved.
func (c Caps) Saving(l Cap) float64 { return 1 - l.Spent/max(c.None().Spent, 1e-300) }

// Needs gives the least cap that lets the run finish, if the record tells.
func Needs(run *runs.Run, on string) (amount float64, recorded bool) {
	switch on {
	case OnCalls:
		return float64(run.CallCount), hasCounts(run)
	case OnRetries:
		return float64(len(firstRetries(run))), run.Detail >= runs.ToolCalls
	case OnCost:
		const digits = 6 // of a call's cost that are kept
		amount, recorded = run.Used(runs.Money)
		return numfmt.Significant(amount, digits), recorded
	case OnTokens:
		return run.Used(runs.Tokens)
	}
	return run.Used(runs.Seconds)
}

// firstRetries gives how many calls came before the turn with the run's first retry, with its first second retry, and so on.
func firstRetries(run *runs.Run) (places []int) {
	if run.Hops == 0 {
		return nil
	}
	made, beforeTurn := 0, 0
	for call, number := range run.NumberedCalls() {
		if !call.Joined {
			beforeTurn = made
		}
		if call.Kind == runs.Retry && number > len(places) {
			places = append(places, beforeTurn)
		}
		made++
	}
	return places
}

func (f *Figures) addCaps(set *runs.Set) {
	f.StopAfter = []CallCap{}
	for _, c := range replay(set, OnCalls) {
		f.StopAfter = append(f.StopAfter, CallCap{int(c.Limit), c.Successes, int(c.Spent)})
	}
	f.OtherCaps = []Caps{}
	if limits := replayRetries(set); len(limits) > 1 {
		f.OtherCaps = append(f.OtherCaps, Caps{OnRetries, OnCalls, limits})
	}
	add := func(on string, used *Used) {
		if used != nil {
			f.OtherCaps = append(f.OtherCaps, Caps{on, used.Unit, replay(set, on)}.thinned())
		}
	}
	add(OnCost, f.Cost)
	add(OnTokens, f.Tokens)
	add(OnSeconds, f.Seconds)
}

// replay gives a cap for each amount at which a run ends. A run that is stopped spends just the cap.
func replay(set *runs.Set, on string) (limits []Cap) {
	var ends []Cap
	for _, run := range set.Runs {
		if amount, recorded := Needs(run, on); recorded {
			ends = append(ends, Cap{Limit: amount, Successes: int(one(succeeded(run)))})
		}
	}
	slices.SortFunc(ends, func(a, b Cap) int { return cmp.Compare(a.Limit, b.Limit) })
	successes, spent := 0, 0.0
	for i, end := range ends {
		successes += end.Successes
		spent += end.Limit
		if longer := len(ends) - i - 1; longer == 0 || ends[i+1].Limit > end.Limit {
			limits = append(limits, Cap{end.Limit, successes, spent + float64(longer)*end.Limit})
		}
	}
	return limits
}

// replayRetries stops a run where it would have made one retry too many.
func replayRetries(set *runs.Set) []Cap {
	var all Cap
	var lost []Cap // by each cap
	for _, run := range set.Runs {
		if run.Detail < runs.ToolCalls {
			continue
		}
		success := int(one(succeeded(run)))
		all.Successes += success
		all.Spent += float64(run.CallCount)
		for limit, made := range firstRetries(run) {
			if limit == len(lost) {
				lost = append(lost, Cap{})
			}
			lost[limit].Successes += success
			lost[limit].Spent += float64(int(run.CallCount) - made)
		}
	}
	limits := slices.Concat(lost, []Cap{{}})
	for i, l := range limits {
		limits[i] = Cap{float64(i), all.Successes - l.Successes, all.Spent - l.Spent}
	}
	return limits
}

// thinned keeps about 50 caps, evenly, and among them the best and the last.
func (c Caps) thinned() Caps {
	const about = 50
	best, all := c.Best(), c.Limits
	stride := len(all)/about + 1
	c.Limits = nil
	for i, l := range all {
		if i%stride == 0 || l == best || i == len(all)-1 {
			c.Limits = append(c.Limits, l)
		}
	}
	return c
}
