package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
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
		return source.printEach(cmd.Context(), args, format.value, func(sc project.Project) error {
			return printSweep(cmd.Context(), source, sc, *vary, figure, format)
		})
	}
	return cmd
}

func printSweep(ctx context.Context, source *sourceFlags, sc project.Project, vary []string, figure engine.Figure, format formatFlag) error {
	streams := source.streams
	axes, err := parseAxes(source.settingFlags, sc.Settings, vary)
	if err != nil {
		return err
	}
	s := answer.SureOfAxes(sc.Settings, axes)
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
		now, err = evaluate(ctx, streams, engine.Request{Settings: sc.Settings})
	}
	if err != nil {
		return err
	}
	return errors.Join(stopped, format.print(streams, answer.Sweep(sc.Scenario, now, table)))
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
