package analysis

import (
	"testing"

	"github.com/agentodds/agentodds/internal/runs"
)

func TestCallsOfOneTurnAreNoLoop(t *testing.T) {
	set := &runs.Set{}
	failing := runs.Call{Tool: set.Intern("pay"), Arguments: runs.ArgumentsOf("x"), Failed: true}
	together, apart := &runs.Run{Name: "together", Detail: runs.ToolCalls}, &runs.Run{Name: "apart", Detail: runs.ToolCalls}
	together.AddTurn(0, failing, failing)
	apart.AddTurn(0, failing)
	apart.AddTurn(0, failing)
	set.Add(together)
	set.Add(apart)
	if FirstFailedRepeat(together) != NoCall || FirstFailedRepeat(apart) != 1 {
		t.Errorf("together: %v, apart: %v", FirstFailedRepeat(together), FirstFailedRepeat(apart))
	}
}
