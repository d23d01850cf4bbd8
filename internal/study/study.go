// Package study keeps the tests quick. By default each statistical study and brute-force search runs
// in a small seeded form, and the engine has a small budget. AGENTODDS_STUDIES=1 runs them in full.
package study

import (
	"context"
	"flag"
	"os"
	"testing"

	"github.com/agentodds/agentodds/internal/budget"
)

const variable = "AGENTODDS_STUDIES"

// InFull reports whether the studies were asked for.
func InFull() bool { return os.Getenv(variable) != "" }

// UseWholeBudget runs one test as a study. The test cannot be parallel.
func UseWholeBudget(t testing.TB) { t.Setenv(variable, "1") }

// Size picks between the form that always runs and that of the full study.
func Size[T any](small, full T) T {
	if InFull() {
		return full
	}
	return small
}

// SkipUnlessInFull is for a study whose small form is another test.
func SkipUnlessInFull(t testing.TB) {
	if !InFull() {
		t.Skip("a long study; set AGENTODDS_STUDIES=1")
	}
}

// SmallBudget is the share of its work that the engine does in most tests.
const SmallBudget = 0.02

// Context is the test's, with the small budget unless the studies were asked for.
func Context(t testing.TB) context.Context { return budget.With(t.Context(), Size(SmallBudget, 1)) }

// ballast is never touched, and so takes no real memory.
var ballast []byte //nolint:unused // it only has to stay alive

// CollectSeldom spares a package's tests most of the time that goes to collecting a small heap, but leaves
// benchmarks as they are. Call it from TestMain.
func CollectSeldom() {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() == "" {
		ballast = make([]byte, 256<<20)
	}
}
