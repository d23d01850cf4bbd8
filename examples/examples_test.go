// Package examples holds synthetic runs of a refund agent and a support agent, and the dice that made them.
package examples

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the example files again")

// An agent has three tries at each of its steps.
type agent struct {
	dice *rand.Rand
	// checksAmount says that it reads what was paid before it refunds.
	checksAmount bool
}

const tasks, trials, tries = 60, 3, 3

func (a agent) runs() string {
	var b strings.Builder
	b.WriteString("task,trial,step,error,tokens,outcome\n")
	for task := 1; task <= tasks; task++ {
		for trial := 1; trial <= trials; trial++ {
			calls, outcome := a.run(task)
			for i, call := range calls {
				fmt.Fprintf(&b, "order-%d,%d,%s,%d,", task, trial, call, 400+10*a.dice.IntN(60))
				if i == len(calls)-1 {
					b.WriteString(outcome)
				}
				b.WriteString("\n")
			}
		}
	}
	return b.String()
}

// run gives each call as "step,error". Every fourth order had a discount, which the agent tends to overlook.
func (a agent) run(task int) (calls []string, outcome string) {
	chanceToOverlook := 0.8
	if a.checksAmount {
		chanceToOverlook = 0.15
	}
	overlooksDiscount := task%4 == 0 && a.dice.Float64() < chanceToOverlook
	for _, step := range []string{"find_order", "read_policy", "issue_refund", "send_email"} {
		worked := false
		for try := 0; try < tries && !worked; try++ {
			message := ""
			switch {
			case step == "issue_refund" && overlooksDiscount:
				message = fmt.Sprintf("refund of %d exceeds the %d paid", 40+task, 30+task)
			case step == "find_order" && a.dice.Float64() < 0.2:
				message = "timed out after 30 s"
			}
			calls = append(calls, step+","+message)
			worked = message == ""
		}
		if !worked {
			return calls, "fail"
		}
	}
	if a.dice.Float64() < 0.07 { // it misread the policy, and nothing complained
		return calls, "fail"
	}
	return calls, "pass"
}

func TestTheFilesComeFromTheseDice(t *testing.T) {
	for name, want := range map[string]string{
		"synthetic-before.csv":    agent{dice: rand.New(rand.NewPCG(1, 0))}.runs(),
		"synthetic-after.csv":     agent{dice: rand.New(rand.NewPCG(2, 0)), checksAmount: true}.runs(),
		"synthetic-support.jsonl": supportRuns(rand.New(rand.NewPCG(3, 0))),
	} {
		if *update {
			if err := os.WriteFile(name, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s is not what the dice give; run go test ./examples -update (%v)", name, err)
		}
	}
}
