package engine

import (
	"slices"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/stats"
)

// A Profile is success along one setting's stops, with all else as it is.
type Profile struct {
	Key     Key
	Values  []float64  // the present one and some of the stops, ascending
	Success []Estimate // at each value; undefined where that is invalid, or would take too long

	unsound []bool // at each value: the system is unstable, and success holds only because the run ends
	present int    // its index. If it is simulated, that is from as few tasks as the others, so that they compare.
}

// A Gain is what moving a setting to a value adds to success.
type Gain struct {
	Estimate
	At float64
}

// Gain is the most that the setting adds to the success of now, at the nearest value that adds as much to the eye.
// It is 0 if that could be noise, and never rests on an unstable system.
func (p Profile) Gain(now Estimate) Gain {
	best := now
	for i, e := range p.Success {
		if !p.unsound[i] && e.Value > best.Value && clearlyAbove(widened(e), widened(now)) && clearlyAbove(e, p.Success[p.present]) {
			best = e
		}
	}
	gain := Gain{exactly(best.Value - now.Value), p.Values[p.present]}
	if best.Basis == stats.Simulated || now.Basis == stats.Simulated {
		gain.Estimate = gain.As(stats.Simulated)
	}
	if gain.Value == 0 {
		return gain
	}
	points, nearest := numfmt.Points(gain.Value), len(p.Values)
	for i, e := range p.Success {
		distance := max(i-p.present, p.present-i)
		if distance < nearest && !p.unsound[i] && e.Value > now.Value && numfmt.Points(e.Value-now.Value) == points {
			gain.At, nearest = p.Values[i], distance
		}
	}
	return gain
}

// Profile returns that of k, if it was asked for and has been worked out.
func (r *Result) Profile(k Key) (Profile, bool) {
	i := slices.IndexFunc(r.profiles, func(p Profile) bool { return p.Key == k })
	if i < 0 {
		return Profile{}, false
	}
	return r.profiles[i], true
}

// LacksProfiles reports whether some that were asked for are still to come.
func (r *Result) LacksProfiles() bool { return slices.ContainsFunc(r.Profiled, r.lacksProfile) }

func (r *Result) lacksProfile(k Key) bool {
	_, known := r.Profile(k)
	return !known && k.Info().Stops != nil && r.Settings.HasEffect(k)
}

// addProfiles leaves a core free for the keys. Slow profiles are published one by one.
func (e *evaluation) addProfiles() {
	const leastPoints, mostPoints, work = 7, 32, 5e5
	sp, isQuick, points := newSampler(parallel.OnOneCore(e.ctx), perGridCell), e.Settings.isQuick(), leastPoints
	if isQuick {
		points = min(max(affordableTries(e.Settings, work), leastPoints), mostPoints)
	}
	for _, k := range e.Profiled {
		if !e.lacksProfile(k) {
			continue
		}
		p := sp.profile(e.Settings, k, points, e.Figures.Of(Success))
		if e.ctx.Err() != nil {
			return
		}
		e.profiles = append(slices.Clip(e.profiles), p)
		if !isQuick {
			e.publish(Progress{Stage: profiling})
		}
	}
}

const profiling = "Trying the sliders"

func (sp sampler) profile(s Settings, k Key, points int, now Estimate) Profile {
	const mostCalls = 2e5 // in a run under load
	p := Profile{Key: k, Values: append(spreadOver(k.Info().Stops, points), s.Get(k))}
	slices.Sort(p.Values)
	p.Values = slices.Compact(p.Values)
	p.present = slices.Index(p.Values, s.Get(k))
	for _, value := range p.Values {
		success, isSound := undefined, true
		switch moved, err := s.With(k, value); {
		case value == s.Get(k) && now.Basis == stats.Exact:
			success = now
		case err != nil, sp.ctx.Err() != nil, moved.isSet(Arrivals) && runSize(&moved) > max(mostCalls, runSize(&s)):
		case moved.isQuick():
			success = sp.success(moved)
		default: // unlike the closed form, a simulation stops as soon as a key cancels it
			f := sp.simulated(moved)
			success, isSound = f.Of(Success), f.Load().Sound()
		}
		p.Success = append(p.Success, success)
		p.unsound = append(p.unsound, !isSound)
	}
	return p
}

// isQuick reports whether the closed form gives success in a millisecond or two.
func (s Settings) isQuick() bool {
	const mostWork = 2e5
	return !s.lacksClosedForm() && exact.Work(s.resolve()) <= mostWork
}

// spreadOver picks at most that many stops, evenly, with the first two and the last among them.
// The second is where a setting that was off comes on.
func spreadOver(stops []float64, most int) []float64 {
	if len(stops) <= most {
		return slices.Clone(stops)
	}
	picked := []float64{stops[0]}
	for i := range most - 1 {
		picked = append(picked, stops[1+i*(len(stops)-2)/(most-2)])
	}
	return picked
}
