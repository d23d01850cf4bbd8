package engine

import (
	"maps"
	"slices"

	"github.com/agentodds/agentodds/internal/text"
)

// doubts holds each doubt as it was given, so that moving a slider back restores the range. A map in use is
// never changed.
type doubts map[Key]Doubt

func (all doubts) at(k Key, value float64) Doubt {
	if d, given := all[k]; given {
		return d.movedTo(k, value)
	}
	return certainly(value)
}

func (all doubts) with(k Key, d Doubt) doubts {
	if _, given := all[k]; !given && d.isCertain() {
		return all
	}
	changed := doubts{}
	maps.Copy(changed, all)
	changed[k] = d
	if d.isCertain() {
		delete(changed, k)
	}
	return changed
}

// mapped applies a change to the doubt of k.
func (all doubts) mapped(k Key, value float64, by change) doubts {
	if d := all.at(k, value); d.Open() {
		return all.with(k, d.mapped(k, by(value), by))
	}
	return all
}

// alike reports whether two sets of doubts are equal at the same values.
func (all doubts) alike(other doubts, valueOf func(Key) float64) bool {
	for _, either := range []doubts{all, other} {
		for k := range either {
			if !all.at(k, valueOf(k)).equal(other.at(k, valueOf(k))) {
				return false
			}
		}
	}
	return true
}

func (all doubts) anyOpen(valueOf func(Key) float64) bool {
	for k, d := range all {
		if d.movedTo(k, valueOf(k)).Open() {
			return true
		}
	}
	return false
}

// Doubt returns how well the chain's value of k is known.
func (s Settings) Doubt(k Key) Doubt { return s.doubts.at(k, s.values[k]) }

// WithDoubt returns s with k set to the value d.At, known as well as d says.
func (s Settings) WithDoubt(k Key, d Doubt) (Settings, error) {
	d, err := d.checked(k)
	if err != nil {
		return s, err
	}
	for _, value := range []float64{d.Low, d.High} {
		if _, err := s.With(k, value); err != nil && k == Steps {
			return s, err
		}
	}
	s.doubts = s.doubts.with(k, d)
	return s.with(k, d.At), nil
}

// Certain returns s with no doubt about the chain's value of k.
func (s Settings) Certain(k Key) Settings {
	s.doubts = s.doubts.with(k, certainly(s.values[k]))
	return s
}

// Doubt returns how well the step's own value of k is known. It must have one.
func (st Step) Doubt(k Key) Doubt { return doubts(st.Doubts).at(k, st.Own[k]) }

// Format writes the step's own value of k as a slider shows it. It must have one.
func (st Step) Format(k Key) string { return st.Doubt(k).format(k) }

func (st Step) own(k Key) float64 { return st.Own[k] }

// Uncertain reports whether the settings are fitted, or any has a range or draws. The figures then have ranges too.
func (s Settings) Uncertain() bool {
	return s.counted != nil || s.doubts.anyOpen(s.Get) || slices.ContainsFunc(s.named, func(st Step) bool { return doubts(st.Doubts).anyOpen(st.own) })
}

// Timed reports whether the settings say how long an attempt takes. Those
// fitted to runs with no times do not, and their figures of time are undefined.
func (s Settings) Timed() bool {
	return !s.Doubt(AttemptSeconds).Assumed || s.Unreached(AttemptSeconds) == s.count(Steps)
}

// Caveat says why the effect of a deadline or budget, or a p95 objective, cannot be trusted, or returns "". A
// caveat on the p95 leaves that objective undecided. Any other leaves all undecided, and no limit on success
// is named.
func (s Settings) Caveat() string {
	tailEffect := "" // what depends on the tail of the times
	switch {
	case s.isSet(Deadline):
		tailEffect = "what the deadline does"
	case s.isSet(SLOSecondsP95):
		tailEffect = "the p95 time"
	}
	usesFittedTime := tailEffect != "" && s.Doubt(AttemptSeconds).Draws != nil
	spread := s.Doubt(TimeSpread)
	varies := spread.Open() || s.anywhere(TimeSpread, func(factor float64) bool { return factor > 1 })
	switch {
	case !s.Timed() && (s.isSet(Deadline) || s.uses(Outage)):
		return "No time was recorded, so a deadline or an outage is measured against a guess of 1 s an attempt. Set attempt_seconds."
	case !s.Timed() && s.isSet(SLOSecondsP95):
		return "No time was recorded, so there is no p95 time to judge. Set attempt_seconds and time_spread."
	case usesFittedTime && !varies:
		return "Only the mean time is fitted, and real runs may vary more, so " + tailEffect + " is a guess. Set time_spread, or attempt_seconds to accept that."
	case usesFittedTime && spread.Assumed:
		return "The fitted times are not shown to vary as the runs' do, so " + tailEffect + " is a guess. Set time_spread, or attempt_seconds to accept that."
	case s.isSet(Budget) && s.Doubt(AttemptCost).Draws != nil:
		return "Only the mean cost is fitted, and real runs vary more, so what the budget does is a guess. Set attempt_cost to accept that."
	}
	return ""
}

// caveatOnOdds is Caveat, ignoring the p95 objective.
func (s Settings) caveatOnOdds() string { return s.with(SLOSecondsP95, Unset).Caveat() }

// Warnings returns what weakens the evidence for the settings.
func (s Settings) Warnings() []string { return slices.Clone(s.warnings) }

// WithWarnings returns s with warnings that stay with it through any change.
func (s Settings) WithWarnings(warnings []string) Settings {
	s.warnings = nil
	for _, warning := range warnings {
		s.warnings = append(s.warnings, text.Clean(warning))
	}
	return s
}

// MeanOverTasks returns the mean of a chance of success where tasks differ.
// It reports false for any other key, and where all tasks have the chain's value.
func (s Settings) MeanOverTasks(k Key) (mean float64, differs bool) {
	if !keyTable[k].hardens || !s.isSet(k) {
		return 0, false
	}
	rules, failure := s.values.taskRules(), 1-s.values[k]
	if k == StepSuccess {
		failure *= rules.FailureScale
	}
	mean = 1
	for _, class := range rules.Classes() {
		mean -= class.Share * class.Harden(failure)
		differs = differs || class.Harden(failure) != min(failure, 1)
	}
	return max(mean, 0), differs
}
