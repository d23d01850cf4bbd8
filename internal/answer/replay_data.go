package answer

import (
	"cmp"
	"math"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/stats"
)

type estimateJSON struct {
	Value doc.Number `json:"value"`
	Low   doc.Number `json:"low"`
	High  doc.Number `json:"high"`
}

type policyJSON struct {
	Agent     string  `json:"agent"`
	Tries     int     `json:"tries"`
	Then      *string `json:"then"`
	ThenTries int     `json:"then_tries"`
}

func newPolicyJSON(p project.Project, one policy.Policy) policyJSON {
	written := policyJSON{Agent: p.Sets()[one.Agent].Name, Tries: one.Tries, ThenTries: one.ThenTries}
	if one.HasThen() {
		written.Then = &p.Sets()[one.Then].Name
	}
	return written
}

type reviewJSON struct {
	Basis      string   `json:"basis"`
	Mark       *float64 `json:"mark"`
	Recall     *float64 `json:"recall"`
	FalseAlarm *float64 `json:"false_alarm"`
	Cost       float64  `json:"cost"`
	Seconds    float64  `json:"seconds"`
}

func newReviewJSON(r policy.Review) reviewJSON {
	if r.Measured {
		return reviewJSON{Basis: "measured", Mark: &r.Mark, Cost: r.Cost, Seconds: r.Seconds}
	}
	return reviewJSON{Basis: "assumed", Recall: &r.Recall, FalseAlarm: &r.FalseAlarm, Cost: r.Cost, Seconds: r.Seconds}
}

// replayedJSON is null for a policy that has no result.
func replayedJSON(p project.Project, r *replay.Result) doc.JSON {
	if r == nil {
		return nil
	}
	trials := p.Trials()
	unshared, tooFew := trials.LeftOut(r.Policy)
	head := struct {
		policyJSON
		Tasks   int           `json:"tasks"`
		LeftOut []string      `json:"left_out"`
		Sample  bool          `json:"sample,omitempty"`
		Review  reviewJSON    `json:"review"`
		Unit    string        `json:"unit"`
		Bounds  *jsonInterval `json:"success_bounds"`
	}{newPolicyJSON(p, r.Policy), r.Tasks, append(append([]string{}, unshared...), tooFew...), !p.Whole(), newReviewJSON(r.Review), trials.Unit(), nil}
	if r.Bounds != nil {
		head.Bounds = &jsonInterval{doc.Number(r.Bounds[0].Success.Value), doc.Number(r.Bounds[1].Success.Value)}
	}
	members := []doc.JSON{doc.Encode(head)}
	for _, f := range replayFigures(r, trials.Currency) {
		var figure *estimateJSON
		if f.Estimate != nil {
			figure = &estimateJSON{doc.Number(f.Value), doc.Number(f.Low), doc.Number(f.High)}
		}
		members = append(members, doc.Member(f.key, figure))
	}
	return doc.Join(members...)
}

type replayedPinJSON struct {
	Name   string   `json:"name"`
	Replay doc.JSON `json:"replay"`
}

func replayedPinsJSON(all *project.Replays) (pins []replayedPinJSON) {
	for i, pin := range all.Pins {
		pins = append(pins, replayedPinJSON{all.Project.Replay.Pins[i].Name, replayedJSON(all.Project, pin.Result)})
	}
	return pins
}

func replayData(all *project.Replays, check *Check) doc.JSON {
	p := all.Project
	return doc.Encode(struct {
		documentJSON
		Replay   doc.JSON          `json:"replay"`
		Pins     []replayedPinJSON `json:"pins,omitempty"`
		Check    *checkJSON        `json:"check,omitempty"`
		Warnings []string          `json:"warnings"`
	}{
		newDocumentJSON(p.RunsName()), replayedJSON(p, all.Now.Result), replayedPinsJSON(all), check.data(),
		append([]string{}, warningsOfAgents(p, all.Now.Policy.Agents())...),
	})
}

// replaySheet has a row for each result.
func replaySheet(p project.Project, results ...*replay.Result) (sheet doc.Sheet) {
	for _, r := range results {
		var row csvRow
		row.policy(p, r.Policy)
		row.number("tasks", float64(r.Tasks))
		for _, f := range replayFigures(r, "") {
			e := cmp.Or(f.Estimate, &stats.Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()})
			row.number(f.key, e.Value)
			row.number(f.key+"_low", e.Low)
			row.number(f.key+"_high", e.High)
		}
		sheet = row.addTo(sheet)
	}
	return sheet
}

func (r *csvRow) policy(p project.Project, one policy.Policy) {
	written, review := newPolicyJSON(p, one), newReviewJSON(one.Review)
	none := new(math.NaN())
	r.text("agent", written.Agent)
	r.number("tries", float64(one.Tries))
	r.text("then", *cmp.Or(written.Then, new("")))
	r.number("then_tries", float64(one.ThenTries))
	r.text("review", review.Basis)
	r.number("review_mark", *cmp.Or(review.Mark, none))
	r.number("review_recall", *cmp.Or(review.Recall, none))
	r.number("review_false_alarm", *cmp.Or(review.FalseAlarm, none))
	r.number("review_cost", review.Cost)
	r.text("unit", p.Trials().Unit())
}
