package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

func repeated(value float64, n int) []float64 { return slices.Repeat([]float64{value}, n) }

func TestOneTrialATaskIsMcNemarsTest(t *testing.T) {
	for _, c := range []struct {
		up, down int
		want     float64
	}{{0, 0, 1}, {4, 0, 2.0 / 16}, {5, 0, 2.0 / 32}, {0, 6, 2.0 / 64}, {8, 1, 20.0 / 512}, {3, 3, 1}} {
		differences := slices.Concat(repeated(1, c.up), repeated(-1, c.down), repeated(0, 40))
		if got := signFlip(differences); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%d up and %d down: p is %v, want %v", c.up, c.down, got, c.want)
		}
	}
}

func everyFlip(differences []float64) (p float64) {
	seen := math.Abs(floats.Sum(differences))
	for signs := range 1 << len(differences) {
		sum := 0.0
		for i, d := range differences {
			sum += d * float64(signs>>i&1*2-1)
		}
		if math.Abs(sum) >= seen-1e-9 {
			p += math.Ldexp(1, -len(differences))
		}
	}
	return p
}

func TestSignFlipCountsEveryFlip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var shares, amounts []float64
		for range 2 + random.IntN(11) {
			shares = append(shares, float64(random.IntN(5))/4-float64(random.IntN(4))/3)
			amounts = append(amounts, 1000*(random.NormFloat64()+0.5))
		}
		if got, want := signFlip(shares), everyFlip(shares); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: p is %v, want %v", shares, got, want)
		}
		if got, want := signFlip(amounts), everyFlip(amounts); math.Abs(got-want) > 0.005 { // they are rounded
			t.Errorf("%v: p is %v, want %v", amounts, got, want)
		}
	}
}

func evenSample(values []float64) Sample { return Sample{values, repeated(1, len(values))} }

func TestUnpairedCountsAreFishersTest(t *testing.T) {
	test := Test{Level: 0.05, OfShares: true}
	// Of the 70 ways to pick four of eight, 34 are as lopsided as three to one.
	if d := test.Unpaired(evenSample([]float64{1, 0, 0, 0}), evenSample([]float64{1, 1, 1, 0})); math.Abs(d.P-34.0/70) > 1e-9 || d.Value != 0.5 {
		t.Errorf("got %+v", d)
	}
}

// trialMeans draws the trials of tasks with those chances.
func trialMeans(random *rand.Rand, chances []float64, trials int, gain float64) (means []float64) {
	for _, chance := range chances {
		successes := distuv.Binomial{N: float64(trials), P: chance + gain, Src: random}.Rand()
		means = append(means, successes/float64(trials))
	}
	return means
}

func TestIntervalsHoldTheTruthAndNeverContradictTheTest(t *testing.T) {
	const rounds = 1500
	random, test := rand.New(rand.NewPCG(3, 4)), Test{Level: 0.05, OfShares: true}
	for _, gain := range []float64{0, 0.15} {
		var missed [2]int
		for range rounds {
			tasks, trials := 1+random.IntN(60), 1+random.IntN(4)
			draw := func() (chances []float64) {
				for range tasks {
					chances = append(chances, 0.01+0.83*random.Float64())
				}
				return chances
			}
			shared := draw()
			before, differences := trialMeans(random, shared, trials, 0), trialMeans(random, shared, trials, gain)
			floats.Sub(differences, before)
			for i, d := range []Difference{test.Paired(differences), test.Unpaired(evenSample(before), evenSample(trialMeans(random, draw(), trials, gain)))} {
				if shown := d.Low > 0 || d.High < 0; shown != (d.P < test.Level) || !(d.Low <= d.Value && d.Value <= d.High) {
					t.Fatalf("%+v contradicts itself", d)
				}
				if d.Low > gain || d.High < gain {
					missed[i]++
				}
			}
		}
		t.Logf("a true gain of %v is missed %v times of %d, paired and unpaired", gain, missed, rounds)
		if max(missed[0], missed[1]) > rounds*6/100 || min(missed[0], missed[1]) < rounds/100 {
			t.Error("that is not about one time in 20 or a little less")
		}
	}
}
