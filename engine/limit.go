package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// A Limit is what holds success down most.
type Limit struct {
	Kind LimitKind
	// MeasureNext is set where the ranges of the settings are too wide to tell.
	MeasureNext *Measure
	keys        []Key // that it names, if any

	sentence string
}

// LimitKind says whether a Limit has an answer.
type LimitKind int

// The kinds of limit.
const (
	LimitUnnamed LimitKind = iota // the settings are fitted, and a fit cannot tell
	LimitPending                  // it is still being worked out
	limitAnswered
)

// String says it in a sentence or two.
func (l Limit) String() string {
	if l.Kind == LimitPending {
		return "Working out what limits success…"
	}
	return l.sentence
}

// Names reports whether k is the setting to change.
func (l Limit) Names(k Key) bool { return slices.Contains(l.keys, k) }

const (
	stepsAreTheLimit = "The steps are the limit: more retries or a better detector alone add little."
	limitIsUnknown   = "The evidence cannot tell what limits success. "
)

func limitSaying(sentence string, keys ...Key) Limit {
	return Limit{Kind: limitAnswered, sentence: sentence, keys: keys}
}

// limitOfSetting takes the gain in success with k out of the way.
func limitOfSetting(k Key, gain Estimate) Limit {
	const leastShown = 0.0005
	points := numfmt.Points(gain.High)
	switch low := numfmt.Points(gain.Low); {
	case low != points:
		points = low + " to " + points
	case gain.Basis == stats.Simulated && gain.Value >= leastShown:
		points = "about " + points
	}
	return limitSaying(fmt.Sprintf(keyTable[k].advised.limitSentence, points), k)
}

// A lifting is the success with the effect of one key removed.
type lifting struct {
	*keyRow
	success Estimate
}

func bottlenecks() []*keyRow { return ranked(func(r *adviceRoles) bool { return r.lift != nil }) }

// worthLifting is the share of the lost tasks that a bottleneck must account for.
const worthLifting = 0.02

// limit finds what holds success down most, by removing each candidate's effect in turn.
func (sp sampler) limit(s Settings, f *Figures) Limit {
	lost := f.Of(SilentWrong).Value + f.Of(GivenUp).Value
	basis := f.Basis(Success)
	switch trouble := f.trouble(); {
	case f.isOverloaded():
		return limitSaying(trouble, Concurrency)
	case trouble != "":
		return limitSaying(trouble, CallRetries)
	case lost == 0 && basis == stats.Exact:
		return limitSaying("Nothing limits success: no task can fail.")
	case lost == 0:
		return limitSaying("No simulated task failed.")
	}
	now := f.Of(Success)
	if free := s.withoutIdleLimits(); basis != stats.Exact && !free.lacksClosedForm() {
		now = sp.success(free)
	}
	lifted := sp.liftEach(s, now)
	mostGain := 0.0
	for _, l := range lifted {
		mostGain = max(mostGain, l.success.Value-now.Value+stats.NoiseBetween(l.success, now))
	}
	if mostGain < worthLifting*lost {
		return limitSaying(stepsAreTheLimit)
	}
	worst := lifted[0]
	gain := worst.success.Value - now.Value
	retries := slices.IndexFunc(lifted, func(l lifting) bool { return l.key == Retries })
	switch {
	case !clearlyAbove(widened(worst.success), widened(now)):
		return limitSaying("The simulation shows no clear limit: lifting any one adds at most " + numfmt.Points(mostGain) + " points.")
	case len(lifted) > 1 && stats.NoiseBetween(worst.success, lifted[1].success) > 0 && !clearlyAbove(worst.success, lifted[1].success):
		return limitSaying(fmt.Sprintf("%s and %s limit success about equally: lifting either adds about %s points.",
			worst.Title, strings.ToLower(lifted[1].Title), numfmt.Points(gain)), worst.key, lifted[1].key)
	case worst.key == Recall && basis == stats.Exact && retries >= 0 && sp.retriesAddLittle(s, now, lifted[retries].success):
		return limitSaying("The detector is the limit: more retries add under 0.1 points.", Recall)
	}
	return limitOfSetting(worst.key, exactly(gain).As(basis))
}

// retriesAddLittle also tries one more, since with a blind write the first may help and the last do harm.
func (sp sampler) retriesAddLittle(s Settings, now, withMost Estimate) bool {
	const little = 0.001
	oneMoreAtMost := func(retries float64) float64 { return min(retries+1, maxRetries) }
	return withMost.Value-now.Value < little && sp.success(s.everywhere(Retries, oneMoreAtMost).withoutIdleLimits()).Value-now.Value < little
}

// liftEach tries every candidate that is in effect, and sorts them by success, the highest first.
func (sp sampler) liftEach(s Settings, now Estimate) []lifting {
	var all []lifting
	for _, row := range bottlenecks() {
		switch lifted := s.everywhere(row.key, row.advised.lift); {
		case lifted.Equal(s):
			sp.meter.add(1)
		case s.idleEverywhere(row.key):
			all = append(all, lifting{row, now})
			sp.meter.add(1)
		default:
			all = append(all, lifting{row, sp.success(lifted.withoutIdleLimits())})
		}
	}
	slices.SortStableFunc(all, func(a, b lifting) int { return cmp.Compare(b.success.Value, a.success.Value) })
	return all
}

// widened enlarges the margin, since the best of several estimates is biased upwards.
func widened(e Estimate) Estimate {
	const times = 1.5
	return stats.Around(e.Value, times*e.Margin()).As(e.Basis)
}

// withoutIdleLimits drops the limits that cannot affect success, so that the closed form may apply: those that
// no task can reach, a load that delays no task, and the breaker.
func (s Settings) withoutIdleLimits() Settings {
	if !s.lacksClosedForm() {
		return s
	}
	worst := s.withoutLimits().resolve().WorstCase()
	if !s.mayRefuse() && !s.isSet(Concurrency) {
		s = s.with(Arrivals, Unset)
	}
	if s.isSet(Arrivals) { // under load, steps that run in vain take calls from other tasks
		return s
	}
	s = s.with(Breaker, 1)
	if worst.Cost <= s.values[Budget]*(1-s.values[Reserve]) {
		s = s.with(Budget, Unset)
	}
	if worst.Seconds <= s.values[Deadline] {
		s = s.with(Deadline, Unset)
	}
	if worst.Attempts <= s.values[RetryPool] {
		s = s.with(RetryPool, Unset)
	}
	return s
}

func (s Settings) withoutLimits() Settings {
	for _, k := range limits {
		s = s.with(k, keyTable[k].Default)
	}
	return s
}

// A drawnLimit is what limits success in one draw.
type drawnLimit struct {
	bottleneck *keyRow // nil where the steps do
	gains      map[Key]float64
}

func (sp sampler) limitInDraw(s Settings) drawnLimit {
	now := sp.success(s.withoutIdleLimits())
	lifted := sp.liftEach(s, now)
	found := drawnLimit{gains: map[Key]float64{}}
	for _, l := range lifted {
		found.gains[l.key] = l.success.Value - now.Value
	}
	if len(lifted) > 0 && found.gains[lifted[0].key] > worthLifting*(1-now.Value) {
		found.bottleneck = lifted[0].keyRow
	}
	return found
}

// uncertainLimit names what limits success only if that is so in nine draws of
// ten. Otherwise it names the input to measure next.
func uncertainLimit(ctx context.Context, m *meter, s Settings) Limit {
	if caveat := s.caveatOnOdds(); caveat != "" {
		return limitSaying(limitIsUnknown + caveat)
	}
	g := newSampler(ctx, perDraw)
	limits := eachDraw(ctx, m, s, affordableDraws(s, 1), func(_ int, drawn Settings) drawnLimit { return g.limitInDraw(drawn) })
	if limits == nil {
		return Limit{Kind: LimitPending}
	}
	chosen, votes := make([]*keyRow, len(limits)), map[*keyRow]int{}
	var commonest *keyRow
	for i, l := range limits {
		chosen[i] = l.bottleneck
		votes[l.bottleneck]++
		if votes[l.bottleneck] > votes[commonest] {
			commonest = l.bottleneck
		}
	}
	switch {
	case float64(votes[commonest]) < sureShare*float64(len(limits)):
		next := mostInformative(s, chosen)
		return Limit{Kind: limitAnswered, MeasureNext: next, sentence: limitIsUnknown + next.String()}
	case commonest == nil:
		return limitSaying(stepsAreTheLimit)
	}
	gains := make([]float64, len(limits))
	for i, l := range limits {
		gains[i] = max(l.gains[commonest.key], 0)
	}
	low, high := stats.Middle95(gains)
	return limitOfSetting(commonest.key, Estimate{Low: low, High: high, Basis: stats.Ranged})
}
