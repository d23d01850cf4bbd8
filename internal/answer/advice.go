package answer

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
)

// Advice is for a result whose search is done. It opens with the cards, and the rest is detail.
func Advice(p project.Project, r *engine.Result) doc.Document {
	d := about("Advice", p.Scenario)
	runs, cards := recordedIn(p), Cards(r)
	verdict, tone := AdviceVerdict(r, cards)
	if runs.areUnchanged() && !hasTarget(r) { // what was counted is firmer than the model's advice
		d.Say(Headline(runs.set.Figures))
		d.Say(highlightsOf(runs.set.Figures)...)
		d.Say(verdict, "What a review or another try would gain is counted by agentodds replay.")
	} else {
		d.Tone = tone
		d.Say(runs.aboutTheModel(verdict), runs.whatIf())
	}
	for _, card := range cards {
		d.Opening = append(d.Opening, doc.Block{Table: card.Table})
	}
	d.Caveats = append([]string{runs.howSure(), howSureOfCards(r, cards)}, groundsOf(p.Scenario)...)

	counted, details := runs.section(), doc.Section{Heading: "All that was tried", Lead: []string{basisOf(r)}, IsDetail: true}
	counted.IsDetail = true
	if !hasTarget(r) {
		details.Lead = append(details.Lead, "No target was given, so these tables aim at "+target(r)+".")
	}
	sectionBuilder{Section: &details, result: r}.adviceDetails()
	d.Sections = []doc.Section{counted, details, assumptionsSection(p.Settings)}
	d.Data = doc.Data{JSON: func() doc.JSON { return adviceData(p.Name, r) }, CSV: func() doc.Sheet { return adviceSheet(r) }}
	return withGlossary(d)
}

func hasTarget(r *engine.Result) bool {
	return r.HasOwnTarget || r.Settings.Get(engine.SLOSuccess) != engine.Unset
}

// AdviceTables are the details: the levers, the changes that reach the target, and the best
// policies with the load that they bear and what they rest on.
func AdviceTables(r *engine.Result) []MovesTable {
	return []MovesTable{leversTable(r), {Table: howSureOfAdvice(r)}, targetTable(r), policyTable(r), capacityTable(r), policyBasisTable(r)}
}

// howSureOfAdvice says what the evidence leaves open of the advice. It is empty for certain settings.
func howSureOfAdvice(r *engine.Result) doc.Table {
	s := doc.Table{ID: "sure", Title: "What the evidence leaves open"}
	if !r.Figures.Uncertain() {
		return s
	}
	s.Note("%s", r.Limit)
	if next := r.Advice.MeasureNext; next != nil {
		s.Note("It cannot tell which lever is best. %s", next)
	}
	s.Note("In brackets are 95%% ranges. Changes and policies are searched at the sliders' values, and meet a target only if their whole range does.")
	return s
}

// againstTarget judges success as an objective is judged.
func againstTarget(r *engine.Result, f *engine.Figures) engine.Verdict {
	return f.Judge(engine.SLOSuccess, r.Target)
}

// tooClose reports whether a simulated or uncertain success that does not clear the target may yet meet it.
func tooClose(r *engine.Result, f *engine.Figures) bool {
	return (!f.Exact() || f.Uncertain()) && f.Range(engine.Success).High >= r.Target
}

// Shortfall says that the advice found no way to its target, and no more surely than it knows.
func Shortfall(r *engine.Result) string {
	search := r.Advice.Search
	near := slices.IndexFunc(r.Advice.ToTarget, func(reach engine.Reach) bool { return mayDo(r, reach.Move) })
	switch {
	case leverLeads(r, leversWorthTaking(r)):
		return "no one setting, and no policy that was found, reaches " + aim(r) + "; it takes more to be built, as on the first card"
	case mayDo(r, search.Closest.Move):
		return "nothing that was found clearly reaches " + aim(r) + "; the best is too close to call"
	case near >= 0:
		return "nothing that was found clearly reaches " + aim(r) + "; " + text.Uncapitalised(r.Advice.ToTarget[near].Text) + " is too close to call"
	case r.Figures.Load() != nil:
		return "no one setting, and no policy that was found, reaches " + aim(r) + soundly
	case !search.Exhaustive:
		return "no one setting, and no policy that was found, reaches " + aim(r)
	}
	return "no one setting and no policy reaches " + aim(r)
}

const soundly = " without storms or a queue that grows"

// otherGoals lists the objectives besides success on which a move has one of those verdicts.
func otherGoals(r *engine.Result, m engine.Move, verdicts ...engine.Verdict) (goals []string) {
	for _, o := range m.Objectives(r.Target) {
		if o.Key != engine.SLOSuccess && slices.Contains(verdicts, o.Verdict) {
			goals = append(goals, Goal(o))
		}
	}
	return goals
}

// mayDo reports whether a move that does not clearly meet every objective may yet do so.
func mayDo(r *engine.Result, m engine.Move) bool {
	return (tooClose(r, m.Figures) || againstTarget(r, m.Figures) == engine.Met) && otherGoals(r, m, engine.Missed) == nil && m.Figures.Load().Sound()
}

// noMove leaves the settings as they are.
func noMove(r *engine.Result) engine.Move {
	return engine.Move{Settings: r.Settings, Figures: r.Figures}
}

// aim is the target, with any other objectives.
func aim(r *engine.Result) string {
	goals := otherGoals(r, noMove(r), engine.Met, engine.Missed, engine.Undecided)
	if goals == nil {
		return target(r)
	}
	return target(r) + " with " + text.List(goals, "and")
}

func targetTable(r *engine.Result) MovesTable {
	s := MovesTable{Table: doc.Table{ID: "target", Title: Titled("To reach "+target(r)+" with one setting", r.Figures), Head: []string{"", "now", "needs", "success"}}}
	successes := figureColumn(engine.Success, each(r.Advice.ToTarget, func(reach engine.Reach) *engine.Figures { return reach.Figures }))
	for _, reach := range r.Advice.ToTarget {
		reach.Assumes = nil // as for the lever of the same setting
		k, success := reach.Key, successes.of(reach.Figures, engine.Success)
		add := func(tone doc.Tone, needs, gives string) {
			s.addMove(reach.Move, 0, tone, k.Info().Title, r.Settings.Format(k), needs, gives)
		}
		switch asIs := reach.Settings.Equal(r.Settings); {
		case reach.Reached && asIs:
		case reach.Reached && againstTarget(r, reach.Figures) != engine.Met:
			add(doc.Warning, "maybe "+reach.Settings.Format(k), success)
		case reach.Reached && otherGoals(r, reach.Move, engine.Missed) != nil:
			reach.Risks = append(slices.Clip(reach.Risks), "missing "+text.List(otherGoals(r, reach.Move, engine.Missed), "and"))
			add(doc.Warning, reach.Settings.Format(k), success)
		case reach.Reached && otherGoals(r, reach.Move, engine.Undecided) != nil:
			reach.Risks = append(slices.Clip(reach.Risks), "perhaps missing "+text.List(otherGoals(r, reach.Move, engine.Undecided), "and"))
			add(doc.Warning, reach.Settings.Format(k), success)
		case reach.Reached && !reach.Figures.Load().Sound(): // its risks say why
			add(doc.Warning, reach.Settings.Format(k), success)
		case reach.Reached:
			add(doc.Good, reach.Settings.Format(k), success)
		case !tooClose(r, reach.Figures) && success == successes.Value(r.Target):
			add(doc.Muted, "out of reach", "just under "+target(r))
		case !tooClose(r, reach.Figures):
			add(doc.Muted, "out of reach", "at most "+success)
		case asIs:
			add(doc.Muted, "maybe as is", success)
		default:
			add(doc.Muted, "maybe "+reach.Settings.Format(k), success)
		}
	}
	switch {
	case len(s.Rows) < len(r.Advice.ToTarget) && againstTarget(r, r.Figures) != engine.Met:
		s.Note("Whether a change is needed is undecided: success is %s. More evidence would tell.", Stated(r.Figures, engine.Success))
	case len(s.Rows) < len(r.Advice.ToTarget) && !r.Figures.Load().Sound():
		s.Note("Success is %s already, but not%s.", Stated(r.Figures, engine.Success), soundly)
	case len(s.Rows) < len(r.Advice.ToTarget):
		s.Note("No change is needed: success is %s already.", Stated(r.Figures, engine.Success))
	case s.Rows != nil && r.Settings.NamedSteps() != nil:
		s.Note("These move the chain's value. A step that has its own keeps it.")
	}
	s.noteCaveats()
	return s
}

func target(r *engine.Result) string { return engine.SLOSuccess.Format(r.Target) }

const refusalsAreFree = "The cost leaves out refused calls."

// capacityTable is empty with no load, and until the policies have been searched.
func capacityTable(r *engine.Result) MovesTable {
	s := MovesTable{Table: doc.Table{ID: "capacity", Title: WithoutRanges("The most tasks a minute", r.Figures), Head: []string{"", "tasks a minute", "success"}}}
	if r.Advice.Search == nil || r.Advice.Search.Capacity == nil {
		return s
	}
	for _, most := range r.Advice.Search.Capacity {
		arrivals, success := most.Settings.Format(engine.Arrivals), Format(engine.Success, most.Figures.Of(engine.Success))
		if most.Reached {
			s.addMove(most.Move, 0, doc.Good, most.Text, "about "+arrivals, success)
		} else {
			s.addMove(most.Move, 0, doc.Muted, most.Text, "not even "+arrivals, success)
		}
	}
	s.Note("At which a run of %s tasks clearly reaches %s,%s. Now: %s.",
		r.Settings.Format(engine.TaskCount), aim(r), soundly, r.Settings.Format(engine.Arrivals))
	s.noteCaveats()
	return s
}

// A MovesTable is a table whose rows each propose a move.
type MovesTable struct {
	doc.Table
	Moves []engine.Move
}

func (s *MovesTable) addMove(move engine.Move, bar float64, tone doc.Tone, cells ...string) {
	s.AddRow(bar, tone, cells...)
	s.Moves = append(s.Moves, move)
}

// noteCaveats says once what any rows assume or risk, with their names. A name ends at a colon.
func (s *MovesTable) noteCaveats() {
	var caveats remarks
	for i, move := range s.Moves {
		name, _, _ := strings.Cut(strings.TrimSuffix(s.Rows[i].Cells[0], tie), ":")
		caveats.add(text.Uncapitalised(name), caveatsOf(move))
	}
	for _, caveat := range caveats {
		s.Note("%s (%s).", strings.TrimSuffix(caveat.words, "."), strings.Join(slices.Compact(caveat.rows), "; "))
	}
}

// caveatsOf has a sentence for each assumption and risk.
func caveatsOf(m engine.Move) []string {
	assumes := each(m.Assumes, func(words string) string { return "Assumes that " + words + "." })
	return slices.Concat(assumes, each(m.Risks, func(words string) string { return "Risk: " + words + "." }))
}

// ParseKeep reads the settings that advice is to leave as they are: their keys,
// with commas or spaces between. It also takes the words in which advice speaks of them.
func ParseKeep(typed string) (keys []engine.Key, _ error) {
	spoken := map[string]engine.Key{
		"review": engine.ReviewRecall, "reviews": engine.ReviewRecall, "order": engine.Policy, "checkpoints": engine.Checkpoint,
		"retry": engine.Retries, "fallback": engine.Fallbacks, "replan": engine.Replans, "restart": engine.Restarts,
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(typed, ",", " ")) {
		k, known := spoken[text.Fold(name)]
		if !known {
			var err error
			k, err = engine.ParseKey(name)
			if err != nil {
				return nil, err
			}
		}
		if !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys, nil
}
