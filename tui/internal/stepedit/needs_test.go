package stepedit

import (
	"reflect"
	"testing"

	"github.com/agentodds/agentodds/engine"
)

func TestSetNeeds(t *testing.T) {
	s, err := engine.Defaults().WithSteps([]engine.Step{{Name: "Plan", Repeat: 2}, {Name: "read, twice"}, {Name: "1"}, {Name: "last", Needs: []string{"Plan"}}})
	if err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string][]string{
		"plan, 3, PLAN,": {"Plan", "read, twice"},
		"read, twice":    {"read, twice"},
		"2":              {"Plan"},
		"1":              {"1"},
		"None":           {},
		"previous":       nil,
	} {
		edited, err := SetNeeds(s, 4, typed)
		if got := edited.StepAt(4).Needs; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %#v and %v, want %#v", typed, got, err, want)
		}
	}
	for _, typed := range []string{"last", "5", "6", "0", "-1", ",", "plan, none"} {
		if edited, err := SetNeeds(s, 4, typed); err == nil || !edited.Equal(s) {
			t.Errorf("%q is accepted", typed)
		}
	}
}
