package tui

var aboutTheModel = []string{
	"A task is a chain of steps that must all be right. A detector flags some failed attempts, and those are tried again.",
	"A missed failure is passed on: the task finishes silently wrong. With nothing left to try, a task restarts, and in the end gives up.",
	"Exact figures come from a formula, and a seeded simulation checks them.",
	"The tasks are synthetic, and no agent is called. The numbers are for reasoning, and are no forecast.",
}

var aboutReplays = []string{
	"Runs (7) shows what went wrong. Enter leads from a finding to the call: ≠ marks what differs from the expected call or a passing trial, and / searches the run.",
	"Replay (9) counts what a policy would have done in the same trials: an agent runs until a review passes its result, or its tries are used up, and then another may.",
	"With no review nothing is flagged, so raise its recall first. = finds the cheapest policy for a target.",
	"1 fits a model to reason with, which has pins of its own.",
}

var leftOut = []string{
	"Tasks compete only under load, so only there does jitter show its worth. An outage ends with the visit: a restart outlasts it.",
	"The detector is as good on shared causes as on any failure; real checkers share blind spots.",
	"Each review is a fresh draw, and branches fail independently but for the shared cause.",
	"Undos are free and never fail.",
}

type term struct{ word, meaning string }

var glossary = []struct {
	title string
	terms []term
}{
	{"Words: failure and recovery", []term{
		{"Detector recall", "the share of failures that your checks catch. It is not about retrieval."},
		{"Silently wrong", "finished, with a failure that nobody caught."},
		{"Shared cause", "a failure that comes back on every retry."},
		{"Recovery action", "a retry, a fallback (a backup tool), a replan or a restart. Files say hop, or rung."},
		{"Checkpoint", "where a restart resumes."},
		{"Review", "a look back over all since the last checkpoint. It can catch what the detector missed."},
		{"Quorum", "how many of a step's branches, or copies run at once, are enough."},
		{"Critical path", "the steps at which any delay delays the task."},
		{"Triage", "picking the action by the kind of failure."},
		{"Fail fast", "stops a lost task, so that no later step runs in vain."},
		{"Write", "a step that changes something outside, such as a payment."},
		{"Keyed, read-back", "a write that carries an id, or looks first, and so happens once."},
		{"Blind write", "one that does neither, so a retry can repeat it."},
		{"Orphaned write", "one left by a task that gave up."},
	}},
	{"Words: load", []term{
		{"Call", "what an attempt sends to the provider, which may refuse it."},
		{"Call retry", "the client library sends a refused call again, beneath the agent's own retries."},
		{"Retry budget", "call retries that all tasks earn together, by calls that are accepted."},
		{"Circuit", "a circuit breaker: after many refusals in a row, no task calls for a while."},
		{"Storm", "the provider is up, and retries keep it refusing."},
		{"Run", "all the tasks, from an idle start. Intervals come from repeating it."},
	}},
	{"Words: figures", []term{
		{"Exact", "from a formula, and so only as good as the settings."},
		{"Range", "where a figure lies, 19 times in 20, if some inputs are uncertain. Type one as 60..90."},
		{"Draw", "one plausible set of those inputs."},
		{"Points", "80% to 85% is 5 points."},
		{"Gain", "above a slider, the most points that moving it alone adds; ← if that is to the left."},
		{"Noise", "a difference that chance in the simulation could have made."},
		{"Losses", "what you set a wrong or given-up task to cost."},
		{"Pin", "kept settings and their view: a row of Compare, and a slide."},
		{"Baseline", "the pin that changes are measured from."},
		{"Lever", "one change worth trying."},
		{"Policy", "how many of each recovery action, and in which order."},
		{"p95", "19 tasks in 20 stay within it."},
		{"pass^k", "k runs of a task all succeed."},
		{"pass@k", "at least one of them does."},
	}},
	{"Words: recorded runs", []term{
		{"Trial", "one of several runs of a task."},
		{"Finding", "something counted in the runs. No slider changes it."},
		{"Replay", "what more tries, a review or a second agent would have done, counted in the trials."},
		{"Association", "two things go together; one need not cause the other."},
		{"Undecided", "chance could have made the difference. It does not mean equal."},
		{"p", "how often chance alone makes a difference so large."},
	}},
}
