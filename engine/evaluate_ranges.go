package engine

// The stages that only Uncertain settings have. Each leaves its part undone if the context ends.

const findingRanges = "Working out the ranges"

func (r *Result) lacksRanges() bool { return r.Figures.uncertain && !r.Figures.Ranged() }
func (r *Result) lacksLimit() bool {
	return r.Figures.uncertain && !r.Figures.Fitted() && !r.limitDrawn
}
func (r *Result) lacksBands() bool           { return r.Figures.uncertain && !r.banded }
func (r *Result) lacksSimulatedRanges() bool { return r.Figures.uncertain && !r.Simulated.Ranged() }

// Banded reports whether ByLength and Horizons hold the ranges of Uncertain settings yet.
func (r *Result) Banded() bool { return r.banded }

func (e *evaluation) addRanges() {
	e.Figures = ranged(e.ctx, e.updates.meter(findingRanges, 1), e.Settings, e.Figures)
}

func (e *evaluation) addUncertainLimit() {
	if limit := uncertainLimit(e.ctx, e.updates.meter(findingLimit, 1), e.Settings); e.ctx.Err() == nil {
		e.Limit = limit
		e.limitDrawn = true

	}
}

func (e *evaluation) addBands() {
	if b := newBands(e.ctx, e.updates.meter(findingRanges, 1), e.Settings, e.ByLength, e.Horizons); b != nil {
		e.ByLength = b.byLength
		e.Horizons = b.horizons
		e.banded = true
	}
}

// addSimulatedRanges is for the figures that only a simulation gives.
func (e *evaluation) addSimulatedRanges() {
	run, draws := *e.Simulated, e.Figures.draws
	if e.Figures.Exact() {
		draws = drawFigures(e.ctx, e.updates.meter(findingRanges, 1), e.Settings, true)
	}
	run.Figures = run.withDraws(draws)
	e.Simulated = &run
}

func (e *evaluation) lacksGridBand() bool {
	return e.Grid != nil && e.Grid.Err == nil && len(e.Plot.Axes) == 1 && e.Figures.uncertain && !e.Grid.Ranged
}

func (e *evaluation) addGridBand() {
	if grid := e.Grid.withBand(e.ctx, e.updates.meter(findingRanges, float64(len(e.Grid.Values))), e.Settings, *e.Plot); grid != nil {
		e.Grid = grid
	}
}
