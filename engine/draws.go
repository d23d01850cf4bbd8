package engine

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/text"
)

// How many draws of uncertain settings are worked out. All are, unless that is
// more than drawWork, or each needs a simulation.
const (
	allDraws     = 200
	sampledDraws = 100
	fewestDraws  = 40
	drawWork     = 4e6
)

// An input is one uncertain value, of the chain or of a named step.
type input struct {
	key   Key
	step  int // its index among the named steps, or chainLevel
	draws []float64
}

const chainLevel = -1

// inputs lists the uncertain values, each with allDraws draws.
func (s *Settings) inputs() (all []input) {
	for _, k := range keyOrder {
		if d := s.Doubt(k); d.Open() {
			all = append(all, input{k, chainLevel, d.drawn(k, "")})
		}
	}
	turns := map[string]int{}
	for i, step := range s.named {
		name := text.Fold(step.Name)
		turns[name]++
		for _, k := range keyOrder {
			if d := step.Doubt(k); d.Open() {
				all = append(all, input{k, i, d.drawn(k, fmt.Sprint(name, "/", turns[name]))})
			}
		}
	}
	return all
}

// drawn returns allDraws values. A range is sampled by Latin hypercube, seeded by the key and the step alone,
// so inputs are independent and the same input has the same draws in any settings.
func (d Doubt) drawn(k Key, step string) []float64 {
	draws := make([]float64, allDraws)
	if d.Draws != nil {
		for i := range draws {
			draws[i] = d.Draws[i%len(d.Draws)]
		}
		return draws
	}
	low, high := d.Low, d.High
	if keyTable[k].Kind == Count {
		low, high = low-0.5, high+0.5
	}
	name := fnv.New64a()
	fmt.Fprint(name, k, "/", step)
	for i, slice := range rand.New(rand.NewPCG(name.Sum64(), 1)).Perm(allDraws) {
		draws[i] = k.nearest(low + (high-low)*(float64(slice)+0.5)/allDraws)
	}
	return draws
}

// draw returns the settings of one draw, with no uncertainty left.
func (s Settings) draw(inputs []input, place int) Settings {
	s.doubts = nil
	s.counted = nil
	if len(inputs) > 0 && inputs[len(inputs)-1].step != chainLevel {
		s.named = cloneSteps(s.named)
	}
	for _, in := range inputs {
		if in.step == chainLevel {
			s.values[in.key] = in.draws[place]
		} else {
			s.named[in.step].Own[in.key] = in.draws[place]
			s.named[in.step].Doubts = nil
		}
	}
	return s
}

// affordableDraws is how many draws the work allows if each is evaluated that many times. It depends only on
// the settings.
func affordableDraws(s Settings, times float64) int {
	most := float64(allDraws)
	if s.lacksClosedForm() || s.needsEstimate() {
		most = sampledDraws
	}
	return int(math.Max(fewestDraws, min(drawWork/times/exact.Work(s.resolve()), most)))
}

// eachDraw runs work in parallel on the first n draws of s, scaled by the budget, and adds 1 to m in all. It
// returns nil if ctx ends first.
func eachDraw[Out any](ctx context.Context, m *meter, s Settings, n int, work func(place int, drawn Settings) Out) []Out {
	const atOnce = 10 // a draw can take less time than handing it to a core
	n = budget.Scale(ctx, n, 2*atOnce)
	inputs, all := s.inputs(), make([]Out, n)
	inParallel(ctx, nil, slices.Collect(slices.Chunk(indices(n), atOnce)), func(some []int) bool {
		for _, place := range some {
			if ctx.Err() == nil {
				all[place] = work(place, s.draw(inputs, place))
			}
		}
		m.add(float64(len(some)) / float64(n))
		return true
	})
	if ctx.Err() != nil {
		return nil
	}
	return all
}

// drawSampler gives each draw its own random stream, so that simulation noise widens a range and cannot shift
// it.
func drawSampler(ctx context.Context, place int) sampler {
	const work = 3e4
	each := pairedSampler(ctx, work).onStream(firstDrawStream + uint64(place))
	each.repeats = 1
	return each
}

// drawFigures returns the figures of each draw, or nil if ctx ends first. With
// simulate, they are simulated even where there is a closed form.
func drawFigures(ctx context.Context, m *meter, s Settings, simulate bool) []*Figures {
	n := affordableDraws(s, 1)
	if simulate {
		n = min(n, sampledDraws)
	}
	return eachDraw(ctx, m, s, n, func(place int, drawn Settings) *Figures {
		var f *Figures
		if simulate {
			f = drawSampler(ctx, place).simulated(drawn)
		} else {
			f = drawSampler(ctx, place).figures(drawn)
		}
		f.worstStep = f.WorstStep()
		f.Steps = nil // a long chain's would take much memory
		f.estimated = nil
		return f
	})
}

// ranged returns figures of s with their ranges, where s is uncertain.
func ranged(ctx context.Context, m *meter, s Settings, f *Figures) *Figures {
	if !f.uncertain {
		m.add(1)
		return f
	}
	return f.withDraws(drawFigures(ctx, m, s, !f.Exact()))
}

// indices returns 0 to n-1.
func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Measure names the input that it pays most to measure next, and says how.
type Measure struct {
	Key  Key
	Step string // the named step whose own value it is, or ""
	How  string
}

// String gives the advice as a sentence.
func (m Measure) String() string {
	return "Measure " + strings.ToLower(keyTable[m.Key].Title) + when(m.Step != "", " at "+m.Step) + " next" + when(m.How != "", ": "+m.How) + "."
}

// mostInformative returns the input that best predicts the choice made in each draw.
func mostInformative[Choice comparable](s Settings, chosen []Choice) *Measure {
	inputs := s.inputs()
	best := slices.MaxFunc(inputs, func(a, b input) int { return cmp.Compare(agreement(a, chosen), agreement(b, chosen)) })
	m := &Measure{Key: best.key, How: cmp.Or(keyTable[best.key].howToMeasure, "record it in more runs")}
	if best.step != chainLevel {
		m.Step = s.named[best.step].Name
	}
	return m
}

// agreement counts the pairs of draws that make the same choice, within each quintile of an input.
func agreement[Choice comparable](in input, chosen []Choice) (pairs int) {
	const groups = 5
	places := indices(len(chosen))
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(in.draws[a], in.draws[b]) })
	for group := range slices.Chunk(places, (len(places)+groups-1)/groups) {
		seen := map[Choice]int{}
		for _, place := range group {
			pairs += seen[chosen[place]]
			seen[chosen[place]]++
		}
	}
	return pairs
}
