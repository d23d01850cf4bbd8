package replay

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/policy"
)

// mostSearched is the most tries of an agent in a search.
const mostSearched = 10

// A Point is a policy, with its means over the tasks of a search.
type Point struct {
	policy.Policy
	Success, Price float64
}

// A Search has every policy of one or two agents under one review, on the tasks that all of them ran.
type Search struct {
	Policies, Tasks int
	// OtherTasks counts those that are left out.
	OtherTasks int
	// MostRuns is that of the last policy, which has all the tries of its agents.
	// Solved is the share of tasks that any trial got right, which none can pass.
	MostRuns int
	Solved   float64
	// Without lists the agents that are not in it, for having too few of those tasks.
	Without []int
	// Frontier has the policies that no cheaper one matches, the cheapest first. Agents has one try of each, with no review.
	Frontier, Agents []Point

	trials     *Trials // of just those tasks
	review     policy.Review
	stages     []stage
	candidates []candidate
}

// A stage is some tries of one agent, with a value for each task.
type stage struct {
	agent, tries          int
	right, flagged, price []float64
}

// A candidate is a stage, or two. They are listed so that the simpler come first.
type candidate struct{ first, second *stage }

// Search is nil if no agent can be replayed.
func (t *Trials) Search(review policy.Review) *Search {
	agents, shared := t.shared()
	if agents == nil {
		return nil
	}
	s := &Search{Tasks: len(shared.tasks), OtherTasks: len(t.tasks) - len(shared.tasks), trials: shared, review: review}
	for a := range t.agents {
		if slices.Contains(agents, a) {
			s.addAgent(a)
		} else {
			s.Without = append(s.Without, a)
		}
	}
	s.listCandidates()
	s.findFrontier()
	for task := range s.Tasks {
		solves := func(a int) bool {
			return slices.ContainsFunc(shared.agents[a].trials[task], func(t trial) bool { return t.right })
		}
		if slices.ContainsFunc(agents, solves) {
			s.Solved += 1 / float64(s.Tasks)
		}
	}
	return s
}

func (t *Trials) searchedTries(agent int) int { return min(t.agents[agent].MostTries, mostSearched) }

// shared takes the agents with the most tasks first, and passes over one that would leave fewer than half of them.
func (t *Trials) shared() (agents []int, shared *Trials) {
	order := make([]int, len(t.agents))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return t.agents[b].Tasks - t.agents[a].Tasks })
	tasks := make([]int, len(t.tasks))
	for i := range tasks {
		tasks[i] = i
	}
	for _, a := range order {
		lacks := func(task int) bool { return len(t.agents[a].trials[task]) < max(t.searchedTries(a), 1) }
		if left := slices.DeleteFunc(slices.Clone(tasks), lacks); len(left) > 0 && 2*len(left) >= t.agents[order[0]].Tasks {
			agents, tasks = append(agents, a), left
		}
	}
	return agents, t.only(tasks)
}

// only returns the trials of some of the tasks. Their bounds are still of all, since a task may be left out for lack of outcomes.
func (t *Trials) only(tasks []int) *Trials {
	if len(tasks) == len(t.tasks) {
		return t
	}
	some := *t
	some.tasks = picked(t.tasks, tasks)
	some.agents = slices.Clone(t.agents)
	for i := range some.agents {
		some.agents[i].trials = picked(t.agents[i].trials, tasks)
	}
	return &some
}

func picked[T any](all []T, places []int) []T {
	some := make([]T, len(places))
	for i, place := range places {
		some[i] = all[place]
	}
	return some
}

func (s *Search) addAgent(agent int) {
	t, first := s.trials, len(s.stages)
	upTo := make([]ending, t.searchedTries(agent))
	for i := range upTo {
		s.stages = append(s.stages, stage{agent, i + 1, make([]float64, s.Tasks), make([]float64, s.Tasks), make([]float64, s.Tasks)})
	}
	bare := Point{Policy: policy.Once(agent, policy.Review{})}
	for task, trials := range t.agents[agent].trials {
		t.walk(trials, &s.review, upTo)
		for i := range upTo {
			stage := &s.stages[first+i]
			stage.right[task] = upTo[i].right
			stage.flagged[task] = upTo[i].flagged
			stage.price[task] = t.price(&upTo[i])
		}
		once := t.asRecorded(agent, task)
		bare.Success += once.right / float64(s.Tasks)
		bare.Price += t.price(&once) / float64(s.Tasks)
	}
	s.Agents = append(s.Agents, bare)
}

func (s *Search) listCandidates() {
	s.candidates = make([]candidate, 0, len(s.stages)*len(s.stages))
	for i := range s.stages {
		s.candidates = append(s.candidates, candidate{first: &s.stages[i]})
	}
	for i := range s.stages {
		for j := range s.stages {
			if s.stages[i].agent != s.stages[j].agent {
				s.candidates = append(s.candidates, candidate{&s.stages[i], &s.stages[j]})
			}
		}
	}
	s.Policies = len(s.candidates)
	last := s.policyOf(s.Policies - 1)
	s.MostRuns = last.Tries + last.ThenTries
}

func (s *Search) policyOf(place int) policy.Policy {
	c := s.candidates[place]
	p := policy.Policy{Agent: c.first.agent, Tries: c.first.tries, Review: s.review}
	if c.second != nil {
		p.Then, p.ThenTries = c.second.agent, c.second.tries
	}
	return p
}

// A score is a candidate's means over some of the tasks.
type score struct {
	place          int
	success, price float64
}

// scores weighs the tasks. The weights add up to 1.
func (s *Search) scores(weights []float64) []score {
	scores, reaching := make([]score, len(s.candidates)), make([]float64, s.Tasks)
	var alone score
	var weighed *stage
	for i, c := range s.candidates {
		if c.first != weighed {
			weighed = c.first
			alone = score{success: floats.Dot(weights, c.first.right), price: floats.Dot(weights, c.first.price)}
			floats.MulTo(reaching, weights, c.first.flagged)
		}
		scores[i] = score{i, alone.success, alone.price}
		if c.second != nil {
			scores[i].success += floats.Dot(reaching, c.second.right)
			scores[i].price += floats.Dot(reaching, c.second.price)
		}
	}
	return scores
}

func (s *Search) evenWeights() []float64 {
	return slices.Repeat([]float64{1 / float64(s.Tasks)}, s.Tasks)
}

// slack is what float arithmetic may put between two figures that are the same.
const slack = 1e-9

func (s *Search) findFrontier() {
	scores := s.scores(s.evenWeights())
	slices.SortFunc(scores, func(a, b score) int {
		if a.price != b.price {
			return cmp.Compare(a.price, b.price)
		}
		return cmp.Or(cmp.Compare(b.success, a.success), a.place-b.place)
	})
	most := -1.0
	for _, c := range scores {
		if c.success <= most+slack {
			continue
		}
		if last := len(s.Frontier) - 1; last >= 0 && c.price <= s.Frontier[last].Price*(1+slack) {
			s.Frontier = s.Frontier[:last]
		}
		s.Frontier = append(s.Frontier, Point{s.policyOf(c.place), numfmt.Tidy(c.success), numfmt.Tidy(c.price)})
		most = c.success
	}
}
