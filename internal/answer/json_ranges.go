package answer

import (
	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/stats"
)

// rangesJSON has the range of each figure that source gives, or is null for certain figures.
func rangesJSON(f *engine.Figures, source func(engine.Figure) *engine.Figures) doc.JSON {
	if !f.Uncertain() {
		return nil
	}
	var parts []doc.JSON
	for _, figure := range engine.AllFigures() {
		if from := source(figure); from.Basis(figure) != stats.Lacking {
			parts = append(parts, doc.Member(figure.String(), intervalOf(from.Range(figure))))
		}
	}
	var series struct {
		PassAll []jsonInterval `json:"pass_all"`
		PassAny []jsonInterval `json:"pass_any"`
	}
	for k := 1; k <= len(f.PassAll); k++ {
		all, atLeastOne := f.PassAllRange(k), f.PassAnyRange(k)
		series.PassAll = append(series.PassAll, intervalOf(all))
		series.PassAny = append(series.PassAny, intervalOf(atLeastOne))
	}
	return doc.Join(doc.Join(parts...), doc.Encode(series))
}

func only(f *engine.Figures) func(engine.Figure) *engine.Figures {
	return func(engine.Figure) *engine.Figures { return f }
}

type doubtJSON struct {
	At      jsonSetting   `json:"at"`
	Low     *float64      `json:"low,omitempty"`
	High    *float64      `json:"high,omitempty"`
	Assumed bool          `json:"assumed,omitempty"`
	Draws   []jsonSetting `json:"draws,omitempty"`
}

// evidenceJSON says how well each value is known, or is nil if all are certain.
func evidenceJSON(doubtOf func(engine.Key) engine.Doubt) doc.JSON {
	var parts []doc.JSON
	for _, k := range engine.Keys() {
		d := doubtOf(k)
		entry := doubtJSON{At: jsonSetting{k, d.At}, Assumed: d.Assumed, Draws: each(d.Draws, func(value float64) jsonSetting { return jsonSetting{k, value} })}
		if d.Open() {
			entry.Low, entry.High = &d.Low, &d.High
		}
		if d.Open() || d.Assumed {
			parts = append(parts, doc.Member(k.String(), entry))
		}
	}
	if parts == nil {
		return nil
	}
	return doc.Join(parts...)
}

// countedJSON is nil for settings that are not fitted.
func countedJSON(c *engine.Counted) doc.JSON {
	if c == nil {
		return nil
	}
	var parts []doc.JSON
	for _, figure := range engine.AllFigures() {
		if ends, counted := c.Figures[figure]; counted {
			parts = append(parts, doc.Member(figure.String(), ends))
		}
	}
	series := struct {
		PassAll [][2]float64 `json:"pass_all,omitempty"`
		PassAny [][2]float64 `json:"pass_any,omitempty"`
	}{c.PassAll, c.PassAny}
	return doc.Join(doc.Join(parts...), doc.Encode(series))
}

// meansJSON has the means over tasks, or is nil where tasks are alike.
func meansJSON(s engine.Settings) doc.JSON {
	var parts []doc.JSON
	for _, k := range engine.Keys() {
		if mean, differs := s.MeanOverTasks(k); differs {
			parts = append(parts, doc.Member(k.String(), mean))
		}
	}
	if parts == nil {
		return nil
	}
	return doc.Join(parts...)
}

type measureJSON struct {
	Key  string `json:"key"`
	Step string `json:"step,omitempty"`
	How  string `json:"how"`
}

func newMeasureJSON(m *engine.Measure) *measureJSON {
	if m == nil {
		return nil
	}
	return &measureJSON{m.Key.String(), m.Step, m.How}
}

// warningsJSON is a list even if it is empty, which tells a snapshot from one saved before there were warnings.
func warningsJSON(s engine.Settings) []string { return append([]string{}, s.Warnings()...) }
