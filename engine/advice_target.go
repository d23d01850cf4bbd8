package engine

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Reach is the smallest change of one setting that meets the target or, if none does, the change that comes
// closest. It moves the chain's value, as a slider does, and not the steps' own.
type Reach struct {
	Move
	Reached bool
}

// shareGrain is how finely a share is searched: 0.01 points.
const shareGrain = 1e-4

func (a *Advice) addReaches(ctx context.Context, request Request, base *Figures, updates *publisher) {
	s := request.Settings
	var scans []scan
	for _, row := range ranked(func(r *adviceRoles) bool { return r.toTry != nil }) {
		if values := valuesToTry(&s, row.key); len(values) > 1 && !request.keeps(row.key) {
			scans = append(scans, scan{from: s, base: base, key: row.key, values: values, target: request.Target})
		}
	}
	if s.isSet(Arrivals) { // those of load are ranked last, and the work may not reach the last
		slices.Reverse(scans)
		defer func() { slices.Reverse(a.ToTarget) }()
	}
	work := reachWork / float64(max(len(scans), 1))
	m := updates.meter("Trying each setting", float64(len(scans)))
	a.ToTarget = whileAffordable(pairedSampler(ctx, work/4), base, m, loadReachWork, scans, func(full sampler, sc scan) Reach { return sc.run(full, work) })
	a.IsCut = a.IsCut || len(a.ToTarget) < len(scans)
}

// valuesToTry lists values of k, from the present one in the direction that helps.
func valuesToTry(s *Settings, k Key) []float64 {
	now := []float64{s.values[k]}
	if !s.isSet(k) || s.Unreached(k) == s.count(Steps) {
		return now
	}
	return append(now, keyTable[k].advised.toTry(s, k)...)
}

// A valueLister gives the values of k beyond the present one, the nearest first.
type valueLister func(s *Settings, k Key) []float64

// towards lists the multiples of grain after now, as far as end.
func towards(now, end, grain float64) (values []float64) {
	direction := math.Copysign(1, end-now)
	for i := math.Floor(direction*now/grain+1e-6) + 1; i <= direction*end/grain+1e-6; i++ {
		values = append(values, math.Round(direction*i*grain*1e6)/1e6+0)
	}
	return values
}

func grainOf(k Key) float64 {
	if keyTable[k].Kind == Share {
		return shareGrain
	}
	return 1
}

func upward(s *Settings, k Key) []float64 { return towards(s.values[k], keyTable[k].Max, grainOf(k)) }

func downward(s *Settings, k Key) []float64 { return towards(s.values[k], keyTable[k].Min, grainOf(k)) }

func fewerSteps(s *Settings, k Key) []float64 {
	if s.named != nil {
		return nil
	}
	return downward(s, k)
}

func smallerScale(s *Settings, k Key) []float64 {
	if oneStepSuccess(s) {
		return nil
	}
	return towards(s.values[k], 0, max(0.001, math.Ceil(s.values[k])/1000))
}

// closerCheckpoints lists the spacings below the present one, the widest first.
func closerCheckpoints(s *Settings, k Key) (values []float64) {
	for every := s.values[Steps] - 1; every >= 1; every-- {
		if s.values[k] == 0 || every < s.values[k] {
			values = append(values, every)
		}
	}
	return values
}

// unlessInert lists nothing for a key that has no effect.
func unlessInert(list valueLister) valueLister {
	return func(s *Settings, k Key) []float64 {
		if s.Inert(k) != "" {
			return nil
		}
		return list(s, k)
	}
}

// higherStops lists the slider's stops above the present value.
func higherStops(s *Settings, k Key) []float64 {
	return slices.DeleteFunc(slices.Clone(keyTable[k].Stops), func(stop float64) bool { return stop <= s.values[k] })
}

func keyedWrite(s *Settings, k Key) []float64 {
	if s.values[k] != writeBlind {
		return nil
	}
	return []float64{writeKeyed}
}

func upToWorstCost(s *Settings, k Key) []float64 {
	return upToEnough(s, k, s.with(k, Unset).resolve().WorstCase().Cost)
}

func upToWorstTime(s *Settings, k Key) []float64 {
	const ample = 10 // times the bound, where times vary or tasks queue
	enough := s.with(k, Unset).resolve().WorstCase().Seconds
	if math.IsInf(enough, 1) {
		enough = ample * s.with(k, Unset).with(Concurrency, Unset).everywhere(TimeSpread, always(1)).resolve().WorstCase().Seconds
	}
	return upToEnough(s, k, enough)
}

// upToEnough lists values up to just past enough, with four significant digits.
func upToEnough(s *Settings, k Key, enough float64) []float64 {
	most := keyTable[k].Max
	end := min(enough, most)
	if end <= s.values[k] {
		return nil
	}
	grain := max(math.Pow10(int(math.Floor(math.Log10(end)))-3), 1e-6)
	return towards(s.values[k], min(end+grain, most), grain)
}

// A scan searches the values of one key for the first that meets the target.
type scan struct {
	from   Settings
	base   *Figures // those of the first value
	key    Key
	values []float64
	target float64
}

func (sc scan) at(i int) Settings { return sc.from.with(sc.key, sc.values[i]) }

// run steps through the values, and bisects the first stride that meets the target. A simulated success must
// meet it with its whole interval.
func (sc scan) run(full sampler, work float64) Reach {
	last, stride := len(sc.values)-1, sc.stride(work)
	best, ceiling := 0, math.Inf(-1)
	meetsAt := func(i int) bool {
		got, met := sc.try(full, i)
		if numfmt.Tidy(got) > ceiling {
			best = i
			ceiling = numfmt.Tidy(got)
		}
		return met
	}
	firstBetween := func(missing, meeting int) Reach {
		return sc.reachAt(full, missing+1+sort.Search(meeting-missing-1, func(j int) bool { return meetsAt(missing + 1 + j) }))
	}
	for before, i := -1, 0; before < last; before, i = i, min(i+stride, last) {
		if meetsAt(i) {
			return firstBetween(before, i)
		}
	}
	// A peak may lie between two strides, so close in on the best.
	for keyTable[sc.key].advised.nonMonotonic && stride > 1 {
		stride = (stride + 1) / 2
		for _, i := range []int{best - stride, best + stride} {
			if i > 0 && i < last && meetsAt(i) {
				return firstBetween(max(i-stride, 0), i)
			}
		}
	}
	return sc.reachAt(full, best)
}

// reachAt returns the result for value i. Under load it first confirms it with a full evaluation, since a few
// runs may miss a rare storm, and tries further values if that fails.
func (sc scan) reachAt(full sampler, i int) Reach {
	best := sc.measured(full, i)
	if !best.Reached || i == 0 || sc.base.load == nil || !best.Figures.load.Sound() {
		return best
	}
	const fewStrides = 16
	whole, last := full.like(sc.base), len(sc.values)-1
	best = sc.measured(whole, i)
	for stride := max((last-i)/fewStrides, 1); !best.Reached && i < last; stride *= 2 {
		i = min(i+stride, last)
		if next := sc.measured(whole, i); next.Reached || next.Figures.Of(Success).Value > best.Figures.Of(Success).Value {
			best = next
		}
	}
	return best
}

func (sc scan) measured(full sampler, i int) Reach {
	figures := sc.base
	if i > 0 {
		figures = full.figures(sc.at(i))
	}
	reached := meets(figures.Of(Success).Low, sc.target)
	// Chance must not put a ceiling below the present success.
	if !reached && figures.Of(Success).Value < sc.base.Of(Success).Value {
		i = 0
		figures = sc.base
	}
	moved := sc.at(i)
	move := Move{Key: sc.key, Text: keyTable[sc.key].Title + " " + moved.Format(sc.key), Settings: moved, Figures: figures}
	return Reach{move.withCaveats(full, sc.from), reached}
}

// stride returns the shortest stride that the work allows.
func (sc scan) stride(work float64) int {
	const leastStrides, sampledStrides, forBisecting = 2, maxRetries + 1, 8
	most, affordable := 16, affordableTries(sc.from, work)
	switch {
	case sc.from.isSet(Arrivals) && keyTable[sc.key].advised.nonMonotonic:
		most = sampledStrides
		affordable = math.MaxInt
	case sc.from.isSet(Arrivals):
		most = leastStrides
	case sc.from.lacksClosedForm():
		most = sampledStrides
		affordable = int(work / (4 * max(sc.base.Of(Attempts).Value, 1)))
	case keyTable[sc.key].advised.nonMonotonic:
		most = len(sc.values)
	}
	strides := min(most, max(affordable-forBisecting, leastStrides))
	return (len(sc.values) + strides - 1) / strides
}

// try gives the success at one value, roughly, and whether it meets the target.
// It takes the full sample only where a small one leaves that in doubt.
func (sc scan) try(full sampler, i int) (success float64, met bool) {
	rough := full.smaller(8).success(sc.at(i))
	switch {
	case i == 0:
		return rough.Value, meets(sc.base.Of(Success).Low, sc.target)
	case !sc.from.lacksClosedForm(), !meets(rough.High, sc.target), meets(widened(rough).Low, sc.target):
		return rough.Value, meets(rough.Low, sc.target)
	}
	return rough.Value, meets(full.success(sc.at(i)).Low, sc.target)
}
