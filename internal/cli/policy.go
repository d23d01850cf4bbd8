package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/replay"
)

// policyFlags say what to replay on recorded runs. The review's are those of the settings with the same names.
type policyFlags struct {
	source           *sourceFlags
	agent, then      string
	tries, thenTries int
}

// reviewKeys are the settings whose flags, on recorded runs, are the replay's.
var reviewKeys = []engine.Key{engine.ReviewRecall, engine.ReviewFalseAlarm, engine.ReviewCost, engine.ReviewSeconds}

var agentFlags = []string{"agent", "tries", "then", "then-tries"}

// addReview gives the command's review flags to the replay, where it opens recorded runs.
func (f *sourceFlags) addReview() { f.policy = &policyFlags{source: f} }

// addPolicy is addReview, with flags for the agents and their tries.
func (f *sourceFlags) addPolicy() {
	f.addReview()
	flags := f.cmd.Flags()
	flags.StringVar(&f.policy.agent, "agent", "", "recorded runs: the `NAME` of the set that runs first (default: the one that succeeds most)")
	flags.IntVar(&f.policy.tries, "tries", 1, "recorded runs: run it up to `N` times, until the review passes a result")
	flags.StringVar(&f.policy.then, "then", "", "recorded runs: the `NAME` of the set that takes a task once all those tries are flagged")
	flags.IntVar(&f.policy.thenTries, "then-tries", 1, "recorded runs: run that one up to `N` times")
}

func (f *policyFlags) given(flag string) bool { return f.source.cmd.Flags().Changed(flag) }

// namesAgents reports whether a flag is given that only a replay has. The receiver may be nil.
func (f *policyFlags) namesAgents() bool { return f != nil && slices.ContainsFunc(agentFlags, f.given) }

// isGiven reports whether the command line asks for a replay.
func (f *policyFlags) isGiven() bool {
	return f.source.onlyReplays || f.namesAgents() || f.source.reviewsRuns && (slices.ContainsFunc(reviewKeys, f.source.given) || f.given("review-mark"))
}

// apply returns the project with the flags in its policy.
func (f *policyFlags) apply(p project.Project) (project.Project, error) {
	if f == nil || !f.isGiven() {
		return p, nil
	}
	if p.Current() == nil {
		return p, errors.New("a replay needs recorded runs, and there are none here; `agentodds run` prints a scenario")
	}
	one := cmp.Or(p.Replay.Policy, policy.Once(p.BestSet(), p.RecordedReview()))
	if err := cmp.Or(f.setReview(p, &one.Review), f.setAgents(p, &one)); err != nil {
		return p, err
	}
	p.Replay.Policy = one
	if p.IsOfFiles() {
		p = p.Opening(one.Agent)
	}
	return p, nil
}

func (f *policyFlags) setReview(p project.Project, review *policy.Review) (err error) {
	assumes := f.source.given(engine.ReviewRecall) || f.source.given(engine.ReviewFalseAlarm)
	switch mark, _ := readMark("", f.source.reading.reviewMark); { // it has been checked
	case mark != nil && assumes:
		return errors.New("--review-mark is for a review that the runs record, and --review-recall and --review-false-alarm for an assumed one: give one or the other")
	case mark != nil && !p.RecordedReview().Measured:
		return errors.New("--review-mark needs runs that have both a review and an outcome; name the review with --review-attr, or assume one with --review-recall")
	case mark != nil:
		*review = policy.Review{Measured: true, Mark: *mark, Cost: review.Cost, Seconds: review.Seconds}
	case assumes:
		review.Measured, review.Mark = false, 0
	}
	for i, value := range []*float64{&review.Recall, &review.FalseAlarm, &review.Cost, &review.Seconds} {
		if k := reviewKeys[i]; f.source.given(k) && err == nil {
			*value, err = readReviewFlag(&f.source.parser, k, f.source.cmd.Flags().Lookup(flagName(k)).Value.String())
		}
	}
	if err == nil && review.Cost > 0 && !p.Trials().HasSpent {
		return fmt.Errorf("--review-cost: %w", replay.ErrUnpriced)
	}
	return err
}

func readReviewFlag(parser *engine.Parser, k engine.Key, typed string) (float64, error) {
	if k == engine.ReviewCost {
		return policy.ParseCost(typed)
	}
	value, err := parser.Value(k, typed)
	return max(value, 0), err // a recall of "none" is 0
}

func (f *policyFlags) setAgents(p project.Project, one *policy.Policy) (err error) {
	if f.given("agent") {
		one.Agent, err = p.FindSet(f.agent)
		if err != nil {
			return fmt.Errorf("--agent: %w", err)
		}
	}
	if f.given("then") {
		one.Then, err = p.FindSet(f.then)
		if err != nil {
			return fmt.Errorf("--then: %w", err)
		}
		one.ThenTries = f.thenTries
	}
	if f.given("tries") {
		one.Tries = f.tries
	}
	switch {
	case f.given("tries") && f.tries < 1, f.given("then-tries") && f.thenTries < 1:
		return errors.New("--tries and --then-tries must be 1 or more")
	case f.given("then-tries") && !one.HasThen():
		return errors.New("--then-tries needs --then, which names the agent that follows")
	case one.HasThen() && one.Then == one.Agent:
		return fmt.Errorf("--then names %s, which runs first: name another with --agent, or raise --tries", answer.AgentName(p, one.Agent))
	case f.given("then-tries"):
		one.ThenTries = f.thenTries
	}
	if f.namesAgents() {
		return checkPolicy(p, *one)
	}
	return nil
}

// checkPolicy names the agent that an error is about, where there are several.
func checkPolicy(p project.Project, one policy.Policy) error {
	trials := p.Trials()
	for i, agent := range one.Agents() {
		alone := policy.Policy{Agent: agent, Tries: [...]int{one.Tries, one.ThenTries}[i], Review: one.Review}
		if err := trials.Check(alone); err != nil && len(p.Sets()) > 1 {
			return ofSet(answer.AgentName(p, agent), err)
		}
	}
	return trials.Check(one)
}
