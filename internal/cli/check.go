package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

func needObjective(s engine.Settings) error {
	var names []string
	for _, k := range engine.Keys() {
		switch {
		case k.Info().Goal == "":
		case s.Get(k) != engine.Unset:
			return nil
		default:
			names = append(names, k.String())
		}
	}
	return fmt.Errorf("--check needs an objective: set %s", text.List(names, "or"))
}

// shortOf is nil with no failure.
func shortOf(failures []string) error {
	if len(failures) == 0 {
		return nil
	}
	return shortfall{errors.New(strings.Join(failures, "\n"))}
}
