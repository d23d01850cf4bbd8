package task

// A queue is a heap of the branches under way, with the one that is due first on top.
type queue []*branch

// Less goes by time and, at one moment, puts endings first, and then goes by step and branch.
func (q queue) Less(i, j int) bool {
	a, b := q[i], q[j]
	switch {
	case a.due < b.due-Slack:
		return true
	case b.due < a.due-Slack:
		return false
	case (a.stage == attempting) != (b.stage == attempting):
		return a.stage == attempting
	case a.step != b.step:
		return a.step < b.step
	}
	return a.number < b.number
}

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(b any)   { *q = append(*q, b.(*branch)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
