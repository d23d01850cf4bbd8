package fit

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// Scenario returns the fitted settings, with the figures to show beside the model's.
func (r *Result) Scenario(name string) scenarios.Scenario {
	o := r.Observed
	observed := &scenarios.Observed{Runs: o.Runs, Figures: map[engine.Figure]float64{}}
	for figure, interval := range r.countedFigures() {
		observed.Figures[figure] = min(round(interval.Value), mostCounted)
	}
	for _, pass := range o.PassesOfAll() {
		observed.PassAll = append(observed.PassAll, round(pass.All.Value))
	}
	from := numfmt.Plural(len(r.Sources), "file", "files")
	if len(r.Sources) == 1 {
		from = text.Clean(text.Shorten(filepath.Base(r.Sources[0].Name), 80))
	}
	return scenarios.Scenario{
		Name: name, Settings: r.Settings, Observed: observed,
		Description: fmt.Sprintf("Fitted to %s of %s in %s.",
			numfmt.Plural(o.Runs, "run", "runs"), numfmt.Plural(o.Tasks, "task", "tasks"), from),
	}
}

// round keeps six decimals, or four digits of less.
func round(x float64) float64 {
	if x < 1e-3 {
		return numfmt.Significant(x, 4)
	}
	return math.Round(x*1e6) / 1e6
}
