package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/scenarios"
)

func newSweepCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep [SCENARIO or RUNS…] --vary KEY=FROM:TO:STEP",
		Short: "Print the figures over a range of one or two settings",
		Example: `  agentodds sweep --vary recall=50%:100%:10%
  agentodds sweep --vary recall=50%:100%:10% --vary retries=0,1,3 --format csv`,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	source, format := addSourceFlags(cmd, streams), addDocumentFormatFlag(cmd)
	vary := cmd.Flags().StringArray("vary", nil, "a setting and its values, as `KEY=FROM:TO:STEP` or KEY=A,B,C; once or twice")
	figureName := cmd.Flags().String("figure", "success", "the `FIGURE` to show; one that is simulated only adds those to CSV and JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		figure, err := engine.ParseFigure(*figureName)
		if err != nil {
			return err
		}
		return source.printEach(cmd.Context(), args, format.format(), func(p project.Project) error {
			return printSweep(cmd.Context(), source, p, *vary, figure, format)
		})
	}
	return cmd
}

func printSweep(ctx context.Context, source *sourceFlags, p project.Project, vary []string, figure engine.Figure, format formatFlag) error {
	streams := source.streams
	axes, err := parseAxes(source.settingFlags, p.Settings, vary)
	if err != nil {
		return err
	}
	s := answer.SureOfAxes(p.Settings, axes)
	job := sweepJob{streams: streams, settings: s, axes: axes, simulate: figure.SimulatedOnly()}
	if format.format().IsData() {
		return job.printPoints(ctx, format.format())
	}
	table := answer.NewSweepTable(s, engine.Plot{Figure: figure, Axes: axes})
	done, stopped := job.run(ctx, table.Add)
	if stopped != nil && (done == 0 || format.format().IsPage()) {
		return stopped
	}
	var now *engine.Result
	if format.format().IsPage() { // for the chart
		now, err = evaluate(ctx, streams, engine.Request{Settings: p.Settings})
	}
	if err != nil {
		return err
	}
	return errors.Join(stopped, format.print(streams, answer.Sweep(p.Scenario, now, table)))
}

// printPoints writes each point as it comes.
func (j sweepJob) printPoints(ctx context.Context, format render.Format) error {
	j.simulate = j.simulate || hasSideEffects(j.settings, j.axes)
	j.rowsAreProgress = terminal(j.streams.Out) != nil
	printWarnings(j.streams.Err, answer.Warnings(j.settings))
	points := render.NewPoints(j.streams.Out, format, answer.SweepHead(j.axes))
	_, err := j.run(ctx, func(p engine.SweepPoint) { points.Add(answer.SweepPoint(p, j.axes, j.simulate)) })
	return errors.Join(err, points.Close())
}

type sweepJob struct {
	streams                   Streams
	settings                  engine.Settings
	axes                      []engine.Axis
	simulate, rowsAreProgress bool
}

// run tells its progress, and returns how many points it has handed on.
func (j sweepJob) run(ctx context.Context, each func(engine.SweepPoint)) (done int, err error) {
	points := 1
	for _, axis := range j.axes {
		points *= len(axis.Values)
	}
	progress := newProgressLine(j.streams.Err)
	defer progress.clear()
	err = engine.Sweep(ctx, j.settings, j.axes, j.simulate, func(p engine.SweepPoint) {
		each(p)
		done++
		if !j.rowsAreProgress {
			progress.show("Swept %s of %s points", numfmt.Count(done), numfmt.Count(points))
		}
	})
	if err != nil && done > 0 {
		err = fmt.Errorf("interrupted after %s of %s points", numfmt.Count(done), numfmt.Count(points))
	}
	return done, err
}

// hasSideEffects reports whether duplicates, orphaned writes, undos, uncounted retries
// or refused calls can be other than 0 anywhere in the sweep.
func hasSideEffects(s engine.Settings, axes []engine.Axis) bool {
	return s.Inert(engine.Compensate) == "" || s.Get(engine.RetryPool) != engine.Unset || s.Get(engine.Arrivals) != engine.Unset ||
		slices.ContainsFunc(axes, func(a engine.Axis) bool {
			return a.Key == engine.Write || a.Key == engine.RetryPool || a.Key == engine.Arrivals
		})
}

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
