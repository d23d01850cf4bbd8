package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui"
)

func newTourCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tour [NAME or FILE]",
		Short: "Play a guided series of comparisons, or print it",
		Long: `Play a tour. With --format, or without a terminal, print it.
A snapshot plays as a tour of its pins. With no name, list the built-in tours.`,
		Example: `  agentodds tour basics
  agentodds tour ladder --theme contrast
  agentodds tour saga --format html > saga.html
  agentodds tour basics --source > my-tour.toml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNames(scenarios.TourNames),
	}
	screen, format := addScreenFlags(cmd), addDocumentFormatFlag(cmd)
	source := cmd.Flags().Bool("source", false, "print a built-in tour as TOML to edit")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && format.format() == render.HTML {
			return errors.New("--format html needs a tour; `agentodds tour` lists them")
		}
		if len(args) == 0 {
			return listTours(streams, format.format())
		}
		if *source {
			return printSource(streams.Out, scenarios.TourSource, args[0])
		}
		tour, err := scenarios.LoadTour(args[0])
		if errors.Is(err, scenarios.ErrNoPins) {
			return playPolicies(cmd, streams, screen, format, args[0])
		}
		if err != nil {
			return err
		}
		if interactive(streams) && !cmd.Flags().Changed("format") {
			return screen.play(cmd.Context(), streams, tour, args[0])
		}
		return printTour(cmd.Context(), streams, tour, format)
	}
	return cmd
}

// playPolicies plays or prints a snapshot whose pins are of a replay.
func playPolicies(cmd *cobra.Command, streams Streams, screen *screenFlags, format formatFlag, path string) error {
	p, err := project.Open(cmd.Context(), []string{path}, project.Options{})
	switch {
	case err != nil:
		return err
	case p.Replay.Pins == nil:
		return fmt.Errorf("%s: %w", text.Clean(path), scenarios.ErrNoPins)
	case interactive(streams) && !cmd.Flags().Changed("format"):
		return screen.show(cmd.Context(), streams, tui.Options{Project: &p, Tour: new(scenarios.TourOf(p.RunsName(), p.Replay.Pins))})
	}
	return format.print(streams, answer.PolicyTour(p))
}

func listTours(streams Streams, format render.Format) error {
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

func printTour(ctx context.Context, streams Streams, tour scenarios.Tour, format formatFlag) error {
	played := answer.PlayedTour{Tour: tour}
	for n := range tour.Slides {
		request := answer.SlideRequest(tour, n)
		request.Plot = nil // a report sweeps with more tasks
		result, err := evaluate(ctx, streams, request)
		if err != nil {
			return err
		}
		played.Results = append(played.Results, result)
	}
	if !format.format().IsData() {
		if err := played.SweepSlides(ctx); err != nil {
			return err
		}
	}
	return format.print(streams, answer.Tour(played))
}
