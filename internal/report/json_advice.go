package report

import (
	"cmp"
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/stats"
)

type adviceJSON struct {
	documentJSON
	Target      float64      `json:"target"`
	Reachable   bool         `json:"reachable"`
	Now         object       `json:"now"`
	Limit       *string      `json:"limit,omitempty"`
	MeasureNext *measureJSON `json:"measure_next"`
	Warnings    []string     `json:"warnings"`
	Cautions    []string     `json:"cautions,omitempty"`
	Kept        []string     `json:"kept,omitempty"`
	Levers      []object     `json:"levers"`
	ToTarget    []object     `json:"to_target"`
	Policy      searchJSON   `json:"policy"`
	Capacity    []object     `json:"capacity,omitempty"`
}

type searchJSON struct {
	Tried          int            `json:"tried"`
	Scope          string         `json:"scope"`
	Exhaustive     bool           `json:"exhaustive"`
	Cheapest       object         `json:"cheapest"`
	LeastTotalCost object         `json:"least_total_cost"`
	Closest        object         `json:"closest"`
	AsBuilt        object         `json:"as_built"`
	Frontier       []frontierJSON `json:"frontier"`
	Notes          []string       `json:"notes,omitempty"`
}

type frontierJSON struct {
	Text    string  `json:"text"`
	Success float64 `json:"success"`
	Cost    float64 `json:"cost"`
	Margin  float64 `json:"success_margin,omitempty"`
	P95     number  `json:"seconds_p95"`
}

// AdviceJSON gives each piece of advice with the inputs that follow it.
func AdviceJSON(name string, r *engine.Result) []byte {
	search := r.Advice.Search
	var limit *string
	if r.Figures.Uncertain() {
		limit = new(r.Limit.String())
	}
	return fields(adviceJSON{
		documentJSON: newDocumentJSON(name),
		Target:       r.Target,
		Reachable:    r.Advice.Reachable(),
		Now:          briefJSON(r.Figures),
		Limit:        limit,
		MeasureNext:  newMeasureJSON(cmp.Or(r.Advice.MeasureNext, r.Limit.MeasureNext)),
		Warnings:     warningsJSON(r.Settings),
		Cautions:     r.Settings.Cautions(),
		Kept:         each(r.Keep, engine.Key.String),
		Levers:       each(r.Advice.Levers, func(m engine.Move) object { return leverJSON(r, m) }),
		ToTarget:     each(r.Advice.ToTarget, func(reach engine.Reach) object { return reachJSON(r, reach) }),
		Capacity:     each(search.Capacity, func(most engine.Reach) object { return capacityJSON(r, most) }),
		Policy: searchJSON{
			Tried:          search.Tried,
			Scope:          search.Scope,
			Exhaustive:     search.Exhaustive,
			Closest:        recommendationJSON(r, search.Closest),
			Cheapest:       recommendationJSON(r, search.Cheapest),
			LeastTotalCost: recommendationJSON(r, search.LeastLoss),
			Frontier: each(search.Frontier, func(p engine.FrontierPoint) frontierJSON {
				return frontierJSON{p.Text, p.Success.Value, p.Cost, p.Success.Margin(), number(p.SecondsP95.Value)}
			}),
			AsBuilt: recommendationJSON(r, search.AsBuilt),
			Notes:   search.Notes,
		},
	}).indented()
}

func leverJSON(r *engine.Result, m engine.Move) object {
	lever := struct {
		Key     string    `json:"key"`
		Value   setting   `json:"value"`
		Step    string    `json:"step,omitempty"`
		Range   *interval `json:"range"` // of the gain in success
		First   *float64  `json:"first"`
		Assumed []string  `json:"assumed,omitempty"`
	}{Key: m.Key.String(), Value: setting{m.Key, movedValue(m)}, Step: m.Step, Assumed: each(m.Assumed(), engine.Key.String)}
	if r.Figures.Uncertain() {
		lever.Range = new(intervalOf(m.Figures.ChangeFrom(r.Figures, engine.Success)))
	}
	if ranksByDraws(r.Figures) {
		lever.First = &m.First
	}
	return joined(fields(lever), moveJSON(r, m))
}

func reachJSON(r *engine.Result, reach engine.Reach) object {
	value, ceiling := movedValue(reach.Move), math.NaN()
	if !reach.Reached {
		value = engine.Unset
		ceiling = reach.Figures.Of(engine.Success).Value
	}
	head := struct {
		Key     string  `json:"key"`
		Value   setting `json:"value"`
		Ceiling number  `json:"ceiling"`
		Verdict string  `json:"verdict"`
	}{reach.Key.String(), setting{reach.Key, value}, number(ceiling), againstTarget(r, reach.Figures).String()}
	return joined(fields(head), moveJSON(r, reach.Move))
}

func capacityJSON(r *engine.Result, most engine.Reach) object {
	arrivals := float64(engine.Unset)
	if most.Reached {
		arrivals = most.Settings.Get(engine.Arrivals)
	}
	return joined(setting{engine.Arrivals, arrivals}.field(), moveJSON(r, most.Move))
}

func recommendationJSON(r *engine.Result, rec *engine.Recommendation) object {
	if rec == nil {
		return nil
	}
	assumed := struct {
		RestsOn []string `json:"rests_on"`
		Assumed []string `json:"assumed,omitempty"`
		Verdict string   `json:"verdict"`
	}{RestsOn: each(rec.RestsOn, engine.Key.String), Verdict: againstTarget(r, rec.Figures).String()}
	for _, k := range rec.RestsOn {
		if rec.Settings.Doubt(k).Assumed {
			assumed.Assumed = append(assumed.Assumed, k.String())
		}
	}
	parts := []object{moveJSON(r, rec.Move), fields(assumed), field("objectives", each(rec.Objectives(r.Target), newObjectiveJSON))}
	if rec.Figures.Basis(engine.SecondsP95) == stats.Lacking {
		parts = append(parts, field(engine.SecondsP95.String(), number(rec.SecondsP95.Value)))
	}
	return joined(parts...)
}

func moveJSON(r *engine.Result, m engine.Move) object {
	words := struct {
		Text  string   `json:"text"`
		Notes []string `json:"notes,omitempty"`
	}{m.Text, m.Notes}
	effect := struct {
		changesJSON
		Inputs object `json:"inputs"`
	}{newChangesJSON(r.Figures, m.Figures), inputsJSON(m.Settings)}
	return joined(fields(words), briefJSON(m.Figures), fields(effect))
}

// movedValue is the value that a move gives its key, at its step if it has one.
func movedValue(m engine.Move) float64 {
	for _, step := range m.Settings.NamedSteps() {
		if value, own := step.Own[m.Key]; own && (step.Name == m.Step || m.Key == engine.Write && m.Key.Format(value) == "keyed") {
			return value
		}
	}
	return m.Settings.Get(m.Key)
}
