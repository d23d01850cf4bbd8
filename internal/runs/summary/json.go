package summary

import (
	"encoding/json"
	"io"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/runs"
)

type document struct {
	Format      int                 `json:"format"`
	Name        string              `json:"name,omitempty"`
	Sources     []runs.Source       `json:"sources"`
	Observed    *analysis.Figures   `json:"observed"`
	Estimates   map[string]estimate `json:"estimates"`
	TimeSpreads []fit.ToolSpread    `json:"time_spreads,omitempty"`
	Checks      []fit.Check         `json:"checks"`
	Warnings    []string            `json:"warnings"`
}

type estimate struct {
	Value  *float64   `json:"value"` // null where it is left unset
	Low    *float64   `json:"low"`
	High   *float64   `json:"high"`
	Basis  fit.Source `json:"basis"`
	Pinned bool       `json:"pinned"`
	Note   string     `json:"note"`
}

func ifSet(value float64) *float64 {
	if value == engine.Unset {
		return nil
	}
	return &value
}

// writeJSON prints all of a result.
func writeJSON(w io.Writer, r *fit.Result) error { return encode(w, documentOf(r)) }

// writeSetsJSON prints the results of sets that were split by a column.
func writeSetsJSON(w io.Writer, results []*fit.Result) error {
	all := struct {
		Format int        `json:"format"`
		Sets   []document `json:"sets"`
	}{Format: 1}
	for _, r := range results {
		all.Sets = append(all.Sets, documentOf(r))
	}
	return encode(w, all)
}

func documentOf(r *fit.Result) document {
	d := document{
		Format: 1, Name: r.Name, Sources: r.Sources, Observed: r.Observed, Estimates: map[string]estimate{},
		Checks: append([]fit.Check{}, r.Checks...), Warnings: r.Warnings(), TimeSpreads: r.TimeSpreads,
	}
	for _, e := range r.Estimates {
		d.Estimates[e.Key.String()] = estimate{
			Value: ifSet(e.Value), Low: ifSet(e.Low), High: ifSet(e.High), Basis: e.Source, Pinned: e.Pinned, Note: e.Note,
		}
	}
	return d
}

func encode[T any](w io.Writer, d T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // patterns are full of angle brackets
	encoder.SetIndent("", "  ")
	return encoder.Encode(d)
}
