package chain

// Awaited lists the steps of its own phase that must end before step i starts.
// The copies of a step go in a row.
func (c *Chain) Awaited(i int) (steps []int) {
	l := &c.Links[i]
	switch {
	case l.Resume == i:
		return nil
	case !c.Parallel || l.step.Needs == nil || l.isCopy:
		return []int{i - 1}
	}
	for _, need := range l.step.Needs {
		if need >= l.Resume {
			steps = append(steps, need)
		}
	}
	return steps
}

// Ends gives the time from the start of its phase to the end of each step,
// if each takes as long as given.
func (c *Chain) Ends(seconds func(*Link) float64) []float64 {
	ends := make([]float64, len(c.Links))
	for i := range c.Links {
		for _, before := range c.Awaited(i) {
			ends[i] = max(ends[i], ends[before])
		}
		ends[i] += seconds(&c.Links[i])
	}
	return ends
}
