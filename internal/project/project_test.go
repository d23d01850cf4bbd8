package project

import (
	"math"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/study"
)

func TestOnlyTheSetsThatAreAskedAboutAreFitted(t *testing.T) {
	table := "model,passed\n" + strings.Repeat("a,1\na,0\nb,1\nb,1\nb,1\nb,0\n", 20)
	ctx := study.Context(t)
	opened, err := Open(ctx, []string{"-"}, Options{Options: ingest.Options{By: "model", Stdin: strings.NewReader(table)}})
	if err != nil {
		t.Fatal(err)
	}
	a, b := opened.Sets()[0], opened.Sets()[1]
	if opened.HasModel() || a.Model() != nil || b.Model() != nil || b.Figures.Successes != 60 {
		t.Fatalf("opening fitted a model, or counted %d successes", b.Figures.Successes)
	}
	fitted, err := opened.Fit(ctx, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := engine.Exact(fitted.Settings).Of(engine.Success).Value; math.Abs(got-0.75) > 0.01 || a.Model() != nil {
		t.Errorf("the open set's model gives %v, or the other set was fitted too", got)
	}
	if !opened.Opening(1).HasModel() || fitted.Opening(0).HasModel() {
		t.Error("a set's model must be shared with all who have that set, and with no other")
	}
	if err := fitted.FitAll(ctx); err != nil || a.Model() == nil {
		t.Errorf("a snapshot would lack a model: %v", err)
	}
}
