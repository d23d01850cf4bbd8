package answer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/stats"
)

// AgentName is that of a set, for a sentence or a label.
func AgentName(p project.Project, agent int) string { return setName(p.Sets()[agent].Name) }

func triesInWords(tries int) string {
	if tries == 1 {
		return "once"
	}
	return "up to " + numfmt.Count(tries) + " times"
}

// policyInWords gives "small up to 2 times, then large once".
func policyInWords(p project.Project, one policy.Policy) string {
	words := "the agent " + triesInWords(one.Tries)
	if len(p.Sets()) > 1 {
		words = AgentName(p, one.Agent) + " " + triesInWords(one.Tries)
	}
	if one.HasThen() {
		words += ", then " + AgentName(p, one.Then) + " " + triesInWords(one.ThenTries)
	}
	return words
}

func stageName(p project.Project, agent, tries int) string {
	if tries == 1 {
		return AgentName(p, agent)
	}
	return fmt.Sprint(AgentName(p, agent), " ×", tries)
}

// policyName gives "small ×2, then large, recall 80%".
func policyName(p project.Project, one policy.Policy) string {
	parts := []string{stageName(p, one.Agent, one.Tries)}
	if len(p.Sets()) == 1 && one != policy.Once(0, policy.Review{}) {
		parts[0] = numfmt.Plural(one.Tries, "try", "tries")
	}
	if one.HasThen() {
		parts = append(parts, "then "+stageName(p, one.Then, one.ThenTries))
	}
	for _, k := range one.Keys(1)[1:] {
		if one.Get(k) != 0 {
			parts = append(parts, strings.TrimPrefix(k.Title(), "Review ")+" "+PolicyValue(p, one, k))
		}
	}
	return strings.Join(parts, ", ")
}

// PinName is the one or two sliders that have moved since the last pin, or else the whole policy.
func PinName(p project.Project) string {
	now, pins := p.Policy(), p.Replay.Pins
	if len(pins) == 0 || pins[len(pins)-1].Policy.Review.Measured != now.Review.Measured {
		return policyName(p, now)
	}
	var parts []string
	for _, k := range movedKeys(p, pins[len(pins)-1].Policy, now) {
		parts = append(parts, sliderInWords(p, now, k))
	}
	if len(parts) == 0 || len(parts) > 2 || pins[len(pins)-1].Policy.Agent != now.Agent {
		return policyName(p, now)
	}
	return strings.Join(parts, ", ")
}

func sliderInWords(p project.Project, one policy.Policy, k policy.Key) string {
	switch {
	case k == policy.Tries:
		return numfmt.Plural(one.Tries, "try", "tries")
	case k == policy.Then && !one.HasThen():
		return "no second agent"
	case k == policy.Then, k == policy.ThenTries:
		return "then " + stageName(p, one.Then, one.ThenTries)
	}
	return strings.ToLower(k.Title()) + " " + PolicyValue(p, one, k)
}

// movedKeys has the second agent's tries only where that is the same agent.
func movedKeys(p project.Project, from, to policy.Policy) []policy.Key {
	return slices.DeleteFunc(to.Keys(len(p.Sets())), func(k policy.Key) bool {
		goesWithoutSaying := k == policy.ThenTries && from.Get(policy.Then) != to.Get(policy.Then)
		return from.Get(k) == to.Get(k) || goesWithoutSaying
	})
}

// PolicyValue writes that of one slider.
func PolicyValue(p project.Project, one policy.Policy, k policy.Key) string {
	switch value := one.Get(k); {
	case k == policy.Then && !one.HasThen():
		return "nobody"
	case k == policy.Agent, k == policy.Then:
		return AgentName(p, int(value))
	case k == policy.Recall, k == policy.FalseAlarm:
		return doc.PercentLabel(value)
	default:
		return numfmt.Compact(value)
	}
}

// PolicyChanges lists the sliders that differ, as "tries 1 → 2".
func PolicyChanges(p project.Project, from, to policy.Policy) (changes []string) {
	if from.Review.Measured != to.Review.Measured {
		return []string{"another review"}
	}
	for _, k := range movedKeys(p, from, to) {
		switch {
		case k == policy.Then && to.HasThen():
			changes = append(changes, "handing on to "+stageName(p, to.Then, to.ThenTries))
		case k == policy.Then:
			changes = append(changes, "no longer handing on to "+AgentName(p, from.Then))
		default:
			changes = append(changes, strings.ToLower(k.Title())+" "+PolicyValue(p, from, k)+" → "+PolicyValue(p, to, k))
		}
	}
	return changes
}

func ratesInWords(r policy.Review) string {
	return fmt.Sprintf("flags %s of wrong results and %s of right ones", doc.PercentLabel(r.Recall), doc.PercentLabel(r.FalseAlarm))
}

func reviewInWords(r policy.Review, unit string) string {
	words := "no review"
	switch {
	case r.Measured:
		words = "the recorded judge, which passes a score of " + numfmt.Short(r.Mark) + " or more"
	case r.Flags():
		words = "an assumed review that " + ratesInWords(r)
	case r.Cost > 0:
		words = "a review that flags nothing"
	}
	if r.Cost > 0 {
		words += ", at " + numfmt.Short(r.Cost) + " " + unit + " each"
	}
	return words
}

// isAsRecorded reports whether a result is that of one try with no review.
func isAsRecorded(r *replay.Result) bool {
	return r.Runs.Value == 1 && r.Gain.Value == 0 && r.Price == r.PriceAsRecorded && math.Abs(r.SilentWrong.Value-r.WrongAsRecorded) < 1e-9
}

// signedEstimate gives "+15.6 (+12.2 to +19.0)", in points.
func signedEstimate(e stats.Estimate) string {
	return numfmt.SignedPoints(e.Value) + numfmt.Bracketed(e.Low, e.High, numfmt.SignedPoints)
}

// ToneOfChange is plain unless the whole interval is on one side of 0.
func ToneOfChange(e stats.Estimate) doc.Tone {
	switch {
	case e.Low > 0:
		return doc.Good
	case e.High < 0:
		return doc.Bad
	}
	return doc.Plain
}

// PriceInWords gives "1.29M tokens a task, 2 times one try".
func PriceInWords(r *replay.Result, unit string) string {
	words := numfmt.Compact(r.Price) + " " + unit + " a task"
	if unit == "runs" && r.Price == 1 {
		return "1 run a task"
	}
	if times := r.Price / r.PriceAsRecorded; unit != "runs" && r.PriceAsRecorded > 0 && times >= 1.005 {
		words += ", " + numfmt.Short(numfmt.Significant(times, 3)) + " times one try"
	}
	return words
}
