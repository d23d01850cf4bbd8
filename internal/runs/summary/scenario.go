package summary

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"path/filepath"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/fit"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// round keeps six decimals, or four digits of less.
func round(x float64) float64 {
	if x < 1e-3 {
		return numfmt.Significant(x, 4)
	}
	return math.Round(x*1e6) / 1e6
}

// Scenario returns the fitted settings, with the figures to show beside the model's.
func Scenario(name string, r *fit.Result) scenarios.Scenario {
	o := r.Observed
	observed := &scenarios.Observed{Runs: o.Runs, Figures: map[engine.Figure]float64{}}
	for figure, interval := range r.CountedFigures() {
		observed.Figures[figure] = min(round(interval.Value), fit.MostCounted)
	}
	for _, pass := range o.PassesOfAll() {
		observed.PassAll = append(observed.PassAll, round(pass.All.Value))
	}
	from := numfmt.Plural(len(r.Sources), "file", "files")
	if len(r.Sources) == 1 {
		from = text.Shorten(filepath.Base(r.Sources[0].Name), 80)
	}
	return scenarios.Scenario{
		Name: name, Settings: r.Settings, Observed: observed,
		Description: fmt.Sprintf("Fitted to %s of %s in %s.",
			numfmt.Plural(o.Runs, "run", "runs"), numfmt.Plural(o.Tasks, "task", "tasks"), from),
	}
}

// File returns a scenario file that notes each value's basis and interval.
func File(name string, r *fit.Result) []byte {
	comments := map[engine.Key]string{}
	for _, e := range r.Estimates {
		comment := basisOf(e)
		if interval := rangeOf(e); interval != "" {
			comment += ", " + intervalHead + " " + interval
		}
		comments[e.Key] = comment + " (" + e.Note + ")"
	}
	body := append([]byte("\n"), Scenario(name, r).TOML(comments)...)
	return append(stamp(body), body...)
}

func stamp(body []byte) []byte {
	return fmt.Appendf(nil, "# Written by agentodds fit, which replaces it only while it is unedited (%08x).\n", crc32.ChecksumIEEE(body))
}

// Unedited reports whether data is a file as File wrote it.
func Unedited(data []byte) bool {
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // as Git may check it out
	_, body, _ := bytes.Cut(data, []byte("\n"))
	return bytes.HasPrefix(data, stamp(body))
}
