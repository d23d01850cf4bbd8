package summary

import (
	"encoding/json"
	"io"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/runs/fit"
	"github.com/agentodds/agentodds/internal/runs/observe"
)

type document struct {
	Format    int                 `json:"format"`
	Sources   []runs.Source       `json:"sources"`
	Observed  *observe.Figures    `json:"observed"`
	Estimates map[string]estimate `json:"estimates"`
	Checks    []fit.Check         `json:"checks"`
	Warnings  []string            `json:"warnings"`
}

type estimate struct {
	Value  *float64  `json:"value"` // null where it is left unset
	Low    *float64  `json:"low"`
	High   *float64  `json:"high"`
	Basis  fit.Basis `json:"basis"`
	Pinned bool      `json:"pinned"`
	Note   string    `json:"note"`
}

func ifSet(value float64) *float64 {
	if value == engine.Unset {
		return nil
	}
	return &value
}

// WriteJSON prints all of a result.
func WriteJSON(w io.Writer, r *fit.Result) error {
	d := document{
		Format: 1, Sources: r.Sources, Observed: r.Observed, Estimates: map[string]estimate{},
		Checks: append([]fit.Check{}, r.Checks...), Warnings: r.Warnings(),
	}
	for _, e := range r.Estimates {
		d.Estimates[e.Key.String()] = estimate{
			Value: ifSet(e.Value), Low: ifSet(e.Low), High: ifSet(e.High), Basis: e.Basis, Pinned: e.Pinned, Note: e.Note,
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(d)
}
