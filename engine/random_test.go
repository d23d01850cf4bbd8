package engine

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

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
	case roll < 0.25:
		return info.Default
	case info.Kind == Share && roll < 0.35:
		return float64(r.IntN(2))
	case k == StepSuccess:
		return 0.6 + 0.4*r.Float64()
	case k == Drift, k == FalseAlarm:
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
		case coreOnly && !info.Core:
		case info.Kind == Label:
			s.unit = fmt.Sprint("unit ", r.IntN(9))
		default:
			s = s.with(k, randomValue(t, r, k))
		}
	}
	if coreOnly || r.IntN(2) == 0 {
		return s
	}
	return withSteps(t, s, randomSteps(t, r)...)
}

func randomSteps(t *testing.T, r *rand.Rand) []Step {
	steps := make([]Step, 1+r.IntN(4))
	for i := range steps {
		steps[i] = Step{Name: fmt.Sprint("s", i), Repeat: 1 + r.IntN(2), Checkpoint: r.IntN(4) == 0, Own: map[Key]float64{}}
		if i > 0 && r.IntN(2) == 0 {
			steps[i].Needs = []string{fmt.Sprint("s", r.IntN(i))}
		}
		for _, k := range Keys() {
			if k.Info().PerStep && r.IntN(5) == 0 {
				steps[i].Own[k] = randomValue(t, r, k)
			}
		}
	}
	return steps
}

// limitsInForce lists the keys that deny s a closed form.
func limitsInForce(s Settings) (keys []Key) {
	for _, k := range Keys() {
		if Defaults().with(k, s.Get(k)).Limited() {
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
	forRandomSettings(t, cases, func(t *testing.T, s Settings) { check(t, s.withoutLimits()) })
}
