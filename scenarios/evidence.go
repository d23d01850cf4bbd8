package scenarios

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

// The evidence table says how well each value is known. An entry holds only for
// the value that it names, so that an edit of the value makes it certain.

const mostDraws = 200

// refit is the warning for an older fitted file that has no draws.
const refit = "Run fit again: this older fitted scenario has no ranges, so its figures look surer than they are."

// readEvidence applies the entries whose value still matches the chain's. An unknown time is never written, so
// a time that the file gives is taken as known.
func readEvidence(s engine.Settings, table node, givesTime bool) (engine.Settings, error) {
	err := eachDoubt(table, func(k engine.Key, d engine.Doubt) (err error) {
		if overruled := k == engine.AttemptSeconds && d.Assumed && givesTime; holds(d, s.Doubt(k)) && !overruled {
			s, err = s.WithDoubt(k, d)
		}
		return err
	})
	return s, err
}

func readStepEvidence(step *engine.Step, table node) error {
	return eachDoubt(table, func(k engine.Key, d engine.Doubt) error {
		if _, own := step.Own[k]; own && holds(d, step.Doubt(k)) {
			step.Doubts[k] = d
		}
		return nil
	})
}

func holds(entry, typed engine.Doubt) bool { return entry.At == typed.At && !typed.Open() }

func eachDoubt(table node, use func(engine.Key, engine.Doubt) error) error {
	if table.kind == null {
		return nil
	}
	drawn := 0
	return table.each(func(entry node) error {
		k, err := engine.ParseKey(entry.key)
		if err != nil {
			return err
		}
		d, err := readDoubt(k, entry)
		switch {
		case err != nil:
			return err
		case d.Draws != nil && drawn > 0 && len(d.Draws) != drawn:
			return fmt.Errorf("%s has %d draws, but the setting before it has %d; they belong together, so they must be as many", k, len(d.Draws), drawn)
		}
		drawn = max(drawn, len(d.Draws))
		return use(k, d)
	})
}

func readDoubt(k engine.Key, entry node) (d engine.Doubt, err error) {
	if _, ok := entry.field("at"); !ok {
		return d, fmt.Errorf("the evidence for %s must be a table with at, the value that it is for; to set %[1]s, write it above [evidence]", k)
	}
	value := func(f node) (float64, error) {
		typed, err := f.scalar()
		if err != nil {
			return 0, err
		}
		return new(engine.Parser).Value(k, typed)
	}
	err = entry.each(func(f node) (err error) {
		switch f.name() {
		case "at":
			d.At, err = value(f)
		case "low":
			d.Low, err = value(f)
		case "high":
			d.High, err = value(f)
		case "assumed":
			d.Assumed, err = f.boolean()
		case "draws":
			d.Draws, err = readDraws(f, value)
		default:
			return unknownKey(f, []string{"at", "low", "high", "assumed", "draws"})
		}
		return err
	})
	if _, hasEnd := entry.field("high"); !hasEnd {
		d.Low, d.High = d.At, d.At
	}
	return d, err
}

func readDraws(f node, value func(node) (float64, error)) (draws []float64, err error) {
	if f.kind != list || len(f.children) < 2 || len(f.children) > mostDraws {
		return nil, fmt.Errorf("draws must be a list of 2 to %d values", mostDraws)
	}
	draws = make([]float64, len(f.children))
	for i, item := range f.children {
		draws[i], err = value(item)
		if err != nil {
			return nil, item.atLine(err)
		}
	}
	return draws, nil
}

func readWarnings(s engine.Settings, f node) (engine.Settings, error) {
	const most = 100
	warnings, err := f.words()
	if len(warnings) > most {
		return s, errors.New("there are more than 100 warnings")
	}
	for i := range warnings { // an earlier release quoted names as they were
		warnings[i] = mask.Name(warnings[i])
	}
	return s.WithWarnings(warnings), err
}

func writeWarnings(b *bytes.Buffer, warnings []string) {
	b.WriteString("warnings = [")
	for _, warning := range warnings {
		fmt.Fprintf(b, "\n  %s,", quote(warning))
	}
	if warnings != nil {
		b.WriteString("\n")
	}
	b.WriteString("]\n")
}

const aboutEvidence = `
# How well the values above are known. A line holds only while its value stands above as "at"
# gives it: change the value there, and it is certain, or write a range such as "60%..90%".
# Draws in the same place belong together, and are one plausible agent.
[evidence]
`

// writeEvidence writes the draws and assumptions under a heading, if there are any.
func writeEvidence(b *bytes.Buffer, heading string, doubtOf func(engine.Key) engine.Doubt) {
	var assumed, drawn []string
	for _, k := range engine.Keys() {
		switch d := doubtOf(k); {
		case d.Assumed:
			assumed = append(assumed, fmt.Sprintf("%s = { at = %s, assumed = true }\n", k, valueOf(k, d.At)))
		case d.Draws != nil:
			drawn = append(drawn, fmt.Sprintf("%s = { at = %s, draws = %s }\n", k, valueOf(k, d.At), listOf(d.Draws, drawOf)))
		}
	}
	if lines := slices.Concat(assumed, drawn); len(lines) > 0 {
		b.WriteString(heading + strings.Join(lines, ""))
	}
}

func drawOf(value float64) string {
	if value == engine.Unset {
		return `"unset"`
	}
	return numfmt.Plain(value)
}

// typed writes a value as it would be typed, which for a range is both its ends.
func typed(k engine.Key, d engine.Doubt) string {
	if !d.Open() || d.Draws != nil {
		return valueOf(k, d.At)
	}
	end := func(value float64) string { return strings.Trim(valueOf(k, value), `"`) }
	return quote(end(d.Low) + ".." + end(d.High))
}

func readCounted(table node) (*engine.Counted, error) {
	if table.kind == null {
		return nil, nil
	}
	c := &engine.Counted{Figures: map[engine.Figure][2]float64{}}
	return c, table.each(func(f node) (err error) {
		switch f.name() {
		case "pass_all":
			c.PassAll, err = readIntervals(f)
			return err
		case "pass_any":
			c.PassAny, err = readIntervals(f)
			return err
		}
		figure, err := engine.ParseFigure(f.key)
		if err == nil {
			c.Figures[figure], err = readInterval(f, f, figure.IsShare())
		}
		return err
	})
}

func readIntervals(f node) (all [][2]float64, err error) {
	if f.kind != list {
		return nil, errors.New("counted " + f.name() + " must be a list of intervals")
	}
	for _, item := range f.children {
		ends, err := readInterval(f, item, true)
		if err != nil {
			return nil, err
		}
		all = append(all, ends)
	}
	return all, nil
}

func readInterval(named, item node, isShare bool) (ends [2]float64, err error) {
	refusal := fmt.Errorf("counted %s must be an interval, as [low, high]", named.name())
	if item.kind != list || len(item.children) != len(ends) {
		return ends, refusal
	}
	for i, end := range item.children {
		ends[i], err = observedValue(named, end.text, isShare)
		if err != nil {
			return ends, err
		}
	}
	if ends[0] > ends[1] {
		return ends, refusal
	}
	return ends, nil
}

func writeCounted(b *bytes.Buffer, c *engine.Counted) {
	if c == nil {
		return
	}
	interval := func(ends [2]float64) string { return listOf(ends[:], numfmt.Plain) }
	b.WriteString("\n# The 95% intervals of the recorded runs. Every range takes them in, whatever is changed.\n[counted]\n")
	for _, figure := range engine.AllFigures() {
		if ends, counted := c.Figures[figure]; counted {
			fmt.Fprintf(b, "%s = %s\n", figure, interval(ends))
		}
	}
	if len(c.PassAll) > 0 {
		fmt.Fprintf(b, "pass_all = %s\npass_any = %s\n", listOf(c.PassAll, interval), listOf(c.PassAny, interval))
	}
}

// counted estimates intervals for a file that has none. It treats a task's trials as fully correlated, which
// errs on the wide side.
func (o *Observed) counted() *engine.Counted {
	tasks := max(float64(o.Runs)/float64(max(len(o.PassAll), 1)), 1)
	ofShare := func(share float64) [2]float64 {
		wilson, margin := stats.Wilson(share, tasks), stats.Z95*math.Sqrt(share*(1-share)/tasks)
		return [2]float64{max(min(wilson.Low, share-margin), 0), min(max(wilson.High, share+margin), 1)}
	}
	c := &engine.Counted{Figures: map[engine.Figure][2]float64{engine.Success: {0, 1}}}
	for figure, value := range o.Figures {
		c.Figures[figure] = [2]float64{value, value}
		if figure.IsShare() {
			c.Figures[figure] = ofShare(value)
		}
	}
	c.BoundFailures()
	return c
}

// supplyCounted adds estimated intervals to the fitted settings and pins of a file that has observed figures
// but no intervals.
func (sc *Scenario) supplyCounted() {
	if sc.Observed == nil {
		return
	}
	supplied := func(s engine.Settings) engine.Settings {
		hasDraws := slices.ContainsFunc(engine.Keys(), func(k engine.Key) bool { return s.Doubt(k).Draws != nil })
		if s.Counted() != nil || !hasDraws {
			return s
		}
		return s.WithCounted(sc.Observed.counted())
	}
	sc.Settings = supplied(sc.Settings)
	for i, pin := range sc.Pins {
		sc.Pins[i].Settings = supplied(pin.Settings)
	}
}
