package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

func newCompareCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B…",
		Short: "Put scenarios side by side",
		Long: `Put scenarios side by side, each measured against the first. Setting flags apply
to all of them. A snapshot on its own is compared with its pins.`,
		Example: `  agentodds compare coding-task coding-fewer-steps coding-checked
  agentodds compare before.json after.json --format csv`,
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	settings, format := addSettingFlags(cmd), addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		pins, err := toCompare(settings, args)
		if err != nil {
			return err
		}
		columns := make(report.Comparison, len(pins))
		for i, pin := range pins {
			columns[i].Name = pin.Name
			columns[i].Result, err = evaluate(cmd.Context(), streams, engine.Request{Settings: pin.Settings})
			if err != nil {
				return err
			}
		}
		switch format.value {
		case "json":
			_, err = streams.Out.Write(report.CompareJSON(columns))
			return err
		case "csv":
			printWarnings(streams.Err, columns.Warnings().Notes)
			return report.WriteCSV(streams.Out, columns...)
		}
		return report.WriteText(streams.Out, columns.Standalone()...)
	}
	return cmd
}

func toCompare(settings *settingFlags, args []string) (pins []engine.Pin, err error) {
	for _, arg := range args {
		sc, err := settings.load([]string{arg})
		if err != nil {
			return nil, err
		}
		if len(args) == 1 {
			sc.Name = "now"
			for _, pin := range sc.Pins {
				pin.Settings, err = settings.apply(pin.Settings)
				if err != nil {
					return nil, err
				}
				pins = append(pins, pin)
			}
		}
		pins = append(pins, engine.Pin{Name: sc.Name, Settings: sc.Settings})
	}
	if len(pins) < 2 {
		return nil, errors.New("compare needs two scenarios or more, or one snapshot with pins")
	}
	uses := map[string]int{}
	for _, pin := range pins {
		uses[pin.Name]++
	}
	for i := 0; len(args) > 1 && i < len(args); i++ {
		if uses[pins[i].Name] > 1 {
			pins[i].Name = text.Clean(args[i]) // the file tells them apart
		}
	}
	return pins, nil
}
