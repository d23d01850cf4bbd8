package stepedit

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
)

func pipeline(t *testing.T) engine.Settings {
	s, err := engine.Defaults().WithSteps([]engine.Step{
		{Name: "read"},
		{Name: "find"},
		{Name: "check", Repeat: 2, Needs: []string{"Read"}, Own: map[engine.Key]float64{engine.StepSuccess: 0.5}},
		{Name: "price", Needs: []string{"find", "check"}, Checkpoint: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func spelt(s engine.Settings) string {
	var words []string
	for _, step := range s.NamedSteps() {
		word := step.Name
		if step.Repeat > 1 {
			word += fmt.Sprint("×", step.Repeat)
		}
		if success, own := step.Own[engine.StepSuccess]; own {
			word += fmt.Sprint("@", success)
		}
		if step.Needs != nil {
			word += fmt.Sprint(step.Needs)
		}
		if step.Checkpoint {
			word += "▼"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func outcome(s engine.Settings, err error) string {
	if err != nil {
		return err.Error()
	}
	return spelt(s)
}

func outcomeAt(s engine.Settings, position int, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(spelt(s), " at ", position)
}

func TestEdits(t *testing.T) {
	s := pipeline(t)
	even, _ := engine.Defaults().With(engine.Steps, 3)
	full, _ := engine.Defaults().With(engine.Steps, 1000)
	one, _ := engine.Defaults().With(engine.Steps, 1)
	for _, c := range [][2]string{
		{outcome(New(s, " plan,search , ,answer,")), "plan search answer"},
		{outcome(New(s, " , ")), "name at least one step, as in: plan, search, answer"},
		{outcomeAt(Add(s, 2, "wait")), "read find check×2@0.5[Read] wait price[find check]▼ at 4"},
		{outcomeAt(Add(even.WithLabels([]string{"a"}), 0, "b")), "a b step 2 step 3 at 1"},
		{outcomeAt(Add(s, 0, "find")), `"price": needs "find", but 2 earlier steps have that name`},
		{outcomeAt(Add(full, 0, "more")), `"step 1000": this takes the chain past its limit of 1,000 steps`},
		{outcome(Rename(s, 0, "parse")), "parse find check×2@0.5[parse] price[find check]▼"},
		{outcome(Rename(s, 3, "count")), "read find count×2@0.5[Read] price[find count]▼"},
		{outcome(Rename(s, 1, "read")), `"check": needs "Read", but 2 earlier steps have that name`},
		{outcomeAt(Move(s, 3, -1)), "read check×2@0.5[Read] find price[find check]▼ at 2"},
		{outcomeAt(Move(s, 1, 1)), "read check×2@0.5[Read] find price[find check]▼ at 3"},
		{outcomeAt(Move(s, 4, -1)), `"price" needs "check", and so must come after it`},
		{outcomeAt(Move(s, 0, -1)), "the step is first already"},
		{outcomeAt(Move(s, 4, 1)), "the step is last already"},
		{outcome(Remove(s, 2)), "read find check@0.5[Read] price[find check]▼"},
		{outcome(Remove(s, 1)), "read check×2@0.5[Read] price[check read]▼"},
		{outcome(Remove(s, 0)), "find check×2@0.5[] price[find check]▼"},
		{outcome(Remove(one, 0)), "a task needs at least one step"},
		{spelt(s), "read find check×2@0.5[Read] price[find check]▼"},
	} {
		if c[0] != c[1] {
			t.Errorf("got  %s\nwant %s", c[0], c[1])
		}
	}
}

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
