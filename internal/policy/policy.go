// Package policy says what is to be replayed on recorded runs. It knows nothing of them, so that pins and slides can hold one.
package policy

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/text"
)

// A Policy runs an agent up to Tries times, and then another up to ThenTries times, until the review passes a result.
// An agent is the place of a set of runs, from 0. The zero Policy is none.
type Policy struct {
	Agent     int    `json:"agent"`
	Tries     int    `json:"tries"`
	Then      int    `json:"then,omitempty"`
	ThenTries int    `json:"then_tries,omitempty"` // 0 if no agent follows
	Review    Review `json:"review"`
}

// A Review sees each result. The zero Review passes all that were not stopped, as the runs were recorded.
type Review struct {
	// Measured takes each run's own score, which passes at Mark or more. Otherwise Recall and FalseAlarm are assumed.
	Measured   bool    `json:"measured,omitempty"`
	Mark       float64 `json:"mark,omitempty"`
	Recall     float64 `json:"recall,omitempty"`
	FalseAlarm float64 `json:"false_alarm,omitempty"`
	// Cost is in the runs' money, or else in tokens.
	Cost    float64 `json:"cost,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
}

// Once is one try of an agent.
func Once(agent int, review Review) Policy { return Policy{Agent: agent, Tries: 1, Review: review} }

// IsSet is false of the zero Policy.
func (p Policy) IsSet() bool { return p.Tries > 0 }

// HasThen reports whether a second agent follows.
func (p Policy) HasThen() bool { return p.ThenTries > 0 }

// Agents lists the one or two that it runs.
func (p Policy) Agents() []int {
	if p.HasThen() {
		return []int{p.Agent, p.Then}
	}
	return []int{p.Agent}
}

// IsAmong reports whether the policy is one that so many agents could have. Any file may have been edited.
func (p Policy) IsAmong(agents int) bool {
	r := p.Review
	isAgent := func(place int) bool { return place >= 0 && place < agents }
	areShares := min(r.Recall, r.FalseAlarm) >= 0 && max(r.Recall, r.FalseAlarm) <= 1
	arePrices := min(r.Cost, r.Seconds) >= 0 && max(r.Cost, r.Seconds) <= MostCost
	return p.IsSet() && isAgent(p.Agent) && isAgent(p.Then) && p.ThenTries >= 0 && (!p.HasThen() || p.Then != p.Agent) && areShares && arePrices
}

// MostCost is that of one review.
const MostCost = 1e12

// Flags reports whether the review can flag a result that was not stopped.
func (r Review) Flags() bool { return r.Measured || r.Recall > 0 || r.FalseAlarm > 0 }

// ParseCost reads that of a review, which may be in thousands or millions, as 20k.
func ParseCost(typed string) (float64, error) {
	digits, scale := strings.TrimLeft(numparse.Plain(typed), "$€£"), 1.0
	if rest, found := strings.CutSuffix(strings.ToLower(digits), "k"); found {
		digits, scale = rest, 1e3
	} else if rest, found := strings.CutSuffix(digits, "M"); found {
		digits, scale = rest, 1e6
	}
	cost, err := numparse.Number(digits, numparse.Unstated)
	switch {
	case errors.Is(err, numparse.ErrAmbiguous):
		return 0, fmt.Errorf("a review's cost of %s %w", digits, err)
	case err != nil || cost < 0 || cost*scale > MostCost:
		return 0, fmt.Errorf("a review's cost must be a number from 0 to a trillion, such as 0.02 or 20k, not %q", text.Shorten(typed, 40))
	}
	return cost * scale, nil
}

// CanLose reports whether the review can flag a right result.
func (r Review) CanLose() bool { return r.Measured || r.FalseAlarm > 0 }
