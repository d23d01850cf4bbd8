package scenarios

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
)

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
