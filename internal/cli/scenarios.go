package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/scenarios"
)

func newScenariosCommand(streams Streams) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scenarios [NAME]",
		Short: "List the built-in scenarios, or print one as TOML to edit",
		Example: `  agentodds scenarios
  agentodds scenarios order-pipeline > my-agent.toml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNames(scenarios.Names),
	}
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			if render.Format(format.value) != render.Text {
				return fmt.Errorf("a scenario prints as TOML; for %s, use `agentodds run NAME --format %[1]s`", format.value)
			}
			return printSource(streams.Out, scenarios.Source, args[0])
		}
		var entries []listEntry
		for _, name := range scenarios.Names() {
			sc, err := scenarios.Builtin(name)
			if err != nil {
				return err
			}
			entries = append(entries, listEntry{name, sc.Description})
		}
		return printList(streams.Out, render.Format(format.value), entries)
	}
	return cmd
}

func printSource(w io.Writer, source func(string) ([]byte, error), name string) error {
	data, err := source(name)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

type listEntry struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

func printList(w io.Writer, format render.Format, entries []listEntry) error {
	if format.IsData() {
		sheet := doc.Sheet{{"name", "description"}}
		for _, e := range entries {
			sheet = append(sheet, []string{e.Name, e.Description})
		}
		data := doc.Data{JSON: func() doc.JSON { return doc.Encode(entries) }, CSV: func() doc.Sheet { return sheet }}
		return render.Write(w, format, doc.Document{Data: data})
	}
	for _, e := range entries {
		if _, err := fmt.Fprintf(w, "%-19s %s\n", e.Name, e.Description); err != nil {
			return err
		}
	}
	return nil
}
