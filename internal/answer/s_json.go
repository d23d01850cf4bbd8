package answer

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/runs"
)

type fitJSON struct {
	Format      int                          `json:"format"`
	Name        string                       `json:"name,omitempty"`
	Sources     []runs.Source                `json:"sources"`
	Observed    *analysis.Figures            `json:"observed"`
	Estimates   map[string]fittedSettingJSON `json:"estimates"`
	TimeSpreads []fit.ToolSpread             `json:"time_spreads,omitempty"`
	Checks      []fit.Check                  `json:"checks"`
	Warnings    []string                     `json:"warnings"`
}

type fittedSettingJSON struct {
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

func dataOfSets(results []*fit.Result) doc.JSON {
	return doc.Encode(struct {
		Format int       `json:"format"`
		Sets   []fitJSON `json:"sets"`
	}{1, each(results, newFitJSON)})
}

func newFitJSON(r *fit.Result) fitJSON {
	d := fitJSON{
		Format: 1, Name: r.Name, Sources: r.Sources, Observed: r.Observed, Estimates: map[string]fittedSettingJSON{},
		Checks: append([]fit.Check{}, r.Checks...), Warnings: r.Warnings(), TimeSpreads: r.TimeSpreads,
	}
	for _, e := range r.Estimates {
		d.Estimates[e.Key.String()] = fittedSettingJSON{
			Value: ifSet(e.Value), Low: ifSet(e.Low), High: ifSet(e.High), Basis: e.Source, Pinned: e.Pinned, Note: e.Note,
		}
	}
	return d
}
