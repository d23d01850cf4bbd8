package answer

import (
	"cmp"
	"math"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/stats"
)

type adviceJSON struct {
	documentJSON
	Target      float64      `json:"target"`
	Reachable   bool         `json:"reachable"`
	Now         doc.JSON     `json:"now"`
	Limit       *string      `json:"limit,omitempty"`
	MeasureNext *measureJSON `json:"measure_next"`
	Warnings    []string     `json:"warnings"`
	Cautions    []string     `json:"cautions,omitempty"`
	Kept        []string     `json:"kept,omitempty"`
	IsCut       bool         `json:"cut,omitempty"`
	Cards       []doc.JSON   `json:"cards"`
	Levers      []doc.JSON   `json:"levers"`
	ToTarget    []doc.JSON   `json:"to_target"`
	Policy      searchJSON   `json:"policy"`
	Capacity    []doc.JSON   `json:"capacity,omitempty"`
}

type searchJSON struct {
	Tried          int            `json:"tried"`
	Scope          string         `json:"scope"`
	Exhaustive     bool           `json:"exhaustive"`
	Cheapest       doc.JSON       `json:"cheapest"`
	LeastTotalCost doc.JSON       `json:"least_total_cost"`
	Closest        doc.JSON       `json:"closest"`
	AsBuilt        doc.JSON       `json:"as_built"`
	Frontier       []frontierJSON `json:"frontier"`
	Notes          []string       `json:"notes,omitempty"`
}

type frontierJSON struct {
	Text    string     `json:"text"`
	Success float64    `json:"success"`
	Cost    float64    `json:"cost"`
	Margin  float64    `json:"success_margin,omitempty"`
	P95     doc.Number `json:"seconds_p95"`
}

// adviceData gives each piece of advice with the inputs that follow it.
func adviceData(name string, r *engine.Result) doc.JSON {
	search := r.Advice.Search
	var limit *string
	if r.Figures.Uncertain() {
		limit = new(r.Limit.String())
	}
	return doc.Encode(adviceJSON{
		documentJSON: newDocumentJSON(name),
		Target:       r.Target,
		Reachable:    r.Advice.Reachable(),
		Now:          briefJSON(r.Figures),
		Limit:        limit,
		MeasureNext:  newMeasureJSON(cmp.Or(r.Advice.MeasureNext, r.Limit.MeasureNext)),
		Warnings:     warningsJSON(r.Settings),
		Cautions:     r.Settings.Cautions(),
		Kept:         each(r.Keep, engine.Key.String),
		IsCut:        r.Advice.IsCut,
		Cards:        each(Cards(r), cardJSON),
		Levers:       each(r.Advice.Levers, func(m engine.Move) doc.JSON { return leverJSON(r, m) }),
		ToTarget:     each(r.Advice.ToTarget, func(reach engine.Reach) doc.JSON { return reachJSON(r, reach) }),
		Capacity:     each(search.Capacity, func(most engine.Reach) doc.JSON { return capacityJSON(r, most) }),
		Policy: searchJSON{
			Tried:          search.Tried,
			Scope:          search.Scope,
			Exhaustive:     search.Exhaustive,
			Closest:        recommendationJSON(r, search.Closest),
			Cheapest:       recommendationJSON(r, search.Cheapest),
			LeastTotalCost: recommendationJSON(r, search.LeastLoss),
			Frontier: each(search.Frontier, func(p engine.FrontierPoint) frontierJSON {
				return frontierJSON{p.Text, p.Success.Value, p.Cost, p.Success.Margin(), doc.Number(p.SecondsP95.Value)}
			}),
			AsBuilt: recommendationJSON(r, search.AsBuilt),
			Notes:   search.Notes,
		},
	})
}

func factsJSON(c Card) doc.JSON {
	parts := []doc.JSON{doc.Member("title", c.Action)}
	for _, fact := range c.Facts {
		parts = append(parts, doc.Member(strings.ToLower(fact.Label), fact.Text))
	}
	return doc.Join(parts...)
}

func cardJSON(c Card) doc.JSON {
	return doc.Join(factsJSON(c), briefJSON(c.Move.Figures), doc.Member("inputs", inputsJSON(c.Move.Settings)))
}

func leverJSON(r *engine.Result, m engine.Move) doc.JSON {
	lever := struct {
		Key     string        `json:"key"`
		Value   jsonSetting   `json:"value"`
		Step    string        `json:"step,omitempty"`
		Range   *jsonInterval `json:"range"` // of the gain in success
		First   *float64      `json:"first"`
		Assumed []string      `json:"assumed,omitempty"`
	}{Key: m.Key.String(), Value: jsonSetting{m.Key, movedValue(m)}, Step: m.Step, Assumed: each(m.Assumed(), engine.Key.String)}
	if r.Figures.Uncertain() {
		lever.Range = new(intervalOf(m.Figures.ChangeFrom(r.Figures, engine.Success)))
	}
	if ranksByDraws(r.Figures) {
		lever.First = &m.First
	}
	return doc.Join(doc.Encode(lever), moveJSON(r, m))
}

func reachJSON(r *engine.Result, reach engine.Reach) doc.JSON {
	value, ceiling := movedValue(reach.Move), math.NaN()
	if !reach.Reached {
		value = engine.Unset
		ceiling = reach.Figures.Of(engine.Success).Value
	}
	head := struct {
		Key     string      `json:"key"`
		Value   jsonSetting `json:"value"`
		Ceiling doc.Number  `json:"ceiling"`
		Verdict string      `json:"verdict"`
	}{reach.Key.String(), jsonSetting{reach.Key, value}, doc.Number(ceiling), againstTarget(r, reach.Figures).String()}
	return doc.Join(doc.Encode(head), moveJSON(r, reach.Move))
}

func capacityJSON(r *engine.Result, most engine.Reach) doc.JSON {
	arrivals := float64(engine.Unset)
	if most.Reached {
		arrivals = most.Settings.Get(engine.Arrivals)
	}
	return doc.Join(jsonSetting{engine.Arrivals, arrivals}.field(), moveJSON(r, most.Move))
}

func recommendationJSON(r *engine.Result, rec *engine.Recommendation) doc.JSON {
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
	parts := []doc.JSON{moveJSON(r, rec.Move), doc.Encode(assumed), doc.Member("objectives", each(rec.Objectives(r.Target), newObjectiveJSON))}
	if rec.Figures.Basis(engine.SecondsP95) == stats.Lacking {
		parts = append(parts, doc.Member(engine.SecondsP95.String(), doc.Number(rec.SecondsP95.Value)))
	}
	return doc.Join(parts...)
}

func moveJSON(r *engine.Result, m engine.Move) doc.JSON {
	words := struct {
		Text  string   `json:"text"`
		Notes []string `json:"notes,omitempty"`
	}{m.Text, caveatsOf(m)}
	effect := struct {
		changesJSON
		Inputs doc.JSON `json:"inputs"`
	}{newChangesJSON(r.Figures, m.Figures), inputsJSON(m.Settings)}
	return doc.Join(doc.Encode(words), briefJSON(m.Figures), doc.Encode(effect))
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
