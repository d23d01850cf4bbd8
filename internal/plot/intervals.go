package plot

import "github.com/agentodds/agentodds/internal/stats"

// Intervals is rows of estimates over one axis.
type Intervals struct {
	Title string
	Axis  Axis
	Zero  string // the name of a line at 0, or "" for none
	Rows  []Interval
}

// An Interval is an estimate with its 95% interval.
type Interval struct {
	Label, Note string // what it is of, and the estimate in figures
	stats.Estimate
	Ink Ink
}
