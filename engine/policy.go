package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// A policy is the settings that the search may change.
type policy struct{ retries, fallbacks, replans, order, spacing, restarts int }

func (p policy) apply(s Settings) Settings {
	v := &s.values
	v[Retries] = float64(p.retries)
	v[Fallbacks] = float64(p.fallbacks)
	v[Replans] = float64(p.replans)
	v[Policy] = float64(p.order)
	v[Checkpoint] = float64(p.spacing)
	v[Restarts] = float64(p.restarts)
	return s
}

// parts weighs a policy's machinery: a new tool is more to build than a count.
func (p policy) parts() int {
	return p.retries + p.restarts + 2*(p.fallbacks+p.replans+min(p.order, 1)+min(p.spacing, 1))
}

func (p policy) String() string {
	parts := []string{
		when(p.retries > 0, numfmt.Plural(p.retries, "retry", "retries")),
		when(p.fallbacks > 0, numfmt.Plural(p.fallbacks, "fallback", "fallbacks")),
		when(p.replans > 0, numfmt.Plural(p.replans, "replan", "replans")),
		when(float64(p.order) != retryFirst, Policy.Format(float64(p.order))),
		when(p.restarts > 0, numfmt.Plural(p.restarts, "restart", "restarts")),
		when(p.spacing > 0, "a checkpoint every "+strings.TrimPrefix(numfmt.Plural(p.spacing, "step", "steps"), "1 ")),
	}
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", "), "no recovery")
}

// A policySpace is the most of each rung to try, and the checkpoint spacings.
type policySpace struct {
	retries, fallbacks, replans, restarts int
	spacings                              []int
}

func newPolicySpace(s *Settings) policySpace {
	n := s.count(Steps)
	space := policySpace{maxRetries, int(keyTable[Fallbacks].Max), int(keyTable[Replans].Max), maxRestarts,
		[]int{0, 1, 2, 3, 4, 5, 10, 20, (n + 1) / 2, s.count(Checkpoint)}}
	switch {
	case n > 100 || s.Limited():
		space = policySpace{max(3, s.count(Retries)), max(2, s.count(Fallbacks)), max(1, s.count(Replans)), max(2, s.count(Restarts)),
			[]int{0, 1, (n + 3) / 4, s.count(Checkpoint)}}
	case n <= 12:
		space.spacings = append(space.spacings, 6, 7, 8, 9, 11)
	}
	slices.Sort(space.spacings)
	space.spacings = slices.DeleteFunc(slices.Compact(space.spacings), func(every int) bool { return every >= n })
	return space
}

// policies lists the space, each policy with the most restarts.
func (space policySpace) policies(s *Settings) (all []policy) {
	for retries := range space.retries + 1 {
		for fallbacks := range space.fallbacks + 1 {
			for replans := range space.replans + 1 {
				for order := range keyTable[Policy].Choices {
					if !distinct(s, order, replans) {
						continue
					}
					for _, every := range space.spacings {
						all = append(all, policy{retries, fallbacks, replans, order, every, space.restarts})
					}
				}
			}
		}
	}
	return all
}

// distinct reports whether an order does anything that retry-first cannot.
func distinct(s *Settings, order, replans int) bool {
	switch float64(order) {
	case replanFirst:
		return replans > 0 || s.Unreached(Replans) > 0
	case triage:
		return s.uses(SharedCause) || s.uses(Misclassify) || s.Unreached(Replans) > 0
	}
	return true
}

func (space policySpace) String() string {
	spacings := "no checkpoint"
	if len(space.spacings) > 1 {
		spacings += " or one every " + strings.ReplaceAll(strings.Trim(fmt.Sprint(space.spacings[1:]), "[]"), " ", "/") + " steps"
	}
	return fmt.Sprintf("up to %d retries, %d fallbacks, %s and %d restarts, in each order, with %s",
		space.retries, space.fallbacks, numfmt.Plural(space.replans, "replan", "replans"), space.restarts, spacings)
}
