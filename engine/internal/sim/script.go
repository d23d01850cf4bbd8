package engine

import (
	"container/heap"
	"math"
)

// Most tasks go one of a few thousand ways. A large run first lists the likely
// ones, by running the rules and noting where they leave a choice to chance.
// Each task then draws its script in one go. A task whose script is only a
// beginning runs on with the dice. Tasks that drew the same whole script are
// run once and counted together. The tasks are as random as they were, and the
// rules are the same code.

// A script is the first choices of a task.
type script struct {
	choices []int
	chance  float64
	whole   bool    // the task makes no other choice
	outcome Outcome // if whole
	hops    int
}

// scripts cover every task exactly once.
type scripts struct {
	all  []script
	draw hazard // over their chances
}

// firstScriptedBlock keeps small runs from paying for the list.
const firstScriptedBlock = 2

// listScripts splits the likeliest script at its next choice, again and again.
func listScripts(p *plan) *scripts {
	const mostScripts, mostWork = 6000, 2_000_000
	r, open := newRunner(p), &likeliest{{chance: 1}}
	r.beginBlock(1)
	r.listing = true
	var done []script
	for work := 0; open.Len() > 0 && len(done)+open.Len() < mostScripts && work < mostWork; work += r.attempts + 50 {
		s := heap.Pop(open).(script)
		r.fork = nil
		s.outcome = r.runScript(s.choices, 1)
		if s.whole, s.hops = r.guided, r.hops; r.fork == nil {
			done = append(done, s)
		}
		for choice, chance := range r.fork {
			if chance > 0 {
				heap.Push(open, script{choices: append(s.choices[:len(s.choices):len(s.choices)], choice), chance: s.chance * chance})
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

// nextTask runs the block's next task, or puts it aside to run with its like.
func (r *runner) nextTask() Outcome {
	r.number++
	if r.list == nil {
		outcome := r.runScript(nil, 1)
		return r.remember(outcome, r.hops)
	}
	n := len(r.list.all)
	i := min(r.list.draw.next(0, n, r.uniform()*r.list.draw.before[n]), n-1)
	s := &r.list.all[i]
	if s.whole && !r.recording {
		r.putAside[i]++
		return r.remember(s.outcome, s.hops)
	}
	outcome := r.runScript(s.choices, 1)
	return r.remember(outcome, r.hops)
}

// finishBlock runs the tasks that were put aside.
func (r *runner) finishBlock() *tally {
	for i, tasks := range r.putAside {
		if tasks > 0 {
			r.runScript(r.list.all[i].choices, tasks)
		}
	}
	return r.tally
}

// runScript runs a task that begins with these choices, and counts it that many times.
func (r *runner) runScript(choices []int, times int) Outcome {
	r.script, r.guided, r.times = choices, choices != nil || r.listing, times
	return r.runTask()
}

// follow returns the script's next choice. Where the script ends the dice take
// over, and a runner that is listing notes the chance of each option.
func (d *dice) follow(options func() []float64) (choice int, ok bool) {
	if len(d.script) > 0 {
		choice, d.script = d.script[0], d.script[1:]
		return choice, true
	}
	if d.guided = false; d.listing {
		d.fork = options()
	}
	return 0, false
}

// chances lists how likely each step from one up to another is to be the first
// with trouble, and last how likely none is.
func (h *hazard) chances(from, to int) []float64 {
	chances := make([]float64, to-from+1)
	for i := from; i <= to; i++ {
		if chances[i-from] = math.Exp(h.before[from] - h.before[i]); i < to {
			chances[i-from] *= -math.Expm1(h.before[i] - h.before[i+1])
		}
	}
	return chances
}
