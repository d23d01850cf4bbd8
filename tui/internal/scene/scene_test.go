package scene

import (
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/scenarios"
)

func TestRebaseKeepsTheUsersValuesThroughRefits(t *testing.T) {
	fit := func(success, retries float64) project.Project {
		s, _ := engine.Defaults().With(engine.StepSuccess, success)
		s, _ = s.With(engine.Retries, retries)
		return project.Of(scenarios.Scenario{Settings: s})
	}
	d := Draft{Project: fit(0.9, 1), Settings: fit(0.9, 7).Settings}
	d = d.Rebase(fit(0.8, 7)) // this fit happens to agree with the user
	d = d.Rebase(fit(0.7, 2))
	if !d.Settings.Equal(fit(0.7, 7).Settings) || d.Refits != 2 {
		t.Errorf("after %d refits, success is %v and retries %v", d.Refits, d.Settings.Get(engine.StepSuccess), d.Settings.Get(engine.Retries))
	}
}
