package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/report"
	"github.com/agentodds/agentodds/scenarios"
)

func newTourCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tour [NAME or FILE]",
		Short: "Play a guided series of comparisons, or print it as a handout",
		Long: `Play a tour. With --format, or without a terminal, print it as a handout.
With no name, list the built-in tours.`,
		Example: `  agentodds tour basics
  agentodds tour ladder --theme contrast
  agentodds tour saga --format markdown > handout.md
  agentodds tour basics --source > my-tour.toml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNames(scenarios.TourNames),
	}
	screen, format := addScreenFlags(cmd), addFormatFlag(cmd, "markdown")
	source := cmd.Flags().Bool("source", false, "print a built-in tour as TOML to edit")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listTours(streams, format.value)
		}
		if *source {
			return printSource(streams.Out, scenarios.TourSource, args[0])
		}
		tour, err := scenarios.LoadTour(args[0])
		if err != nil {
			return err
		}
		if interactive(streams) && !cmd.Flags().Changed("format") {
			return screen.play(cmd.Context(), streams, tour)
		}
		return printHandout(cmd.Context(), streams, tour, format.value)
	}
	return cmd
}

func listTours(streams Streams, format string) error {
	var entries []listEntry
	for _, name := range scenarios.TourNames() {
		tour, err := scenarios.BuiltinTour(name)
		if err != nil {
			return err
		}
		entries = append(entries, listEntry{name, tour.Description})
	}
	return printList(streams.Out, format, entries)
}

func printHandout(ctx context.Context, streams Streams, tour scenarios.Tour, format string) error {
	handout := report.Handout{Tour: tour}
	for _, slide := range tour.Slides {
		request := slide.Request()
		request.Advise = slide.View == "advice"
		request.Target = slide.Settings.DefaultTarget()
		result, err := evaluate(ctx, streams, request)
		if err != nil {
			return err
		}
		handout.Results = append(handout.Results, result)
	}
	switch format {
	case "json":
		_, err := streams.Out.Write(handout.JSON())
		return err
	case "csv":
		return handout.WriteCSV(streams.Out)
	case "markdown":
		return handout.WriteMarkdown(streams.Out)
	}
	return handout.WriteText(streams.Out)
}
