package engine

import (
	"cmp"
	"slices"
	"strings"
)

// Measure names the input that it pays most to measure next, and says how.
type Measure struct {
	Key  Key
	Step string // the named step whose own value it is, or ""
	How  string
}

// String gives the advice as a sentence.
func (m Measure) String() string {
	return "Measure " + strings.ToLower(keyTable[m.Key].Title) + when(m.Step != "", " at "+m.Step) + " next" + when(m.How != "", ": "+m.How) + "."
}

// mostInformative returns the input that best predicts the choice made in each draw.
func mostInformative[Choice comparable](s Settings, chosen []Choice) *Measure {
	inputs := s.inputs()
	best := slices.MaxFunc(inputs, func(a, b input) int { return cmp.Compare(agreement(a, chosen), agreement(b, chosen)) })
	m := &Measure{Key: best.key, How: cmp.Or(keyTable[best.key].howToMeasure, "record it in more runs")}
	if best.step != chainLevel {
		m.Step = s.named[best.step].Name
	}
	return m
}

// agreement counts the pairs of draws that make the same choice, within each quintile of an input.
func agreement[Choice comparable](in input, chosen []Choice) (pairs int) {
	const groups = 5
	places := indices(len(chosen))
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(in.draws[a], in.draws[b]) })
	for group := range slices.Chunk(places, (len(places)+groups-1)/groups) {
		seen := map[Choice]int{}
		for _, place := range group {
			pairs += seen[chosen[place]]
			seen[chosen[place]]++
		}
	}
	return pairs
}
