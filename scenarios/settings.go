package scenarios

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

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
