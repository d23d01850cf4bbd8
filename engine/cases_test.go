package engine

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine/internal/sim"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/study"
)

type referenceCase struct {
	Name      string
	Settings  map[string]json.RawMessage
	Exact     map[string]json.RawMessage
	Reference *struct {
		Succeeded   int
		SilentWrong int `json:"silent_wrong"`
		GivenUp     int `json:"given_up"`
		Attempts    float64
	}
	Sampled map[string]struct{ Mean, Error float64 }
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func (c referenceCase) settings(t *testing.T) Settings {
	var pairs []string
	var steps []Step
	for name, raw := range c.Settings {
		if name != "step" {
			pairs = append(pairs, name+"="+strings.Trim(string(raw), `"`))
			continue
		}
		for _, fields := range decode[[]map[string]json.RawMessage](t, raw) {
			step := decode[Step](t, mustMarshal(t, fields))
			step.Own = map[Key]float64{}
			for name, raw := range fields {
				if key, err := ParseKey(name); err == nil && key != Checkpoint {
					step.Own[key] = given(t, name+"="+strings.Trim(string(raw), `"`)).Get(key)
				}
			}
			steps = append(steps, step)
		}
	}
	return withSteps(t, given(t, strings.Join(pairs, " ")), steps...)
}

func mustMarshal(t *testing.T, fields map[string]json.RawMessage) []byte {
	data, err := json.Marshal(fields)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func referenceCases(t *testing.T) (all []referenceCase) {
	for _, path := range []string{"testdata/cases.json", "testdata/cases-2.json"} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, decode[[]referenceCase](t, data)...)
	}
	return all
}

func TestReferenceCases(t *testing.T) {
	for _, c := range referenceCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			s := c.settings(t)
			c.checkExact(t, s)
			c.checkSampled(t, s)
			if want := c.Reference; want != nil {
				got := simulated(t, s, sim.ReferenceTasks)
				if got.Succeeded != want.Succeeded || got.SilentlyWrong != want.SilentWrong || got.GaveUp != want.GivenUp || got.Of(Attempts).Value != want.Attempts {
					t.Errorf("got %d, %d, %d and %v attempts; want %+v", got.Succeeded, got.SilentlyWrong, got.GaveUp, got.Of(Attempts).Value, *want)
				}
			}
		})
	}
}

func (c referenceCase) checkExact(t *testing.T, s Settings) {
	f := Exact(s)
	for name, raw := range c.Exact {
		var got, want []float64
		if figure, err := ParseFigure(name); err == nil {
			got, want = []float64{f.Of(figure).Value}, []float64{math.NaN()}
			if number := decode[*float64](t, raw); number != nil {
				want[0] = *number
			}
		} else {
			got, want = map[string][]float64{"hops": f.Hops, "pass_all": f.PassAll, "pass_any": f.PassAny}[name], decode[[]float64](t, raw)
		}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-9) }) {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
}

func (c referenceCase) checkSampled(t *testing.T, s Settings) {
	if c.Sampled == nil {
		return
	}
	run := sampler{ctx: t.Context(), effort: effort{least: study.Size(40_000, 200_000), repeats: study.Size(20, 100)}}.simulated(s)
	for name, want := range c.Sampled {
		figure, err := ParseFigure(strings.Replace(name, "succeeded", "success", 1))
		if err != nil {
			t.Fatal(err)
		}
		got := run.Of(figure)
		if math.Abs(got.Value-want.Mean) > 4*math.Hypot(got.Margin()/stats.Z95, want.Error)+1e-9 {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
}
