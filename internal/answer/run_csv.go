package answer

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// A csvRow is one row of a CSV file, with the name of each cell.
type csvRow struct{ names, cells []string }

func (r *csvRow) text(name, value string) {
	r.names = append(r.names, name)
	r.cells = append(r.cells, text.Cell(value))
}

// number leaves an undefined figure empty.
func (r *csvRow) number(name string, value float64) {
	cell := ""
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
	case value == math.Trunc(value) && math.Abs(value) < 1e15:
		cell = numfmt.Plain(value)
	default:
		cell = strconv.FormatFloat(value, 'g', -1, 64)
	}
	r.names = append(r.names, name)
	r.cells = append(r.cells, cell)
}

func (r *csvRow) setting(name string, k engine.Key, value float64) {
	switch kind := k.Info().Kind; {
	case value == engine.Unset:
		r.text(name, "")
	case kind == engine.Switch:
		r.text(name, strconv.FormatBool(value == 1))
	case kind == engine.Choice:
		r.text(name, k.Format(value))
	default:
		r.number(name, value)
	}
}

// figures adds what the closed form gives, or its estimate.
func (r *csvRow) figures(f *engine.Figures) {
	for _, figure := range engine.AllFigures() {
		if !figure.SimulatedOnly() {
			r.number(figure.String(), f.Of(figure).Value)
		}
	}
	r.text("basis", rowBasis(f))
	r.number("success_low", f.Range(engine.Success).Low)
	r.number("success_high", f.Range(engine.Success).High)
}

// ranges adds the ends of the figures beside success. They come last, and only in a file that has an uncertain row.
func (r *csvRow) ranges(f *engine.Figures) {
	for _, figure := range engine.AllFigures() {
		if !figure.SimulatedOnly() && figure != engine.Success {
			r.number(figure.String()+"_low", f.Range(figure).Low)
			r.number(figure.String()+"_high", f.Range(figure).High)
		}
	}
}

// gain adds the range of the change in success.
func (r *csvRow) gain(from, to *engine.Figures) {
	gain := to.ChangeFrom(from, engine.Success)
	r.number("gain_low", gain.Low)
	r.number("gain_high", gain.High)
}

// soundness is empty with no load.
func (r *csvRow) soundness(f *engine.Figures) {
	repeats, storms, overloaded := math.NaN(), math.NaN(), ""
	if l := f.Load(); l != nil {
		repeats, storms, overloaded = float64(len(l.Runs)), float64(l.Storms()), strconv.FormatBool(l.Overload != "")
	}
	r.number("repeats", repeats)
	r.number("storms", storms)
	r.text("overloaded", overloaded)
}

func (r *csvRow) series(name string, first, length int, values []float64) {
	for i := range length {
		value := math.NaN()
		if i < len(values) {
			value = values[i]
		}
		r.number(fmt.Sprint(name, "_", first+i), value)
	}
}

func (r *csvRow) allSeries(f *engine.Figures) {
	r.series("hops", 0, 11, f.Hops)
	r.series("pass_all", 1, 8, f.PassAll)
	r.series("pass_any", 1, 8, f.PassAny)
}

func (r *csvRow) simulatedOnly(f *engine.Figures) {
	for _, figure := range engine.AllFigures() {
		if figure.SimulatedOnly() {
			r.number(figure.String(), f.Of(figure).Value)
		}
	}
}

func (r *csvRow) result(result *engine.Result) {
	r.figures(result.Figures)
	run := result.Simulated
	r.number("simulated_succeeded", float64(run.Succeeded))
	r.number("simulated_silent_wrong", float64(run.SilentlyWrong))
	r.number("simulated_given_up", float64(run.GaveUp))
	r.number("simulated_attempts", run.Of(engine.Attempts).Value)
	r.simulatedOnly(result.Source(engine.Duplicates))
	r.allSeries(result.Figures)
	for _, k := range engine.Keys() {
		if k == engine.Unit {
			r.text(k.String(), result.Settings.Format(k))
		} else {
			r.setting(k.String(), k, result.Settings.Get(k))
		}
	}
}

// addTo gives a sheet its header with its first row.
func (r csvRow) addTo(sheet doc.Sheet) doc.Sheet {
	if sheet == nil {
		sheet = doc.Sheet{r.names}
	}
	return append(sheet, r.cells)
}

// resultsSheet has a row for each result: its figures, then its settings.
func resultsSheet(results ...engine.Baseline) (sheet doc.Sheet) {
	for _, result := range results {
		var r csvRow
		r.text("name", result.Name)
		r.result(result.Result)
		if (ModelComparison{Rows: results}).uncertain() {
			r.gain(results[0].Figures, result.Figures)
			r.ranges(result.Figures)
		}
		if slices.ContainsFunc(results, func(b engine.Baseline) bool { return b.Figures.Load() != nil }) {
			r.soundness(result.Figures)
		}
		sheet = r.addTo(sheet)
	}
	return sheet
}

// adviceSheet has a row for each piece of advice.
func adviceSheet(result *engine.Result) (sheet doc.Sheet) {
	write := func(kind string, m engine.Move, value, p95 float64) {
		var r csvRow
		r.text("kind", kind)
		r.text("key", m.Key.String())
		r.setting("value", m.Key, value)
		r.text("step", m.Step)
		r.text("text", m.Text)
		r.figures(m.Figures)
		if result.Figures.Uncertain() {
			first := math.NaN()
			if kind == "lever" && ranksByDraws(result.Figures) {
				first = m.First
			}
			r.gain(result.Figures, m.Figures)
			r.number("first", first)
			r.ranges(m.Figures)
		}
		r.number(engine.SecondsP95.String(), p95)
		r.text("notes", strings.Join(caveatsOf(m), " "))
		sheet = r.addTo(sheet)
	}
	p95 := func(m engine.Move) float64 { return m.Figures.Of(engine.SecondsP95).Value }
	for _, m := range result.Advice.Levers {
		write("lever", m, movedValue(m), p95(m))
	}
	for _, reach := range result.Advice.ToTarget {
		if reach.Reached {
			write("to_target", reach.Move, movedValue(reach.Move), p95(reach.Move))
		} else {
			write("ceiling", reach.Move, engine.Unset, p95(reach.Move))
		}
	}
	writePolicy := func(kind string, rec *engine.Recommendation) {
		if rec != nil {
			write(kind, rec.Move, movedValue(rec.Move), rec.SecondsP95.Value)
		}
	}
	writePolicy("cheapest", result.Advice.Search.Cheapest)
	writePolicy("least_total_cost", result.Advice.Search.LeastLoss)
	writePolicy("as_built", result.Advice.Search.AsBuilt)
	for _, most := range result.Advice.Search.Capacity {
		if most.Reached {
			write("capacity", most.Move, movedValue(most.Move), p95(most.Move))
		}
	}
	return sheet
}
