package doc

import "github.com/agentodds/agentodds/internal/stats"

// Intervals is rows of estimates over one axis.
type Intervals struct {
	Title string
	Axis  Axis
	Zero  string // the name of a line at 0, or "" for none
	Rows  []IntervalRow
}

// An IntervalRow is an estimate with its 95% interval.
type IntervalRow struct {
	Label, Note string // what it is of, and the estimate in figures
	stats.Estimate
	Tone Tone
}
