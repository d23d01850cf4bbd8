// Package scenarios reads and writes scenario files, reads snapshots and
// tours, and holds the built-in ones. docs/files.md describes the formats.
package scenarios

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/text"
)

// Format is the newest format of scenario, snapshot and tour that is read, and
// the one that is written.
const Format = 1

// Scenario is a named set of settings.
type Scenario struct {
	Name        string
	Description string
	Settings    engine.Settings
	Observed    *Observed // what recorded runs showed, if it was fitted to any
	Pins        []Pin     // from a snapshot
	Baseline    int       // the place of the pin that differences are measured from
	Task        int       // the task that a snapshot's trace follows, or 0
}

// Request is what the scenario needs from the engine.
func (sc Scenario) Request() engine.Request {
	return engine.Request{Settings: sc.Settings, Pins: Baselines(sc.Pins), Task: sc.Task}
}

// Observed holds figures of recorded runs, to be shown beside the model's.
type Observed struct {
	Runs    int
	Figures map[engine.Figure]float64
	PassAll []float64 // pass^1, pass^2, …
}

// ErrTour is the error for a tour where a scenario was expected.
var ErrTour = errors.New("this is a tour, not a scenario; play it with `agentodds tour`")

// Load reads a file that holds a scenario or a snapshot or, if there is no
// such file, the built-in scenario of that name.
func Load(nameOrPath string) (Scenario, error) {
	data, err := Read(nameOrPath)
	if err != nil {
		return Scenario{}, err
	}
	return Parse(nameOrPath, data)
}

// Read returns what Load would parse.
func Read(nameOrPath string) ([]byte, error) { return read(nameOrPath, scenarioDir) }

// Parse reads a scenario or a snapshot, telling which from the content. The
// source names it in errors, and gives it a name if it has none.
func Parse(source string, data []byte) (Scenario, error) { return ParseWith(source, data, nil) }

// ParseWith is Parse, and hands the JSON of a snapshot's "recorded" member to readRecorded.
func ParseWith(source string, data []byte, readRecorded func([]byte) error) (Scenario, error) {
	root, err := parseDocument(data)
	if err != nil {
		return Scenario{}, locate(source, err)
	}
	sc := Scenario{Name: nameOf(source), Settings: engine.Defaults()}
	if root.json {
		err = sc.readSnapshot(root, readRecorded)
	} else {
		err = sc.readFile(root)
	}
	return sc, locate(source, err)
}

func nameOf(source string) string {
	return text.Clean(strings.TrimSuffix(filepath.Base(source), filepath.Ext(source)))
}

var scenarioKeys = []string{"format", "name", "description", "labels", "observed", "counted", "evidence", "warnings"}

func (sc *Scenario) readFile(root node) (err error) {
	if _, isTour := root.field("slide"); isTour {
		return ErrTour
	}
	var parser engine.Parser
	sc.Settings, err = readSettings(&parser, sc.Settings, root, scenarioKeys)
	if err != nil {
		return err
	}
	return sc.readAbout(root)
}

// readAbout reads what scenario files and snapshots have besides settings.
func (sc *Scenario) readAbout(root node) error {
	err := root.each(func(f node) (err error) {
		switch f.name() {
		case "name":
			sc.Name, err = f.title(sc.Name)
		case "description":
			sc.Description, err = f.prose()
		case "labels":
			var labels []string
			labels, err = f.words()
			if sc.Settings.NamedSteps() == nil {
				sc.Settings = sc.Settings.WithLabels(labels)
			}
		case "observed":
			sc.Observed, err = readObserved(f)
		case "counted":
			var counted *engine.Counted
			counted, err = readCounted(f)
			sc.Settings = sc.Settings.WithCounted(counted)
		case "evidence":
			_, givesTime := root.field(engine.AttemptSeconds.String())
			sc.Settings, err = readEvidence(sc.Settings, f, givesTime)
		case "warnings":
			sc.Settings, err = readWarnings(sc.Settings, f)
		}
		return err
	})
	if _, hasWarnings := root.field("warnings"); sc.Observed != nil && !hasWarnings && !sc.Settings.Uncertain() {
		sc.Settings = sc.Settings.WithWarnings([]string{refit})
	}
	if err == nil {
		sc.supplyCounted()
	}
	return err
}

func (sc *Scenario) readSnapshot(root node, readRecorded func([]byte) error) (err error) {
	inputs, ok := root.field("inputs")
	if _, hasFormat := root.field("format"); !ok || !hasFormat {
		return errors.New(`this JSON is no snapshot: it lacks "format" or "inputs"`)
	}
	sc.Settings, err = readSettings(new(engine.Parser), sc.Settings, inputs, nil)
	if err != nil {
		return err
	}
	if task, ok := root.field("trace_task"); ok {
		sc.Task, err = task.whole(0, 1e8)
		if err != nil {
			return task.atLine(err)
		}
	}
	if pins, ok := root.field("pins"); ok {
		if err := sc.readPins(pins); err != nil {
			return pins.atLine(err)
		}
	}
	if baseline, ok := root.field("baseline"); ok {
		sc.Baseline, err = baseline.whole(0, float64(max(len(sc.Pins)-1, 0)))
		if err != nil {
			return baseline.atLine(err)
		}
	}
	if recorded, ok := root.field(recordedKey); ok && recorded.text != "null" && readRecorded != nil {
		if err := readRecorded([]byte(recorded.text)); err != nil {
			return recorded.atLine(fmt.Errorf("%s: %w", recordedKey, err))
		}
	}
	return sc.readAbout(root)
}

func readObserved(table node) (*Observed, error) {
	if table.kind == null {
		return nil, nil
	}
	o := &Observed{Figures: map[engine.Figure]float64{}}
	return o, table.each(func(f node) (err error) {
		switch f.name() {
		case "runs":
			o.Runs, err = f.whole(0, 2e9)
			return err
		case "pass_all":
			shares, err := f.words()
			for _, typed := range shares {
				share, shareErr := observedValue(f, typed, true)
				o.PassAll = append(o.PassAll, share)
				err = errors.Join(err, shareErr)
			}
			return err
		}
		figure, err := engine.ParseFigure(f.key)
		if err == nil {
			o.Figures[figure], err = observedValue(f, f.text, figure.IsShare())
		}
		return err
	})
}

func observedValue(f node, typed string, isShare bool) (float64, error) {
	const mostAmount = 1e12
	refusal := func(takes string) error {
		return fmt.Errorf("observed %s must be %s, not %q", f.name(), takes, text.Shorten(typed, 40))
	}
	if isShare {
		share, _, err := numparse.Share(typed)
		if err != nil {
			return 0, refusal(numparse.ShareRange)
		}
		return share, nil
	}
	amount, err := numparse.Number(typed, numparse.Unstated)
	if err != nil || amount < 0 || amount > mostAmount {
		return 0, refusal("a number from 0 to " + numfmt.Count(mostAmount))
	}
	return amount, nil
}

// checkFormat refuses what a later release wrote, before anything else in it
// can give a less helpful error.
func checkFormat(root node) error {
	f, ok := root.field("format")
	if !ok {
		return nil
	}
	format, err := strconv.ParseFloat(f.text, 64)
	switch {
	case err == nil && format > Format:
		return f.atLine(fmt.Errorf("this file has format %s, which is newer than this agentodds reads (format %d); upgrade agentodds to open it", f.text, Format))
	case err != nil || format != Format:
		return f.atLine(fmt.Errorf("format must be %d, not %q", Format, text.Shorten(f.text, 40)))
	}
	return nil
}

// readSettings applies a table's keys and steps to s. It passes over the keys
// in others, which the caller reads.
func readSettings(parser *engine.Parser, s engine.Settings, table node, others []string) (_ engine.Settings, err error) {
	if steps, ok := table.field("step"); ok {
		s, err = readSteps(parser, s, steps)
		if err != nil {
			return s, steps.atLine(err)
		}
	}
	err = table.each(func(f node) error {
		if f.name() == "step" || slices.Contains(others, f.name()) {
			return nil
		}
		key, err := engine.ParseKey(f.key)
		switch {
		case err != nil:
			return unknownKey(f, append(keyNames(false), append(others, "step")...))
		case key == engine.Steps && f.kind == list:
			return errors.New("steps is the length of the chain; write each named step as [[step]]")
		}
		typed, err := f.scalar()
		if err == nil {
			s, err = parser.Set(s, key, typed)
		}
		return err
	})
	return s, err
}

func readSteps(parser *engine.Parser, s engine.Settings, list node) (engine.Settings, error) {
	tables, err := list.tables()
	if err != nil {
		return s, err
	}
	steps := make([]engine.Step, len(tables))
	for i, table := range tables {
		steps[i].Own = map[engine.Key]float64{}
		steps[i].Doubts = map[engine.Key]engine.Doubt{}
		if err := table.each(func(f node) error { return readStepField(parser, &steps[i], f) }); err != nil {
			return s, err
		}
		if evidence, ok := table.field("evidence"); ok {
			if err := readStepEvidence(&steps[i], evidence); err != nil {
				return s, err
			}
		}
	}
	s, err = s.WithSteps(steps)
	if bad, ok := errors.AsType[*engine.StepError](err); ok {
		return s, tables[bad.Index].atLine(bad)
	}
	return s, err
}

func readStepField(parser *engine.Parser, step *engine.Step, f node) (err error) {
	switch f.name() {
	case "name":
		step.Name, err = f.scalar()
	case "repeat":
		step.Repeat, err = f.whole(1, engine.Steps.Info().Max)
	case "checkpoint":
		step.Checkpoint, err = f.boolean()
	case "evidence": // it is read once the values are
	case "needs":
		step.Needs, err = f.words()
	default:
		key, err := engine.ParseKey(f.key)
		if err != nil {
			return unknownKey(f, append(keyNames(true), "name", "repeat", "checkpoint", "needs"))
		}
		if !key.Info().PerStep {
			return fmt.Errorf("%s is set for the whole chain, not for one step; move it above the first [[step]]", key)
		}
		typed, err := f.scalar()
		if err != nil {
			return err
		}
		step.Doubts[key], err = parser.Doubt(key, typed)
		step.Own[key] = step.Doubts[key].At
		return err
	}
	return err
}

// keyNames lists the keys of the chain, or only those that a step may set.
func keyNames(ofStep bool) (names []string) {
	for _, k := range engine.Keys() {
		if !ofStep || k.Info().PerStep {
			names = append(names, k.String())
		}
	}
	return names
}

func unknownKey(f node, known []string) error {
	return fmt.Errorf("unknown key %q; the nearest is %s", text.Shorten(f.key, 40), text.Nearest(f.key, known))
}
