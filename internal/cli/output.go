package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/internal/text"
)

// A formatFlag is --format, and prints documents in that format.
type formatFlag struct {
	*choiceFlag
	cmd *cobra.Command
}

func addDocumentFormatFlag(cmd *cobra.Command) formatFlag {
	return formatFlag{addFormatFlag(cmd, string(render.HTML), string(render.Markdown)), cmd}
}

// plainText is the format of a command that has no flag for it.
var plainText = formatFlag{choiceFlag: &choiceFlag{value: string(render.Text)}}

func (f formatFlag) format() render.Format { return render.Format(f.value) }

// print sends the warnings to standard error where the format has no place for them.
func (f formatFlag) print(streams Streams, d doc.Document) error {
	switch format := f.format(); {
	case format == render.CSV:
		printWarnings(streams.Err, d.Warnings)
	case format == render.Text && terminal(streams.Out) != nil:
		columns, _, _ := term.GetSize(terminal(streams.Out).Fd())
		_, err := io.WriteString(streams.Out, render.TextFor(columns, d))
		return err
	case format.IsPage():
		d.Origin = originOf(f.cmd)
		if slices.ContainsFunc(engine.Keys(), func(k engine.Key) bool { return f.cmd.Flags().Changed(flagName(k)) }) {
			d.About = "" // it describes other settings
		}
	}
	return render.Write(streams.Out, f.format(), d)
}

func printWarnings(w io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "agentodds: warning:", text.Clean(warning))
	}
}

// originOf is the command line, without the flags that write files, and with the format last.
func originOf(cmd *cobra.Command) doc.Origin {
	origin, args := doc.Origin{Command: []string{cmd.Name()}}, cmd.Flags().Args()
	for _, arg := range args {
		if arg != "-" && strings.HasPrefix(arg, "-") {
			arg = "./" + arg
		}
		origin.Command = append(origin.Command, mask.Name(arg))
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"output", "force", "format"}, flag.Name) {
			origin.Command = append(origin.Command, asTyped(flag)...)
		}
	})
	origin.Command = append(origin.Command, asTyped(cmd.Flags().Lookup("format"))...)
	if slices.Contains(args, "-") || len(args) == 0 && cmd.Name() == "fit" {
		origin.Needs = "It needs the same standard input."
	}
	return origin
}

func asTyped(flag *pflag.Flag) (words []string) {
	name, value := "--"+flag.Name, flag.Value.String()
	switch {
	case flag.Value.Type() == "stringArray":
		for _, one := range flag.Value.(pflag.SliceValue).GetSlice() {
			words = append(words, name, withoutSecrets(one))
		}
		return words
	case flag.Value.Type() == "stringSlice": // its values as a line of CSV, in brackets
		return []string{name, value[1 : len(value)-1]}
	case flag.NoOptDefVal == "":
		return []string{name, value}
	case value == flag.NoOptDefVal:
		return []string{name}
	}
	return []string{name + "=" + value}
}

// withoutSecrets masks the value in COLUMN=VALUE as the runs' own are, so it picks the same runs.
func withoutSecrets(pair string) string {
	column, value, found := strings.Cut(pair, "=")
	if !found {
		return pair
	}
	return column + "=" + mask.Name(value)
}
