package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/text"
)

// gateFlags make a comparison a check for a build.
type gateFlags struct {
	cmd                *cobra.Command
	check, sharedTasks bool
	margin, costMargin string
}

func addGateFlags(cmd *cobra.Command) *gateFlags {
	f := &gateFlags{cmd: cmd}
	cmd.Flags().BoolVar(&f.check, "check", false, "exit 1 if a set of runs is worse than the first, did not finish, or costs far more")
	cmd.Flags().StringVar(&f.margin, "margin", "", "check, and also exit 1 unless success is shown to be no more than this `SHARE` worse")
	cmd.Flags().StringVar(&f.costMargin, "cost-margin", "50%", "check, and allow a success to cost this `SHARE` more; or off")
	cmd.Flags().BoolVar(&f.sharedTasks, "shared-tasks", false, "in a check, a subset was meant: leave out the tasks that only the first set has")
	return f
}

// gate is nil unless a check is asked for.
func (f *gateFlags) gate(source *sourceFlags) (*answer.Gate, error) {
	margin, err := readMargin(source, f.margin)
	if err != nil {
		return nil, err
	}
	costMargin, err := readCostMargin(f.costMargin)
	if err != nil {
		return nil, err
	}
	setsCostMargin := costMargin != nil && f.cmd.Flags().Changed("cost-margin")
	if !f.check && margin == nil && !setsCostMargin {
		return nil, nil
	}
	return &answer.Gate{Margin: margin, CostMargin: costMargin, NeedsCost: setsCostMargin}, nil
}

// readMargin refuses a bare 1 or 0.5: meant as points and read as a share, it would let anything pass.
func readMargin(source *sourceFlags, typed string) (*float64, error) {
	const mostBare = 0.2
	margin, err := source.optionalShare("margin", typed)
	if err == nil && margin != nil && *margin > mostBare && !strings.ContainsAny(typed, "%％") {
		return nil, fmt.Errorf("--margin %s would allow a fall of %s points: write it with a %% sign, such as 3%%", text.Clean(typed), numfmt.Points(*margin))
	}
	return margin, err
}

// readCostMargin gives nil for none. It refuses a bare 2, which may mean 2%, 200% or twice as much.
func readCostMargin(typed string) (*float64, error) {
	if numparse.IsUnset(typed) {
		return nil, nil
	}
	digits, isPercent := strings.CutSuffix(numparse.Plain(typed), "%")
	margin, err := numparse.Number(digits, numparse.Unstated)
	if err != nil || margin < 0 || margin >= 1 && !isPercent {
		return nil, fmt.Errorf("--cost-margin must be a rise with a %% sign, such as 50%% or 200%%, or off, not %q", text.Shorten(typed, 40))
	}
	if isPercent {
		margin /= 100
	}
	return &margin, nil
}

func checkMeasured(gate answer.Gate, results []analysis.Comparison) (*answer.Check, error) {
	if results == nil {
		return nil, errors.New("--check compares sets of recorded runs; to hold a scenario to its objectives, use `agentodds run --check`")
	}
	failures, err := gate.Failures(results)
	return &answer.Check{Passing: gate.Passing(results), Failures: failures}, err
}
