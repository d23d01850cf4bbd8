package trace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Finish adds a run to the set for each trace. If the files are Growing, more spans may follow, and then another Finish.
func (c *Collector) Finish() error {
	defer func() { c.hasFinished = true }()
	c.flushPartials()
	c.checkOrphanLogs()
	if len(c.order) == 0 {
		return nil
	}
	if err := c.warnIfFollowing(errors.Join(
		c.checkFound("--task-attr", c.options.TaskAttribute),
		c.checkFound("--outcome-attr", c.options.OutcomeAttribute),
	)); err != nil {
		return err
	}
	for _, t := range c.order {
		if err := c.finish(t); err != nil {
			return fmt.Errorf("%s: trace %s: %w", t.source, text.Clean(t.name), err)
		}
	}
	c.keepWithinLimits()
	c.warnOfSpans()
	return c.warnIfFollowing(c.checkScale())
}

// checkScale fails if half of the outcomes are scores outside 0 to 1, since 1 is then not full marks.
func (c *Collector) checkScale() (err error) {
	var all, beyond int
	for _, t := range c.order {
		if t.judged.outcome != "" {
			all++
		}
		if t.unknownOutcome == nil || errors.Is(t.unknownOutcome, vocab.ErrUnknownOutcome) {
			continue
		}
		beyond++
		if err == nil {
			err = fmt.Errorf("%s: trace %s: %w", t.source, text.Clean(t.name), t.unknownOutcome)
		}
	}
	if 2*beyond < all {
		return nil
	}
	return err
}

// warnIfFollowing turns an error into a warning after the first Finish: what is missing may be yet to come.
func (c *Collector) warnIfFollowing(err error) error {
	if err == nil || !c.hasFinished {
		return err
	}
	c.set.Warn("%s.", text.Clean(err.Error()))
	return nil
}

func (c *Collector) warnOfSpans() {
	if c.mayHideRetries {
		c.set.Warn("In some traces a tool fails and is called again before the model is asked, with no call id or arguments " +
			"to tell whether that is a retry. It is taken as a further call of the same turn. If your code retries, " +
			"recall comes out too high: record gen_ai.tool.call.id.")
	}
	if c.unknownOperation != "" {
		c.set.Warn("Spans of the operation %s name a tool, and are not read as calls, so the counts may be too low.", vocab.Quote(c.unknownOperation))
	}
	if c.repeats > 0 {
		c.set.Warn("%d spans appear more than once, and count once.", c.repeats)
	}
	c.warnOfUnknownOutcomes()
	c.warnOfLimits()
}

func (c *Collector) warnOfUnknownOutcomes() {
	const mostNamed = 3
	var named []string
	count := 0
	for _, t := range c.order {
		if t.unknownOutcome == nil {
			continue
		}
		count++
		if len(named) < mostNamed && !slices.Contains(named, vocab.Quote(t.judged.outcome)) {
			named = append(named, vocab.Quote(t.judged.outcome))
		}
	}
	if count > 0 {
		c.set.Warn("%s no outcome, since it is not known whether %s is a success. To tell, name the values that are with --success, or give --pass-mark.",
			numfmt.Plural(count, "run has", "runs have"), text.List(named, "or"))
	}
}

// WarnOfNoOutcomes says how to give the traces outcomes, if none has one.
func (c *Collector) WarnOfNoOutcomes() {
	switch {
	case len(c.order) == 0, c.keys[c.options.outcomeKey()], slices.ContainsFunc(c.order, func(t *trace) bool { return c.verdictOn(t).outcome != "" }):
	case c.evaluation != "":
		c.set.Warn("The files hold evaluation results. To take one as the outcome, add --outcome-attr %s.",
			vocab.Quote(c.evaluation))
	default:
		c.set.Warn("Spans have no standard attribute for the task or its outcome. "+
			"Name yours with --task-attr and --outcome-attr, or add a table of outcomes by trace id%s.", c.receiverHint())
	}
}

// receiverHint ends a message about a missing attribute, which receive may have dropped.
func (c *Collector) receiverHint() string {
	if !c.keys[runs.AttrReceived] {
		return ""
	}
	return ". Without --keep-all, receive stores an attribute of yours only if it is named at the start"
}

func (c *Collector) checkFound(flag, key string) error {
	if key == "" || c.keys[key] {
		return nil
	}
	if len(c.keys) == 0 {
		return fmt.Errorf("%s: the spans have no attributes", flag)
	}
	nearest := text.Nearest(key, slices.Sorted(maps.Keys(c.keys)))
	return fmt.Errorf("%s: no span has the attribute %s; the nearest is %s%s", flag, vocab.Quote(key), vocab.Quote(nearest), c.receiverHint())
}

// A verdict is what the spans and the logs say of a trace as a whole.
type verdict struct {
	task, outcome string
	review        runs.Review
	crashed       bool
}

func (c *Collector) verdictOn(t *trace) verdict {
	said := c.loggedOf(t)
	return verdict{cmp.Or(t.task, said.task), cmp.Or(t.outcome, said.outcome), cmp.Or(t.review, said.review), t.crashed}
}

// finish makes a new run only of a trace that has changed, since the last one may be in use.
func (c *Collector) finish(t *trace) error {
	if t.isDiscarded {
		return nil
	}
	v := c.verdictOn(t)
	if t.isUnfinished() {
		if c.options.Growing {
			c.set.LeaveOut(t.bareRun(), Unfinished)
			return nil
		}
		v.outcome = ""
	}
	if t.built == nil {
		c.buildRun(t)
		v.crashed = t.crashed
	}
	if t.isCounted && t.judged == v {
		c.set.Add(t.built)
		return nil
	}
	switch {
	case t.cutOff:
		c.set.Lose(t.built, "cut off")
	case !t.hasSpans && v.outcome == "":
		c.set.LeaveOut(t.built, "the files have none of its spans")
	case !t.agent && v.outcome == "":
		c.set.LeaveOut(t.built, "no GenAI or OpenInference span")
	case t.lostSpans, float64(len(t.built.Calls)) < jsonstream.Scalar(t.attempts).Amount():
		c.set.Lose(t.built, "some of its spans are missing")
	default:
		return c.count(t, v)
	}
	return nil
}

func (c *Collector) buildRun(t *trace) {
	c.repeats += t.dropRepeats()
	t.hasSpans = len(t.spans) > 0
	t.isCounted = false
	scratch, logged := *t, c.loggedCallsOf(t)
	if c.options.Growing {
		scratch.spans = slices.Clone(t.spans)
	} else {
		t.spans = nil
	}
	var mayBeRetry bool
	t.built, mayBeRetry = scratch.run(c.set, logged)
	t.crashed = scratch.crashed
	t.built.Task = c.verdictOn(t).task
	c.mayHideRetries = c.mayHideRetries || mayBeRetry
}

// count adds the trace's run with its verdict.
func (c *Collector) count(t *trace, v verdict) error {
	grade, err := c.options.Judge.Grade(v.outcome)
	t.unknownOutcome = err
	run := new(*t.built)
	run.Task = v.task
	run.Review = v.review
	grade.GiveTo(run)
	if v.crashed {
		run.Abort()
	}
	if t.isCounted && t.hasSpans {
		c.set.Join(run, &runs.Run{}) // which tells from its calls what kind of failure it is
	}
	c.set.Add(run)
	t.built = run
	t.judged = v
	err = c.weigh(run, t.keepClean)
	t.isCounted = err == nil
	return err
}

// weigh gives a run with no hop the weight of the like runs that sampling dropped.
func (c *Collector) weigh(run *runs.Run, keepClean string) error {
	rate, err := keptShare(keepClean)
	if err != nil || rate == 1 {
		return err
	}
	if run.Hops == 0 {
		run.Weight = 1 / rate
	}
	c.set.KeepClean = min(cmp.Or(c.set.KeepClean, rate), rate)
	return nil
}

func keptShare(keepClean string) (float64, error) {
	rate := jsonstream.Scalar(cmp.Or(keepClean, "1")).Amount()
	if rate < 1e-12 || rate > 1 {
		return 0, fmt.Errorf("%s is %s: without a sample of the traces that have no recovery, "+
			"no rate can be worked out; keep a share of them above 0", runs.AttrKeepClean, vocab.Quote(keepClean))
	}
	return rate, nil
}
