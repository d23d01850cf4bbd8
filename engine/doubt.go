package engine

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// Doubt is the uncertainty of a setting: a range, draws or an assumption. A certain value has Low and High
// equal to At, and nothing else.
type Doubt struct {
	At float64 // the value, as the slider has it
	// Without Draws, the setting is any value from Low to High, evenly. With
	// them, these are worked out, and hold the middle 95% of those that are not Unset.
	Low, High float64
	// Draws are plausible values. Those with the same index, of all settings, belong
	// together. The slice is shared, and must not be changed.
	Draws []float64
	// Assumed says that recorded runs could not estimate the value. It holds only at that value.
	Assumed bool
}

func certainly(value float64) Doubt { return Doubt{At: value, Low: value, High: value} }

// Open reports whether the setting may have more values than one.
func (d Doubt) Open() bool { return d.Low < d.High }

func (d Doubt) isCertain() bool { return !d.Open() && !d.Assumed }

func (d Doubt) equal(other Doubt) bool {
	return d.At == other.At && d.Low == other.Low && d.High == other.High && d.Assumed == other.Assumed && slices.Equal(d.Draws, other.Draws)
}

// takesRange reports whether k is an amount that can move the figures.
func (k Key) takesRange() bool {
	row := &keyTable[k]
	return !row.Moot && row.Kind != Switch && row.Kind != Choice
}

// uniformDoubt is a uniform range, with its value in the middle.
func uniformDoubt(k Key, low, high float64) Doubt {
	return Doubt{At: k.nearest(numfmt.Tidy((low + high) / 2)), Low: low, High: high}
}

// nearest is the value of k that is closest to x.
func (k Key) nearest(x float64) float64 {
	row := &keyTable[k]
	if row.Kind == Count {
		x = math.Round(x)
	}
	return min(max(x, row.Min), row.Max)
}

// checked validates d, and sets Low and High from any draws.
func (d Doubt) checked(k Key) (Doubt, error) {
	if d.Draws != nil || d.Assumed {
		d.Low, d.High = d.At, d.At
	}
	for _, value := range append([]float64{d.At, d.Low, d.High}, d.Draws...) {
		if !k.accepts(value) {
			return d, k.rangeError(numfmt.Plain(value))
		}
	}
	if set := slices.DeleteFunc(slices.Clone(d.Draws), func(x float64) bool { return x == Unset }); len(set) > 0 {
		d.Low, d.High = stats.Middle95(set)
	}
	switch {
	case d.Open() && !k.takesRange():
		return d, fmt.Errorf("%s takes one value, not a range", k)
	case d.Assumed && d.Draws != nil:
		return d, errors.New(k.String() + " is either assumed or has draws, not both")
	case d.Draws == nil && (d.Low > d.At || d.At > d.High || d.Open() && d.Low == Unset):
		return d, fmt.Errorf("the range of %s must run from a number up to a larger one", k)
	}
	return d, nil
}

// movedTo returns the doubt of a slider that has moved to that value.
func (d Doubt) movedTo(k Key, value float64) Doubt {
	switch {
	case value == d.At:
		return d
	case !d.Open() || value == Unset || d.At == Unset:
		return certainly(value)
	case d.Draws != nil:
		return d.mapped(k, value, linearMap(k, d.At, value))
	}
	// A range that would pass an end shrinks on both sides, so that the value stays its middle.
	row := &keyTable[k]
	low, high := d.Low+value-d.At, d.High+value-d.At
	over := max(row.Min-low, high-row.Max, 0)
	tidy := func(x float64) float64 { return k.nearest(numfmt.Tidy(x+1) - 1) }
	return Doubt{At: value, Low: min(numfmt.Tidy(tidy(low+over)), value), High: max(numfmt.Tidy(tidy(high-over)), value)}
}

// linearMap returns the linear map that takes from to to, and leaves fixed the end of the key's range in that
// direction.
func linearMap(k Key, from, to float64) change {
	end := keyTable[k].Min
	if keyTable[k].Kind == Share && to > from {
		end = 1
	}
	if from == end {
		return func(x float64) float64 { return x + to - from }
	}
	return func(x float64) float64 { return end + (x-end)*(to-end)/(from-end) }
}

// mapped returns the doubt at a new value, with its range or draws mapped by the same change.
func (d Doubt) mapped(k Key, value float64, by change) Doubt {
	moved := func(x float64) float64 {
		if x == Unset {
			return x
		}
		return k.nearest(by(x))
	}
	low, high := moved(d.Low), moved(d.High)
	if low == high || value == Unset {
		return certainly(value)
	}
	if d.Draws == nil {
		return Doubt{At: value, Low: min(low, high, value), High: max(low, high, value)}
	}
	draws := make([]float64, len(d.Draws))
	for i, x := range d.Draws {
		draws[i] = moved(x)
	}
	d, _ = Doubt{At: value, Draws: draws}.checked(k) // they are all within the key's range
	return d
}

// format writes a range as it is typed, and any other value as it is.
func (d Doubt) format(k Key) string {
	if d.Open() && d.Draws == nil {
		return k.Format(d.Low) + ".." + k.Format(d.High)
	}
	return k.Format(d.At)
}

// Range writes the range of an open doubt about k: the whole of a typed one, and the middle 95% of draws.
func (d Doubt) Range(k Key) string {
	format := k.Format
	switch {
	case d.Draws == nil:
	case keyTable[k].Kind == Share:
		format = numfmt.Percent
	default:
		format = func(x float64) string { return k.Format(k.nearest(numfmt.Significant(x, 3))) }
	}
	written := numfmt.Between(format(d.Low), format(d.High))
	if slices.Contains(d.Draws, Unset) {
		return "unset, or " + written
	}
	return written
}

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
