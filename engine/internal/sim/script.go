package sim

import (
	"container/heap"
	"slices"

	"github.com/agentodds/agentodds/engine/internal/task"
)

// Most tasks go one of a few thousand ways. A large run first lists the likely
// ones, by running the rules and noting where they leave a choice to chance.
// Each task then draws its script in one go. A task whose script is only a
// beginning runs on with random draws. Tasks that drew the same whole script are
// counted together, by the account that it gave. The tasks are as random as
// they were, and the rules are the same code.

// A script is the first choices of a task.
type script struct {
	choices []int
	chance  float64
	account *task.Account // if the script is whole: the task makes no other choice
}

// scripts cover every task exactly once.
type scripts struct {
	all  []script
	draw hazard // over their chances
}

// pick returns the index of the script that a uniform draw gives.
func (s *scripts) pick(uniform float64) int {
	n := len(s.all)
	return min(s.draw.next(0, n, uniform*s.draw.before[n]), n-1)
}

// listScripts splits the likeliest script at its next choice, again and again.
func listScripts(p *Plan) *scripts {
	const mostScripts, mostWork = 6000, 2_000_000
	r := newRunner(p, 1)
	open := &likeliest{{chance: 1}}
	var done []script
	for work := 0; open.Len() > 0 && len(done)+open.Len() < mostScripts && work < mostWork; work += r.task.Attempts + 50 {
		s := heap.Pop(open).(script)
		r.rng.listing = true
		r.rng.fork = nil
		r.run(s.choices)
		if r.rng.listing {
			s.account = r.task.Clone()
		}
		if r.rng.fork == nil {
			done = append(done, s)
		}
		for choice, chance := range r.rng.fork {
			if chance > 0 {
				heap.Push(open, script{choices: append(slices.Clip(s.choices), choice), chance: s.chance * chance})
			}
		}
	}
	list := &scripts{all: append(done, *open...)}
	chances := make([]float64, len(list.all))
	for i, s := range list.all {
		chances[i] = s.chance
	}
	list.draw = newHazard(chances)
	return list
}

type likeliest []script

func (l likeliest) Len() int           { return len(l) }
func (l likeliest) Less(i, j int) bool { return l[i].chance > l[j].chance }
func (l likeliest) Swap(i, j int)      { l[i], l[j] = l[j], l[i] }
func (l *likeliest) Push(s any)        { *l = append(*l, s.(script)) }

func (l *likeliest) Pop() any {
	last := (*l)[len(*l)-1]
	*l = (*l)[:len(*l)-1]
	return last
}
