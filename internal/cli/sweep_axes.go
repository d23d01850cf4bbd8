package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
)

func parseAxes(settings *settingFlags, s engine.Settings, specs []string) (axes []engine.Axis, err error) {
	if len(specs) < 1 || len(specs) > 2 {
		return nil, errors.New("sweep takes one or two --vary, such as --vary recall=50%:100%:10%")
	}
	for _, spec := range specs {
		axis, err := parseAxis(&settings.parser, spec)
		if err != nil {
			return nil, fmt.Errorf("--vary %s: %w", spec, err)
		}
		settings.noteUnreached(s, axis.Key, "--vary "+axis.Key.String())
		axes = append(axes, axis)
	}
	return axes, nil
}

func parseAxis(parser *engine.Parser, spec string) (axis engine.Axis, err error) {
	name, values, ok := strings.Cut(spec, "=")
	if !ok {
		return axis, errors.New("write KEY=FROM:TO:STEP or KEY=A,B,C")
	}
	axis.Key, err = engine.ParseKey(name)
	if err != nil {
		return axis, err
	}
	if axis.Key == engine.Unit {
		return axis, errors.New("unit is only a label, and cannot be swept")
	}
	if _, _, isRange := numparse.Ends(values); isRange {
		return axis, errors.New("two dots make a setting uncertain; to sweep it, write FROM:TO:STEP")
	}
	if strings.Contains(values, ":") {
		axis.Values, err = parseRange(parser, axis.Key, strings.Split(values, ":"))
		return axis, err
	}
	separator := ","
	if strings.Contains(values, ";") { // then commas are decimal
		separator = ";"
	}
	for typed := range strings.SplitSeq(values, separator) {
		value, err := parser.Value(axis.Key, typed)
		if err != nil {
			return axis, err
		}
		axis.Values = append(axis.Values, value)
	}
	return axis, nil
}

func parseRange(parser *engine.Parser, k engine.Key, parts []string) ([]float64, error) {
	if len(parts) == 2 && k.Info().Kind == engine.Count {
		parts = append(parts, "1")
	}
	if len(parts) != 3 || k.Info().Kind == engine.Choice {
		return nil, errors.New("write FROM:TO:STEP for numbers, or A,B,C")
	}
	from, fromErr := parser.Value(k, parts[0])
	to, toErr := parser.Value(k, parts[1])
	step, stepErr := parseStep(parser, k, parts[2])
	switch err := cmp.Or(fromErr, toErr, stepErr); {
	case err != nil:
		return nil, err
	case step <= 0 || from == engine.Unset || to == engine.Unset:
		return nil, errors.New("FROM and TO must be numbers, and STEP must be above 0")
	}
	points := math.Floor(math.Abs(to-from)/step+1e-9) + 1
	if points > engine.MaxSweepPoints {
		return nil, fmt.Errorf("that is %s points; the limit is %s", numfmt.Short(points), numfmt.Count(engine.MaxSweepPoints))
	}
	values := make([]float64, int(points))
	for i := range values {
		values[i] = numfmt.Tidy(from + float64(i)*math.Copysign(step, to-from))
		if math.Abs(values[i]-to) < 1e-6*step {
			values[i] = to // a way down must end at 0, not at 1e-17
		}
	}
	return values, nil
}

// parseStep reads the step of a range, which may be below a factor's least value.
func parseStep(parser *engine.Parser, k engine.Key, typed string) (float64, error) {
	if k.Info().Kind == engine.Factor {
		if step, err := numparse.Factor(typed); err == nil && step >= 0 && step < k.Info().Min {
			return step, nil
		}
	}
	return parser.Value(k, typed)
}
