package engine

import (
	"context"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/exact"
	"github.com/agentodds/agentodds/internal/stats"
)

// duplicateChances gives, for each number of restarts up to its own, the chance that a task ends with a blind write
// made twice. The closed form has no such figure, but what keying would add to success tells it for the tasks that
// are otherwise right, and the others that finish are taken to be like them. With no noise, it can guide a search.
// It overlooks the tasks that give up, so a simulation has the last word.
func duplicateChances(s Settings, blind []exact.Score) []float64 {
	chances := make([]float64, len(blind))
	for r, keyed := range exact.ByRestarts(s.everywhere(Write, keyIfBlind).resolve()) {
		if keyed.Success > 0 {
			chances[r] = (blind[r].Success + blind[r].SilentWrong) * (1 - blind[r].Success/keyed.Success)
		}
	}
	return chances
}

// duplicateChance is that of the settings, without their limits.
func duplicateChance(s Settings) float64 {
	if !s.has(Write, writeBlind) {
		return 0
	}
	s = s.inClosedForm()
	return duplicateChances(s, exact.ByRestarts(s.resolve()))[s.count(Restarts)]
}

// mostDuplicates is the highest duplicateChance that advice may lead to: the present one, and a little for rounding.
func mostDuplicates(s Settings) float64 { return 1.01*duplicateChance(s) + 1e-9 }

// duplicatesGrowth is how many times more duplicates a simulation finds after a change, or 1 if that may well be chance.
func duplicatesGrowth(ctx context.Context, from, to Settings) float64 {
	if !to.has(Write, writeBlind) {
		return 1
	}
	each := pairedSampler(ctx, duplicatesWork)
	before, after := each.simulated(from.with(Arrivals, Unset)).Of(Duplicates), each.simulated(to.with(Arrivals, Unset)).Of(Duplicates)
	if after.Value-before.Value > stats.NoiseBetween(before, after)/2 {
		return after.Value / before.Value
	}
	return 1
}

// addsDuplicates simulates only a policy, or a change that gives a write more ways to be repeated.
func (m Move) addsDuplicates(ctx context.Context, from Settings) bool {
	if duplicateChance(m.Settings) > mostDuplicates(from) {
		return true
	}
	maybe := m.Key == Policy || len(repeatedWrites(m.Settings.resolve(), from.resolve())) > 0
	return maybe && duplicatesGrowth(ctx, from, m.Settings) > 1
}

// withoutMoreDuplicates simulates the winners. Where one has more duplicates than now, it drops all that the closed
// form rates about as high, and tries again. In the end it keeps only the present policy, and those that key the writes.
func (j *searchJob) withoutMoreDuplicates(all []scoredPolicy) []scoredPolicy {
	const rounds = 5
	if !j.settings.has(Write, writeBlind) {
		return all
	}
	present := scoreOf(policyOf(j.settings), &j.settings, j.base)
	chance := func(p scoredPolicy) float64 {
		if p.figures != nil {
			return duplicateChance(j.apply(p.policy))
		}
		return p.duplicateChance
	}
	growth := map[policy]float64{present.policy: 1}
	grows := func(p scoredPolicy) bool {
		if growth[p.policy] == 0 {
			growth[p.policy] = duplicatesGrowth(j.ctx, j.settings, j.apply(p.policy))
		}
		return growth[p.policy] > 1
	}
	for range rounds {
		best, built := j.winners(all)
		winners := []scoredPolicy{best, built}
		if j.pricesLosses() {
			winners = append(winners, j.leastLoss(all))
		}
		i := slices.IndexFunc(winners, grows)
		if i < 0 {
			return all
		}
		bound := chance(winners[i]) / growth[winners[i].policy]
		all = append(keep(all, func(p scoredPolicy) bool { return p.parts[keyPart] > 0 || chance(p) < bound }), present)
	}
	return append(keep(all, func(p scoredPolicy) bool { return p.parts[keyPart] > 0 }), present)
}
