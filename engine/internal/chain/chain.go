package engine

import (
	"fmt"
	"math/big"
	"math/bits"

	"github.com/agentodds/agentodds/internal/text"
)

// A chain is the settings laid out step by step. It is all that the closed
// form and the simulation have in common.
type chain struct {
	settings Settings
	links    []link
	restarts int
}

// A link is one step in its place in the chain.
type link struct {
	*rules
	copy       int  // which of the named step's copies, from 0
	age        int  // earlier steps in the same context
	resume     int  // where a restart from this step begins
	checkpoint bool // a checkpoint follows
	replanned  int  // steps that a replan plans anew; 0 where there are no replans
}

// rules are the per-step settings, with a step's own values in place.
type rules struct {
	step                                            *Step // nil in an even chain
	retries, fallbacks, replans, policy, write      int
	jitter                                          bool
	success, recall, sharedCause, falseAlarm        float64
	retrySuccess, fallbackSuccess, replanSuccess    float64
	overlap, dependencyShare, misclassify, lostAck  float64
	backoff, outage, attemptSeconds, failureSeconds float64
	attemptCost, checkCost                          float64
	fallbackCost, replanCost                        float64
}

func newRules(s *Settings, step *Step) *rules {
	v := s.values
	if step != nil {
		for k, own := range step.Own {
			v[k] = own
		}
	}
	if v[FailureSeconds] == Unset {
		v[FailureSeconds] = v[AttemptSeconds]
	}
	return &rules{
		step: step, retries: int(v[Retries]), fallbacks: int(v[Fallbacks]), replans: int(v[Replans]),
		policy: int(v[Policy]), write: int(v[Write]), jitter: v[Jitter] == 1,
		success: v[StepSuccess], recall: v[Recall], sharedCause: v[SharedCause], falseAlarm: v[FalseAlarm],
		retrySuccess: v[RetrySuccess], fallbackSuccess: v[FallbackSuccess], replanSuccess: v[ReplanSuccess],
		overlap: v[FallbackOverlap], dependencyShare: v[DependencyShare], misclassify: v[Misclassify], lostAck: v[LostAck],
		backoff: v[Backoff], outage: v[Outage], attemptSeconds: v[AttemptSeconds], failureSeconds: v[FailureSeconds],
		attemptCost: v[AttemptCost], checkCost: v[CheckCost], fallbackCost: v[FallbackCost], replanCost: v[ReplanCost],
	}
}

func newChain(s Settings) *chain {
	c := &chain{settings: s, links: make([]link, 0, s.count(Steps)), restarts: s.count(Restarts)}
	if s.named == nil {
		c.extend(newRules(&s, nil), s.count(Steps), false)
	}
	for i := range s.named {
		step := &s.named[i]
		c.extend(newRules(&s, step), step.Repeat, step.Checkpoint)
	}
	if s.uses(Replans) {
		c.countReplanned()
	}
	return c
}

func (c *chain) extend(r *rules, copies int, checkpointAfter bool) {
	every, fresh := c.settings.count(Checkpoint), c.settings.values[FreshContext] == 1
	for n := range copies {
		i := len(c.links)
		l := link{rules: r, copy: n, age: i, resume: i}
		l.checkpoint = every > 0 && (i+1)%every == 0 || checkpointAfter && n == copies-1
		if i > 0 && !c.links[i-1].checkpoint {
			l.resume = c.links[i-1].resume
		}
		if fresh {
			l.age = i - l.resume
		}
		c.links = append(c.links, l)
	}
}

func (c *chain) countReplanned() {
	if c.settings.named == nil {
		for i := range c.links {
			c.links[i].replanned = len(c.links) - i
		}
		return
	}
	for i, set := range c.dependents() {
		for _, word := range set.Bits() {
			c.links[i].replanned += bits.OnesCount(uint(word))
		}
	}
}

// dependents returns, as a set of bits for each step, the step itself and all
// that need it, directly or not.
func (c *chain) dependents() []big.Int {
	needs := make([][]int, len(c.links))
	lastCopy := map[string]int{}
	for i, l := range c.links {
		if l.step == nil || l.step.Needs == nil {
			needs[i] = []int{max(i-1, 0)}
		} else {
			for _, name := range l.step.Needs {
				needs[i] = append(needs[i], lastCopy[text.Fold(name)])
			}
		}
		if l.step != nil && l.copy == l.step.Repeat-1 {
			lastCopy[text.Fold(l.step.Name)] = i
		}
	}
	sets := make([]big.Int, len(c.links))
	for i := len(sets) - 1; i >= 0; i-- {
		sets[i].SetBit(&sets[i], i, 1)
		for _, need := range needs[i] {
			sets[need].Or(&sets[need], &sets[i])
		}
	}
	return sets
}

// name is what step i is called, or "" if it has only a number.
func (c *chain) name(i int) string {
	switch l := c.links[i]; {
	case l.step == nil:
		return c.settings.label(i)
	case l.step.Repeat > 1:
		return fmt.Sprintf("%s %d/%d", l.step.Name, l.copy+1, l.step.Repeat)
	case l.step.Name == fmt.Sprintf("step %d", i+1):
		return ""
	default:
		return l.step.Name
	}
}

// A class is the easy tasks or the hard ones.
type class struct{ share, factor float64 }

func (c *chain) classes() []class {
	hard := class{c.settings.values[HardShare], c.settings.values[HardFactor]}
	switch {
	case hard.share == 0 || hard.factor == 1:
		return []class{{1, 1}}
	case hard.share == 1:
		return []class{hard}
	}
	return []class{{1 - hard.share, 1}, hard}
}

// failure is q: the chance that the first attempt at step i fails.
func (c *chain) failure(i int, factor float64) float64 {
	l, v := &c.links[i], &c.settings.values
	return min(1, ((1-l.success)*v[FailureScale]+v[Drift]*float64(l.age))*factor)
}

// checkpointCost is what is paid after step i.
func (c *chain) checkpointCost(i int) float64 {
	if !c.links[i].checkpoint || i == len(c.links)-1 {
		return 0
	}
	return c.settings.values[CheckpointCost]
}

// idealCost is the cost of a path with no failure.
func (c *chain) idealCost() float64 {
	cost := 0.0
	for i, l := range c.links {
		cost += l.attemptCost + l.checkCost + c.checkpointCost(i)
	}
	return cost
}
