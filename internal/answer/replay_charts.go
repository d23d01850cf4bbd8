package answer

import (
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/text"
)

// ReplayBar is how tasks end.
func ReplayBar(r *replay.Result) doc.Stack {
	return doc.Stack{
		{Share: r.Success.Value, Label: "right", Tone: doc.Good},
		{Share: r.SilentWrong.Value, Label: "silently wrong", Tone: doc.Warning},
		{Share: r.GivenUp.Value, Label: "gave up", Tone: doc.Bad},
	}
}

// PolicyFrontier has the best success at each price, with every agent as recorded, and the policy if there is one.
// Its axes go by the agents alone, so that they hold still as the review changes.
func PolicyFrontier(p project.Project, search *replay.Search, now *replay.Result, label string) doc.Lines {
	var dearest float64
	for _, agent := range search.Agents {
		dearest = max(dearest, agent.Price)
	}
	reach := 1.25 * dearest
	if len(search.Agents) < 4 { // the picture is then of further tries
		reach = max(reach, dearest*min(float64(search.MostRuns), 2.5))
	}
	if now != nil {
		reach = max(reach, now.Price)
	}
	chart := doc.Lines{Title: "The best policy at each cost, in " + p.Trials().Unit() + " a task", X: doc.Around(0, reach, numfmt.Compact), Y: doc.Shares}
	if search.Solved > 0 && search.Solved <= 0.8 && (now == nil || now.Success.Value <= search.Solved) {
		chart.Y = doc.Around(0, search.Solved, doc.PercentLabel)
	}
	best := doc.Series{Tone: doc.Good, Main: true}
	level := math.NaN()
	for _, point := range search.Frontier {
		if point.Price > chart.X.Max {
			break
		}
		if !math.IsNaN(level) {
			best.Points = append(best.Points, doc.Point{X: math.Nextafter(point.Price, 0), Y: level})
		}
		best.Points = append(best.Points, doc.Point{X: point.Price, Y: point.Success})
		level = point.Success
	}
	best.Points = append(best.Points, doc.Point{X: chart.X.Max, Y: level})
	chart.Series = []doc.Series{best}
	chart.Markers = agentMarkers(p, search.Agents, now)
	if now != nil {
		chart.Markers = append(chart.Markers, doc.Marker{Point: doc.Point{X: now.Price, Y: now.Success.Value}, Label: label, Tone: doc.Second})
	}
	return chart
}

// agentMarkers name the agents of the policy, and those that no other beats for less. A later marker is labelled first.
func agentMarkers(p project.Project, agents []replay.Point, now *replay.Result) (markers []doc.Marker) {
	const few = 6
	var own []doc.Marker
	for _, a := range agents {
		marker := doc.Marker{Point: doc.Point{X: a.Price, Y: a.Success}, Shape: doc.Dot, Label: text.ShortenMiddle(AgentName(p, a.Agent), 24), Tone: doc.Plain}
		beats := func(other replay.Point) bool { return other.Success > a.Success && other.Price < a.Price }
		if len(p.Sets()) == 1 {
			marker.Label = "as recorded"
		}
		switch {
		case now != nil && slices.Contains(now.Agents(), a.Agent):
			marker.Tone = doc.Strong
			own = append(own, marker)
			continue
		case len(agents) > few && slices.ContainsFunc(agents, beats):
			marker.Label = ""
		}
		markers = append(markers, marker)
	}
	return append(markers, own...)
}

// OutcomesByReview is how tasks end along the review's mark or its recall, for runs with no other policy to try.
func OutcomesByReview(all *project.Replays) doc.Lines {
	now, k, label := all.Now.Policy, policy.Recall, doc.PercentLabel
	if now.Review.Measured {
		k, label = policy.Mark, numfmt.Short
	}
	stops := all.Trials().Stops(now, k)
	chart := doc.Lines{Title: strings.ToLower(k.Title()), X: doc.Spanning(stops, label), Y: doc.Shares}
	for _, part := range slices.Backward(ReplayBar(all.Now.Result)) {
		chart.Series = append(chart.Series, doc.Series{Label: part.Label, Tone: part.Tone, Main: true})
	}
	for i, outcomes := range all.Profiles[k] {
		for layer, top := range []float64{1, outcomes.Right + outcomes.Wrong, outcomes.Right} {
			chart.Series[layer].Points = append(chart.Series[layer].Points, doc.Point{X: stops[i], Y: top})
		}
	}
	chart.Markers = []doc.Marker{{Point: doc.Point{X: now.Get(k), Y: all.Now.Result.Success.Value}, Label: Now, Tone: doc.Strong}}
	return chart
}
