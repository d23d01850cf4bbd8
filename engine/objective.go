package engine

// Verdict says whether an objective is met.
type Verdict int

// The verdicts. Undecided, for a figure whose interval or range spans its
// objective, is not a pass.
const (
	Met Verdict = iota
	Missed
	Undecided
)

// String returns "met", "missed" or "undecided".
func (v Verdict) String() string { return [...]string{"met", "missed", "undecided"}[v] }

// Objective is one objective that is set, held against its figure.
type Objective struct {
	Key     Key
	Figure  Figure
	Target  float64
	Actual  Estimate
	Verdict Verdict
}

// Objectives judges each objective that is set.
func (r *Result) Objectives() []Objective { return r.Settings.objectives(r.Source) }

func (s Settings) objectives(sourceOf func(Figure) *Figures) []Objective {
	var objectives []Objective
	for _, k := range keyOrder {
		row, target := &keyTable[k], s.Get(k)
		if row.Goal == "" || target == Unset {
			continue
		}
		figure := row.objective.figure
		source := sourceOf(figure)
		objectives = append(objectives, Objective{k, figure, target, source.Range(figure), source.Judge(k, target)})
	}
	return objectives
}

// Judge holds the figures to a target of the objective k. It is met only if
// the whole range meets it, and no Caveat of the settings bears on it.
func (f *Figures) Judge(k Key, target float64) Verdict {
	rule := keyTable[k].objective
	if f.hasCaveat || rule.figure.IsTime() && f.guessesTime {
		return Undecided
	}
	verdict := rule.judge(f.Range(rule.figure), target)
	if verdict == Met && rule.figure.IsTime() && f.isOverloaded() { // a longer run would miss it
		return Undecided
	}
	return verdict
}

// An objectiveRule holds a figure to a key's value.
type objectiveRule struct {
	figure    Figure
	isCeiling bool
}

// judge counts an undefined figure as a miss.
func (o objectiveRule) judge(actual Estimate, target float64) Verdict {
	atWorst, atBest := meets(actual.Low, target), meets(actual.High, target)
	if o.isCeiling {
		allowed := target + 1e-12*max(1, target)
		atWorst = actual.High <= allowed
		atBest = actual.Low <= allowed
	}
	switch {
	case atWorst:
		return Met
	case atBest:
		return Undecided
	}
	return Missed
}
