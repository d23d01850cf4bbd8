package runs

// Grading is what a record says of how its run was graded.
type Grading struct {
	// Expected are the calls that the task asks for. It is nil where the record does not say, and may be empty.
	Expected []Call
	// FailedCheck is the first of the grader's checks that the run failed, if it says.
	FailedCheck Name
}

// Expected is nil unless the record lists the calls that the task asks for.
func (r *Run) Expected() []Call {
	if r.Grading == nil {
		return nil
	}
	return r.Grading.Expected
}
