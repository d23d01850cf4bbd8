package fit

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// Check compares one figure of the fitted model with the runs.
type Check struct {
	Name      string         `json:"figure"`
	Title     string         `json:"-"`
	IsShare   bool           `json:"-"`
	Observed  stats.Estimate `json:"observed"`
	Predicted float64        `json:"predicted"`
	// Simulated says that the prediction has no closed form, as a percentile or under a pinned limit.
	Simulated bool `json:"simulated,omitempty"`
	Fits      bool `json:"fits"`
}

// Format writes a value of the check's figure.
func (c Check) Format(value float64) string {
	if c.IsShare {
		return numfmt.Percent(value)
	}
	return numfmt.Amount(value)
}

// A prediction outside the observed interval still fits if it is this close:
// many runs make an interval narrower than any use needs.
const (
	shareSlack      = 0.01
	meanSlack       = 0.02 // of the mean
	percentileSlack = 0.1  // of the percentile
)

func (f *fitter) check(ctx context.Context) error {
	result, err := engine.Evaluate(ctx, engine.Request{Settings: f.Settings}, nil)
	if err != nil {
		return err
	}
	figures := result.Figures
	add := func(name, title string, observed *stats.Estimate, predicted float64, simulated bool) {
		if observed == nil {
			return
		}
		isShare, slack := name != engine.Attempts.String(), shareSlack
		if !isShare {
			slack = meanSlack * observed.Value
		}
		f.Checks = append(f.Checks, Check{name, title, isShare, *observed, predicted, simulated, agrees(*observed, predicted, slack)})
	}
	addFigure := func(figure engine.Figure, title string, observed *stats.Estimate) {
		source := result.Source(figure)
		add(figure.String(), title, observed, source.Of(figure).Value, source.Basis(figure) != stats.Exact)
	}
	o := f.Observed
	addFigure(engine.Success, "success", o.Success)
	addFigure(engine.SilentWrong, "silent failures", o.SilentWrong)
	addFigure(engine.GivenUp, "given up", o.GivenUp)
	addFigure(engine.Attempts, "attempts a run", o.Attempts)
	for _, pass := range o.PassesOfAll() {
		if pass.K > 1 && pass.K <= len(figures.PassAll) {
			add(fmt.Sprint("pass_all_", pass.K), fmt.Sprint("pass^", pass.K), pass.All, figures.PassAll[pass.K-1], !figures.Exact())
		}
	}
	addFigure(engine.ZeroRecovery, "finished with no recovery", o.ZeroRecovery)
	if o.ToolCalls > 0 {
		classes, _ := model{chain: chainOf(f.Settings)}.odds(pointOf(f.Settings))
		first, retry := flagRates(classes, int(f.Settings.Get(engine.Retries)))
		add("first_attempt_error_rate", "first attempts flagged", o.FirstErrorRate, first, !figures.Exact())
		add("retries_worked", "retries that work", o.RetriesWorked, 1-retry, !figures.Exact())
	}
	for _, p := range f.prices {
		f.checkPrice(p, result)
	}
	f.findMisfits()
	return nil
}

func (f *fitter) checkPrice(p price, result *engine.Result) {
	for _, c := range []struct {
		figure   engine.Figure
		title    string
		observed *stats.Estimate
		slack    float64
	}{
		{p.Mean, "mean", p.Used.Mean, meanSlack}, {p.Median, "median", p.Used.Median, percentileSlack},
		{p.P95, "p95", p.Used.P95, percentileSlack}, {p.P99, "p99", p.Used.P99, percentileSlack},
	} {
		if c.observed != nil {
			source := result.Source(c.figure)
			predicted := source.Of(c.figure)
			nearest := min(max(c.observed.Value, predicted.Low), predicted.High) // the simulation has an interval too
			f.Checks = append(f.Checks, Check{
				Name: c.figure.String(), Title: c.title + " " + strings.ToLower(p.Mean.Title()), Observed: *c.observed, Predicted: predicted.Value,
				Simulated: source.Basis(c.figure) != stats.Exact, Fits: agrees(*c.observed, nearest, c.slack*c.observed.Value),
			})
		}
	}
}

func agrees(observed stats.Estimate, predicted, slack float64) bool {
	return observed.Low <= predicted && predicted <= observed.High || math.Abs(predicted-observed.Value) <= slack
}

func (f *fitter) findMisfits() {
	var misfits []string
	for _, c := range f.Checks {
		if !c.Fits {
			misfits = append(misfits, fmt.Sprintf("%s (observed %s, model %s)", c.Title, c.Format(c.Observed.Value), c.Format(c.Predicted)))
		}
	}
	if len(misfits) > 0 {
		f.Misfit = fmt.Sprintf("The model fits badly on %s. Do not lean on the scenario there.", text.List(misfits, "and"))
	}
}
