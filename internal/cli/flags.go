package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// settingFlags are a command's flags for every key of the model.
type settingFlags struct {
	cmd    *cobra.Command
	parser engine.Parser // one for the whole command line, which must not mix bare shares
	// reviewsRuns says that the review's flags are a replay's, and no settings.
	reviewsRuns bool
}

func flagName(k engine.Key) string { return strings.ReplaceAll(k.String(), "_", "-") }

func foldFlagName(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(strings.ReplaceAll(text.Fold(name), "_", "-"))
}

func addSettingFlags(cmd *cobra.Command) *settingFlags {
	for _, k := range engine.Keys() {
		info := k.Info()
		cmd.Flags().String(flagName(k), "", info.Help)
		choices := info.Choices
		if info.Kind == engine.Switch {
			cmd.Flags().Lookup(flagName(k)).NoOptDefVal = "true"
			choices = []string{"true", "false"}
		}
		completeWith(cmd, flagName(k), choices)
	}
	return &settingFlags{cmd: cmd}
}

func completeWith(cmd *cobra.Command, flag string, choices []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// given reports whether the flag for k is on the command line.
func (f *settingFlags) given(k engine.Key) bool { return f.cmd.Flags().Changed(flagName(k)) }

// apply returns s with the flags that were given.
func (f *settingFlags) apply(s engine.Settings) (engine.Settings, error) {
	return f.applyWith(&f.parser, s)
}

// adjust is apply for any goroutine.
func (f *settingFlags) adjust(s engine.Settings) (engine.Settings, error) {
	return f.applyWith(new(engine.Parser), s)
}

func (f *settingFlags) applyWith(parser *engine.Parser, s engine.Settings) (_ engine.Settings, err error) {
	for _, k := range f.keys() {
		s, err = parser.Set(s, k, f.cmd.Flags().Lookup(flagName(k)).Value.String())
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// keys lists the settings that are on the command line.
func (f *settingFlags) keys() []engine.Key {
	return slices.DeleteFunc(engine.Keys(), func(k engine.Key) bool { return !f.given(k) || f.reviewsRuns && slices.Contains(reviewKeys, k) })
}

// noteAllUnreached warns of flags that named steps override with values of their own.
func (f *settingFlags) noteAllUnreached(s engine.Settings) {
	for _, k := range f.keys() {
		f.noteUnreached(s, k, "--"+flagName(k))
	}
}

// optionalShare reads a flag that is no setting. It is nil if the flag is not given.
func (f *settingFlags) optionalShare(flag, typed string) (*float64, error) {
	if !f.cmd.Flags().Changed(flag) {
		return nil, nil
	}
	share, err := f.parser.Share("--"+flag, typed)
	return &share, err
}

func (f *settingFlags) noteUnreached(s engine.Settings, k engine.Key, how string) {
	n, which := s.Unreached(k), "have their own values"
	switch n {
	case 0:
		return
	case 1:
		which = "has its own value"
	}
	fmt.Fprintf(f.cmd.ErrOrStderr(), "agentodds: %s does not reach %s of the %s steps, which %s\n", how, numfmt.Count(n), s.Format(engine.Steps), which)
}

// joinSwitchValues lets "--breaker false" and a bare "--checkpoint" mean what
// they say: the flag library allows a flag either a value or none, not both.
func joinSwitchValues(args []string) []string {
	joined := []string{}
	for i := 0; i < len(args); i++ {
		arg, next := args[i], "--"
		if arg == "--" {
			return append(joined, args[i:]...)
		}
		if i+1 < len(args) {
			next = args[i+1]
		}
		if name, isFlag := strings.CutPrefix(arg, "--"); isFlag && args[0] != cobra.ShellCompRequestCmd {
			k, unknown := engine.ParseKey(name)
			_, noValue := new(engine.Parser).Value(k, next)
			switch {
			case unknown != nil:
			case k.Info().Kind == engine.Switch && noValue == nil:
				arg += "=" + next
				i++
			case k == engine.Checkpoint && strings.HasPrefix(next, "--"):
				arg += "=true"
			}
		}
		joined = append(joined, arg)
	}
	return joined
}

func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return fmt.Errorf("unknown flag --%s; the nearest is --%s", unknown.GetSpecifiedName(), text.Nearest(unknown.GetSpecifiedName(), names))
}

// A choiceFlag takes one of a few words. The first is its default.
type choiceFlag struct {
	value   string
	choices []string
}

func addChoiceFlag(cmd *cobra.Command, name, help string, choices ...string) *choiceFlag {
	c := &choiceFlag{choices[0], choices}
	cmd.Flags().Var(c, name, help+": "+text.List(choices, "or"))
	completeWith(cmd, name, choices)
	return c
}

func addFormatFlag(cmd *cobra.Command, more ...string) *choiceFlag {
	return addChoiceFlag(cmd, "format", "how to print", append([]string{"text", "json", "csv"}, more...)...)
}

func (c *choiceFlag) String() string { return c.value }
func (c *choiceFlag) Type() string   { return "NAME" }

func (c *choiceFlag) Set(typed string) error {
	if !slices.Contains(c.choices, text.Fold(typed)) {
		return fmt.Errorf("it must be %s", text.List(c.choices, "or"))
	}
	c.value = text.Fold(typed)
	return nil
}

// completeNames offers built-in names, and files too.
func completeNames(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return slices.DeleteFunc(names(), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
	}
}
