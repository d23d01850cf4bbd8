package answer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// A PolicyComparison is the pinned policies and then the present one, against the baseline among them.
type PolicyComparison struct {
	*project.Replays
	Rows  []project.Replayed
	Names []string
	Base  int
}

// ComparePolicies has a row for now, even where a pin is the same.
func ComparePolicies(all *project.Replays) PolicyComparison {
	saved := all.Project.Replay
	names := each(saved.Pins, func(pin scenarios.Pin) string { return pin.Name })
	return PolicyComparison{all, append(slices.Clone(all.Pins), all.Now), append(names, Now), saved.Baseline}
}

// Change is that of a row's success from the baseline, paired by task. It is nil where there is none to tell.
func (c PolicyComparison) Change(row int) *replay.Change {
	from, to := c.Rows[c.Base], c.Rows[row]
	if from.Result == nil || to.Result == nil || from.Policy == to.Policy {
		return nil
	}
	return to.Result.Against(from.Result)
}

// Table has a bar for the success of each row.
func (c PolicyComparison) Table() doc.Table {
	unit := c.Trials().Unit()
	t := doc.Table{
		Title: fmt.Sprint("Against pin ", c.Base+1), Bars: true, Wraps: true,
		Head: []string{"", "right", "change (95% interval)", "wrong", "gave up", unit},
	}
	for i, row := range c.Rows {
		r, change, tone, name := row.Result, "", doc.Plain, c.Names[i]
		if i < len(c.Pins) {
			name = fmt.Sprint(i+1, ". ", name)
		}
		if r == nil {
			t.AddRow(0, doc.Muted, name, numfmt.None, "", "", "", "")
			t.Note("%s: %s.", c.Names[i], row.Err)
			continue
		}
		if e := c.Change(i); e != nil {
			change, tone = signedEstimate(e.Estimate), ToneOfChange(e.Estimate)
		} else if i == c.Base {
			change = "baseline"
		}
		t.AddRow(r.Success.Value, tone, name, numfmt.Percent(r.Success.Value), change,
			numfmt.Percent(r.SilentWrong.Value), numfmt.Percent(r.GivenUp.Value), numfmt.Compact(r.Price))
	}
	return t
}

// Subject is now or, where that is the baseline's policy, the last pin that is another.
func (c PolicyComparison) Subject() int {
	for row := range slices.Backward(c.Rows) {
		if c.Rows[row].Policy != c.Rows[c.Base].Policy {
			return row
		}
	}
	return len(c.Rows) - 1
}

// Verdict says what a row changes from the baseline, and what that does.
func (c PolicyComparison) Verdict(row int) string {
	const mostListed, leastWrong = 4, 0.01
	from, to, change := c.Rows[c.Base], c.Rows[row], c.Change(row)
	changes := PolicyChanges(c.Project, from.Policy, to.Policy)
	if changes == nil {
		return "The policy is the same as the baseline's."
	}
	words := text.Capitalised(strings.Join(changes, ", "))
	if len(changes) > mostListed {
		words = "Running " + policyName(c.Project, to.Policy)
	}
	if change == nil {
		return words + ": the two have no replayed task in common."
	}
	by := numfmt.Bracketed(change.Low, change.High, numfmt.SignedPoints)
	effect := map[doc.Tone]string{
		doc.Plain: "does not clearly change, at " + numfmt.SignedPoints(change.Value), doc.Good: "rises by " + numfmt.Points(change.Value), doc.Bad: "falls by " + numfmt.Points(change.Value),
	}
	if change.Estimate == (stats.Estimate{}) {
		words += ": success is the same"
	} else {
		words += ": success " + effect[ToneOfChange(change.Estimate)] + " points" + by
	}
	if change.Tasks < max(from.Result.Tasks, to.Result.Tasks) {
		words += " on the " + numfmt.Plural(change.Tasks, "task", "tasks") + " that both have"
	}
	if before, after := from.Result.SilentWrong.Value, to.Result.SilentWrong.Value; math.Abs(after-before) >= leastWrong {
		words += "; " + numfmt.Percent(after) + " end silently wrong, not " + numfmt.Percent(before)
	}
	if before, after := numfmt.Compact(from.Result.Price), numfmt.Compact(to.Result.Price); before != after {
		words += "; a task takes " + after + " " + c.Trials().Unit() + ", not " + before
	}
	return words + "."
}

// SlideOfPolicy is the words of a slide: its change from the one before, or else its policy.
func SlideOfPolicy(all *project.Replays) string {
	now := all.Now.Policy
	if len(all.Pins) == 0 {
		return "Running " + policyInWords(all.Project, now) + ", with " + reviewInWords(now.Review, all.Trials().Unit()) + "."
	}
	words := ComparePolicies(all).Verdict(len(all.Pins))
	if now.Review.Flags() && !now.Review.Measured {
		words += " The review is assumed."
	}
	return words
}

// PolicyTour is the pinned policies of a project as slides. There must be one.
func PolicyTour(p project.Project) doc.Document {
	all := p.Replays()
	pins := ComparePolicies(all)
	pins.Rows = pins.Rows[:len(all.Pins)]
	d := doc.Document{Kind: "Tour", Title: p.RunsName(), AsSlides: true, Opening: []doc.Block{{Table: pins.Table()}}}
	d.Say(pins.Verdict(pins.Subject()))
	d.Caveats = []string{"These are counted in recorded trials, and hold for other tasks only as far as those are like these."}
	var results []*replay.Result
	for n, pin := range p.Replay.Pins {
		onStage := p
		onStage.Replay = project.Replay{Policy: pin.Policy, Pins: p.Replay.Pins[max(n-1, 0):n]}
		section := doc.Section{Heading: fmt.Sprintf("%d. %s", n+1, pin.Name), Lead: []string{SlideOfPolicy(onStage.Replays())}}
		if r := all.Pins[n].Result; r != nil {
			results = append(results, r)
			section.DrawOrAdd(doc.Stacks{Title: "How tasks end", Bars: []doc.Bar{{Segments: ReplayBar(r)}}}, "", replayTable(r, p.Trials()))
		}
		d.Sections = append(d.Sections, section)
	}
	d.Data = doc.Data{JSON: func() doc.JSON { return replayData(all, nil) }, CSV: func() doc.Sheet { return replaySheet(p, results...) }}
	return d
}

// Frontier has the pins on that of the present review. There must be a search.
func (c PolicyComparison) Frontier() doc.Lines {
	chart := PolicyFrontier(c.Project, c.Search, c.Now.Result, Now)
	chart.Markers = nil
	for i, row := range c.Rows {
		if r := row.Result; r != nil && r.Price <= chart.X.Max {
			at := doc.Point{X: r.Price, Y: r.Success.Value}
			chart.Markers = append(chart.Markers, doc.Marker{Point: at, Shape: doc.Dot, Label: fmt.Sprint(i + 1), Tone: doc.Strong})
		}
	}
	if c.Now.Result != nil {
		now := &chart.Markers[len(chart.Markers)-1]
		now.Shape, now.Tone, now.Label = doc.Diamond, doc.Second, Now
	}
	return chart
}
