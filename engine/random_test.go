package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// leaveGaps are more often at their defaults, so that many cases have the whole closed form.
var leaveGaps = []Key{ReviewRecall, Branches}

// randomValue is at an end of the key's range now and then.
func randomValue(t *testing.T, r *rand.Rand, k Key) float64 {
	info := k.Info()
	switch roll := r.Float64(); {
	case k == TaskCount:
		return float64(20_000 + r.IntN(1000))
	case k == Seed:
		return float64(r.Uint32())
	case k == Steps:
		return float64(1 + r.IntN(8))
	case roll < 0.25, roll < 0.5 && slices.Contains(leaveGaps, k):
		return info.Default
	case info.Kind == Share && roll < 0.35:
		return float64(r.IntN(2))
	case k == StepSuccess:
		return 0.6 + 0.4*r.Float64()
	case k == Drift, k == FalseAlarm, k == ReviewFalseAlarm, k == Snowball:
		return r.Float64() / 10
	case k == Budget, k == Deadline:
		return 30 * r.Float64()
	case info.Kind == Share:
		return r.Float64()
	case info.Kind == Count, info.Kind == Choice, info.Kind == Switch:
		return info.Min + float64(r.IntN(int(min(info.Max-info.Min, 3))+1))
	case info.Kind == Factor, info.Kind == Price, info.Kind == Duration:
		return info.Min + 2*r.Float64()
	}
	t.Fatalf("randomValue cannot vary %s", k)
	return 0
}

// randomSettings varies every key, and often names the steps. One seed in four
// varies the core alone.
func randomSettings(t *testing.T, seed int) Settings {
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	coreOnly := seed%4 == 0
	s := Defaults()
	for _, k := range Keys() {
		switch info := k.Info(); {
		case coreOnly && !info.Core, info.Group == "Load": // see withRandomLoad
		case info.Kind == Label:
			s.unit = fmt.Sprint("unit ", r.IntN(9))
		default:
			s = s.with(k, randomValue(t, r, k))
		}
	}
	if seed%4 == 1 { // branches are rare otherwise, since a step that writes has none
		s = s.with(Write, writeNone).with(Branches, float64(1+r.IntN(5)))
	}
	if coreOnly || r.IntN(2) == 0 {
		return s
	}
	return withSteps(t, s, randomSteps(t, r, s)...)
}

func randomSteps(t *testing.T, r *rand.Rand, s Settings) []Step {
	steps := make([]Step, 1+r.IntN(4))
	for i := range steps {
		steps[i] = Step{Name: fmt.Sprint("s", i), Repeat: 1 + r.IntN(2), Checkpoint: r.IntN(4) == 0, Own: map[Key]float64{}}
		if i > 0 && r.IntN(2) == 0 {
			steps[i].Needs = []string{fmt.Sprint("s", r.IntN(i))}[:r.IntN(2)]
		}
		for _, k := range Keys() {
			if k.Info().PerStep && r.IntN(5) == 0 {
				steps[i].Own[k] = randomValue(t, r, k)
			}
		}
		if s.valueAt(&steps[i], Write) != writeNone {
			delete(steps[i].Own, Branches)
		}
	}
	return steps
}

// withClosedForm keys the blind writes of parallel steps, which have none.
func (s Settings) withClosedForm() Settings {
	if s.overlaps() {
		return s.everywhere(Write, keyIfBlind)
	}
	return s
}

// limitsInForce lists the keys that deny s a closed form.
func limitsInForce(s Settings) (keys []Key) {
	for _, k := range Keys() {
		if Defaults().with(k, s.Get(k)).lacksClosedForm() {
			keys = append(keys, k)
		}
	}
	return keys
}

func forRandomSettings(t *testing.T, cases int, check func(*testing.T, Settings)) {
	for seed := range cases {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			check(t, randomSettings(t, seed))
		})
	}
}

func forRandomExactSettings(t *testing.T, cases int, check func(*testing.T, Settings)) {
	forRandomSettings(t, cases, func(t *testing.T, s Settings) { check(t, s.withClosedForm().withoutLimits()) })
}
