package engine

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// A policy is the settings that the search may change.
type policy [len(policyKeys)]int

type policyPart int

const (
	retryPart policyPart = iota
	fallbackPart
	replanPart
	orderPart
	spacingPart
	restartPart
)

var policyKeys = [...]Key{retryPart: Retries, fallbackPart: Fallbacks, replanPart: Replans, orderPart: Policy, spacingPart: Checkpoint, restartPart: Restarts}

// countedParts are those that say how many of something there are.
var countedParts = []policyPart{retryPart, fallbackPart, replanPart, restartPart}

func policyOf(s Settings) (p policy) {
	for part, k := range policyKeys {
		p[part] = s.count(k)
	}
	return p
}

func (p policy) apply(s Settings) Settings {
	for part, k := range policyKeys {
		s.values[k] = float64(p[part])
		if s.doubts[k].Open() {
			s = s.Certain(k)
		}
	}
	return s
}

func (p policy) with(part policyPart, value int) policy {
	p[part] = value
	return p
}

// machinery weighs what there is to build: a new tool is more than a count.
func (p policy) machinery() int {
	return p[retryPart] + p[restartPart] + 2*(p[fallbackPart]+p[replanPart]+min(p[orderPart], 1)+min(p[spacingPart], 1))
}

// describe lists the policy's parts. With none it is not the figure "no
// recovery", which knows nothing of false alarms, limits or the steps' own rungs.
func (p policy) describe(s *Settings) string {
	parts := slices.DeleteFunc([]string{
		when(p[retryPart] > 0, numfmt.Plural(p[retryPart], "retry", "retries")),
		when(p[fallbackPart] > 0, numfmt.Plural(p[fallbackPart], "fallback", "fallbacks")),
		when(p[replanPart] > 0, numfmt.Plural(p[replanPart], "replan", "replans")),
		when(float64(p[orderPart]) != retryFirst, orderInWords(float64(p[orderPart]))),
		when(p[restartPart] > 0, numfmt.Plural(p[restartPart], "restart", "restarts")),
		when(p[spacingPart] > 0, "a checkpoint every "+strings.TrimPrefix(numfmt.Plural(p[spacingPart], "step", "steps"), "1 ")),
	}, func(part string) bool { return part == "" })
	switch bare := p.apply(*s); {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case bare.uses(Retries) || bare.uses(Fallbacks) || bare.uses(Replans):
		return "only the steps' own recovery"
	}
	return "give up at the first flag"
}

// orderInWords says what triage is, since its name does not.
func orderInWords(order float64) string {
	if order == triage {
		return "by diagnosis (triage)"
	}
	return Policy.Format(order)
}
