package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/replay"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// A Replay is the policy that a user has put to the runs, with its pins. The zero Replay has the runs as recorded.
type Replay struct {
	Policy   policy.Policy
	Pins     []scenarios.Pin
	Baseline int
}

// IsSet reports whether a policy has been chosen or pinned.
func (r Replay) IsSet() bool { return r.Policy.IsSet() || len(r.Pins) > 0 }

// Trials has the runs of all the sets, by task. There must be some.
func (p Project) Trials() *replay.Trials {
	r := p.recording
	r.layingOut.Do(func() {
		var agents []replay.Agent
		for _, set := range r.sets {
			review := cmp.Or(set.Figures.Review, &analysis.Review{})
			agents = append(agents, replay.Agent{Set: set.Set, FirstTrialsOnly: set.Figures.FirstTrials != nil, GradedByVerdict: review.GradedByVerdict})
		}
		r.trials = replay.New(agents)
	})
	return r.trials
}

// RecordedReview is the judge's, if some set has one beside its outcomes. Otherwise it is none.
func (p Project) RecordedReview() policy.Review {
	for _, set := range p.Sets() {
		if review := set.Figures.Review; review != nil && review.Right+review.Wrong > 0 {
			return policy.Review{Measured: true, Mark: review.Mark}
		}
	}
	return policy.Review{}
}

// Policy is the one that has been chosen, or else one try of the open set. It is zero with no runs.
func (p Project) Policy() policy.Policy {
	if p.recording == nil {
		return policy.Policy{}
	}
	return cmp.Or(p.Replay.Policy, policy.Once(p.open, p.RecordedReview()))
}

// BestSet is the place of the one that succeeds most, among those with many tasks. With no outcomes it is the last.
func (p Project) BestSet() int {
	best, most, mostTasks := len(p.Sets())-1, -1.0, 0
	for _, set := range p.Sets() {
		mostTasks = max(mostTasks, set.Figures.JudgedTasks())
	}
	for i, set := range p.Sets() {
		if success := set.Figures.Success; success != nil && success.Value > most && 2*set.Figures.JudgedTasks() >= mostTasks {
			best, most = i, success.Value
		}
	}
	return best
}

// MovedTo is the project's replay, for a project with other readings of its sets. They are told by their names.
// What has lost an agent is left out.
func (p Project) MovedTo(later Project) (moved Replay) {
	place := func(agent int) int {
		name := p.Sets()[agent].Original().Name
		return slices.IndexFunc(later.Sets(), func(set *Set) bool { return set.Original().Name == name })
	}
	move := func(old policy.Policy) policy.Policy {
		if !old.IsSet() {
			return old
		}
		old.Agent = place(old.Agent)
		if old.HasThen() {
			old.Then = place(old.Then)
		}
		if !old.IsAmong(len(later.Sets())) {
			return policy.Policy{}
		}
		return old
	}
	moved.Policy = move(p.Replay.Policy)
	for i, pin := range p.Replay.Pins {
		pin.Policy = move(pin.Policy)
		if pin.Policy.IsSet() && i == p.Replay.Baseline {
			moved.Baseline = len(moved.Pins)
		}
		if pin.Policy.IsSet() {
			moved.Pins = append(moved.Pins, pin)
		}
	}
	return moved
}

// A Replayed is a policy with its figures, or with why it has none.
type Replayed struct {
	Policy policy.Policy
	Result *replay.Result
	Err    error
}

// Replayed counts one policy.
func (p Project) Replayed(one policy.Policy) Replayed {
	result, err := p.Trials().Replay(one)
	return Replayed{one, result, err}
}

// Replays are the project's policy and its pins, counted. They never change.
type Replays struct {
	// Project has the runs that they were counted in.
	Project Project
	Now     Replayed
	Pins    []Replayed
	// Search is under the policy's review, and Profiles have the outcomes at each stop of its sliders. Both are nil until Surveyed.
	Search   *replay.Search
	Profiles map[policy.Key][]replay.Outcomes
	// LeftOut counts the tasks that lack the trials for the policy, once Surveyed.
	LeftOut int
}

// Replays counts the policy and the pins. There must be runs.
func (p Project) Replays() *Replays {
	r := &Replays{Project: p, Now: p.Replayed(p.Policy())}
	for _, pin := range p.Replay.Pins {
		r.Pins = append(r.Pins, p.Replayed(pin.Policy))
	}
	return r
}

// Trials are what they were counted in.
func (r *Replays) Trials() *replay.Trials { return r.Project.Trials() }

// Surveyed adds what the other policies would give.
func (r *Replays) Surveyed() *Replays {
	surveyed, trials, now := *r, r.Trials(), r.Now.Policy
	surveyed.Search = trials.Search(now.Review)
	unshared, tooFew := trials.LeftOut(now)
	surveyed.LeftOut = len(unshared) + len(tooFew)
	surveyed.Profiles = map[policy.Key][]replay.Outcomes{}
	for _, k := range now.Keys(trials.Agents()) {
		if k == policy.Agent || k == policy.Then || k == policy.Cost {
			continue
		}
		for _, stop := range trials.Stops(now, k) {
			surveyed.Profiles[k] = append(surveyed.Profiles[k], trials.Outcomes(now.With(k, stop)))
		}
	}
	return &surveyed
}

// RunsName is that of all the sets together.
func (p Project) RunsName() string {
	sets := p.Sets()
	if len(sets) < 2 {
		return p.Name
	}
	isElsewhere := func(set *Set) bool { return len(set.Runs) == 0 || set.Runs[0].Source != sets[0].Runs[0].Source }
	if p.forAudience || slices.ContainsFunc(sets, isElsewhere) {
		return "recorded runs"
	}
	return NameOf(sets[0].Runs[0].Source)
}

// FindSet gives the place of the set with that name, in any case, or of the only one whose name holds it.
func (p Project) FindSet(name string) (int, error) {
	var names, holding []string
	name = text.ShortenMiddle(mask.Name(strings.TrimSpace(name)), 80)
	for _, set := range p.Sets() {
		names = append(names, set.Name)
		if strings.Contains(strings.ToLower(set.Name), strings.ToLower(name)) {
			holding = append(holding, set.Name)
		}
	}
	place := slices.Index(names, name)
	if place < 0 {
		place = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	switch {
	case place >= 0:
		return place, nil
	case len(holding) == 1:
		return slices.Index(names, holding[0]), nil
	case len(names) == 1:
		return 0, fmt.Errorf("the runs are one set, %s; split them with --by COLUMN, or --by file", names[0])
	case len(holding) > 1:
		return 0, fmt.Errorf("%q could be %s", text.Clean(name), text.Shorten(text.List(holding, "or"), 200))
	}
	return 0, fmt.Errorf("no set is called %q; the nearest is %s", text.Clean(name), text.Nearest(name, names))
}

// ComparesPolicies reports whether there are pinned policies that ask more than how the sets differ.
func (p Project) ComparesPolicies() bool {
	asksMore := func(one policy.Policy) bool { return one != policy.Once(one.Agent, p.RecordedReview()) }
	pinAsksMore := func(pin scenarios.Pin) bool { return asksMore(pin.Policy) }
	return len(p.Replay.Pins) > 0 && (len(p.Sets()) == 1 || asksMore(p.Policy()) || slices.ContainsFunc(p.Replay.Pins, pinAsksMore))
}
