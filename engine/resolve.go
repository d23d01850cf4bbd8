package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/chain"
	"github.com/agentodds/agentodds/internal/text"
)

const (
	maxSteps    = 1000
	maxRetries  = chain.MaxRetries
	maxRestarts = chain.MaxRestarts
	maxBranches = chain.MaxBranches
	minute      = 60 // seconds
)

// The values of Policy and Write, which number their choices as the chain does.
const (
	retryFirst  = float64(chain.RetryFirst)
	replanFirst = float64(chain.ReplanFirst)
	triage      = float64(chain.Triage)
	writeNone   = float64(chain.NoWrite)
	writeKeyed  = float64(chain.Keyed)
	writeBlind  = float64(chain.Blind)
)

// keyValues hold a value for every key.
type keyValues [keyCount]float64

func (v *keyValues) stepRules() chain.Rules {
	failureSeconds := v[FailureSeconds]
	if failureSeconds == Unset {
		failureSeconds = v[AttemptSeconds]
	}
	return chain.Rules{
		Success:         v[StepSuccess],
		Recall:          v[Recall],
		SharedCause:     v[SharedCause],
		FalseAlarm:      v[FalseAlarm],
		Policy:          chain.Policy(v[Policy]),
		Retries:         int(v[Retries]),
		Fallbacks:       int(v[Fallbacks]),
		Replans:         int(v[Replans]),
		RetrySuccess:    v[RetrySuccess],
		FallbackSuccess: v[FallbackSuccess],
		ReplanSuccess:   v[ReplanSuccess],
		FallbackOverlap: v[FallbackOverlap],
		DependencyShare: v[DependencyShare],
		Misclassify:     v[Misclassify],
		Backoff:         v[Backoff],
		Outage:          v[Outage],
		Jitter:          v[Jitter] == 1,
		Write:           chain.Write(v[Write]),
		LostAck:         v[LostAck],
		AttemptCost:     v[AttemptCost],
		CheckCost:       v[CheckCost],
		FallbackCost:    v[FallbackCost],
		ReplanCost:      v[ReplanCost],
		AttemptSeconds:  v[AttemptSeconds],
		FailureSeconds:  failureSeconds,
		TimesOut:        v[FailureSeconds] != Unset,
		TimeSigma:       math.Log(v[TimeSpread]),
		BackoffCap:      v[BackoffCap],
		Branches:        int(v[Branches]),
		Quorum:          int(v[Quorum]),
		Vote:            v[Vote] == 1,
		Review:          v.review(),
	}
}

func (v *keyValues) review() chain.Review {
	if v[ReviewRecall] == Unset {
		return chain.Review{}
	}
	return chain.Review{IsSet: true, Recall: v[ReviewRecall], FalseAlarm: v[ReviewFalseAlarm], Cost: v[ReviewCost], Seconds: v[ReviewSeconds]}
}

func (v *keyValues) taskRules() chain.TaskRules {
	return chain.TaskRules{
		Restarts:        int(v[Restarts]),
		CheckpointEvery: int(v[Checkpoint]),
		CheckpointCost:  v[CheckpointCost],
		FailureScale:    v[FailureScale],
		Drift:           v[Drift],
		FreshContext:    v[FreshContext] == 1,
		HardShare:       v[HardShare],
		HardFactor:      v[HardFactor],
		TaskSpread:      v[TaskSpread],
		Snowball:        v[Snowball],
		Parallel:        v[Parallel] == 1,
		Compensate:      v[Compensate] == 1,
		LossWrong:       v[LossWrong],
		LossGivenUp:     v[LossGivenUp],
		RetryPool:       int(v[RetryPool]),
		LostUpdates:     v[LostUpdates],
		Breaker:         v[Breaker] == 1,
		Budget:          v[Budget],
		Deadline:        v[Deadline],
		Reserve:         v[Reserve],
		EconomyCost:     v[EconomyCost],
		EconomyFactor:   v[EconomyFactor],
		Load:            v.load(),
	}
}

func (v *keyValues) load() chain.Load {
	if v[Arrivals] == Unset {
		return chain.Load{}
	}
	limit := v[RateLimit]
	if limit != Unset {
		limit /= minute
	}
	return chain.Load{
		IsSet:          true,
		Arrivals:       v[Arrivals] / minute,
		Concurrency:    int(v[Concurrency]),
		RateLimit:      limit,
		RateWindow:     v[RateWindow],
		RefusalsCount:  v[RefusalsCount] == 1,
		Downtime:       v[Downtime],
		CallRetries:    int(v[CallRetries]),
		CallBackoff:    v[CallBackoff],
		RetryBudget:    v[RetryBudget],
		Circuit:        int(v[Circuit]),
		CircuitSeconds: v[CircuitSeconds],
	}
}

// resolve lays the settings out step by step, with each step's own values in place.
func (s Settings) resolve() *chain.Chain {
	if s.named == nil {
		return chain.New(s.values.taskRules(), []chain.Step{{Rules: s.values.stepRules(), Copies: s.count(Steps)}})
	}
	steps := make([]chain.Step, len(s.named))
	for i, step := range s.named {
		values := s.values
		for k, own := range step.Own {
			values[k] = own
		}
		steps[i] = chain.Step{Rules: values.stepRules(), Copies: step.Repeat, Checkpoint: step.endsPhase()}
	}
	if slices.ContainsFunc(s.named, func(step Step) bool { return step.Needs != nil }) {
		s.resolveNeeds(steps)
	}
	return chain.New(s.values.taskRules(), steps)
}

// resolveNeeds turns each name into the position of that step's last copy.
func (s *Settings) resolveNeeds(steps []chain.Step) {
	lastCopy, length := map[string]int{}, 0
	for i, step := range s.named {
		if step.Needs != nil {
			steps[i].Needs = make([]int, len(step.Needs))
		}
		for j, name := range step.Needs {
			steps[i].Needs[j] = lastCopy[text.Fold(name)]
		}
		length += step.Repeat
		lastCopy[text.Fold(step.Name)] = length - 1
	}
}

// stepNames gives what each step is called, or "" if it has only a number.
func (s *Settings) stepNames() []string {
	names := make([]string, s.count(Steps))
	copy(names, s.labels)
	position := 0
	for _, step := range s.named {
		for n := range step.Repeat {
			names[position] = copyName(step, n, position)
			position++
		}
	}
	return names
}

func copyName(step Step, n, position int) string {
	switch {
	case step.Repeat > 1:
		return fmt.Sprintf("%s %d/%d", step.Name, n+1, step.Repeat)
	case step.Name == fmt.Sprintf("step %d", position+1):
		return ""
	}
	return step.Name
}
