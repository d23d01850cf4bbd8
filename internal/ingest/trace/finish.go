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
	defer func() { c.isLive = true }()
	c.addLoneHalves()
	c.settleStrayLogs()
	if len(c.order) == 0 {
		return nil
	}
	if err := c.excuse(errors.Join(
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
	return c.excuse(c.checkScale())
}

// checkScale fails if half of the outcomes are scores beyond 0 to 1. They are then no strays, and a 1 is not full marks.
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

// excuse makes a warning of an error, once a dashboard follows the files: what is missing may be yet to come.
func (c *Collector) excuse(err error) error {
	if err == nil || !c.isLive {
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
			"Name yours with --task-attr and --outcome-attr, or add a table of outcomes by trace id%s.", c.hintOfReceiver())
	}
}

// hintOfReceiver ends a sentence on an attribute that is missing, since it may have been sent and dropped.
func (c *Collector) hintOfReceiver() string {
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
	return fmt.Errorf("%s: no span has the attribute %s; the nearest is %s%s", flag, vocab.Quote(key), vocab.Quote(nearest), c.hintOfReceiver())
}

// A verdict is what the spans and the logs say of a trace as a whole.
type verdict struct {
	task, outcome string
	crashed       bool
}

func (c *Collector) verdictOn(t *trace) verdict {
	said := c.logs[t.name]
	return verdict{cmp.Or(t.task, said.task), cmp.Or(t.outcome, said.outcome), t.crashed}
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
	if t.made == nil {
		c.makeRun(t)
	}
	if t.isCounted && t.judged == v {
		c.set.Add(t.made)
		return nil
	}
	switch {
	case t.cutOff:
		c.set.Lose(t.made, "cut off")
	case !t.hasSpans && v.outcome == "":
		c.set.LeaveOut(t.made, "the files have none of its spans")
	case !t.agent && v.outcome == "":
		c.set.LeaveOut(t.made, "no GenAI or OpenInference span")
	case t.lostSpans, float64(len(t.made.Calls)) < jsonstream.Scalar(t.attempts).Amount():
		c.set.Lose(t.made, "some of its spans are missing")
	default:
		return c.count(t, v)
	}
	return nil
}

func (c *Collector) makeRun(t *trace) {
	c.repeats += t.dropRepeats()
	t.hasSpans = len(t.spans) > 0
	t.isCounted = false
	scratch := *t
	if c.options.Growing {
		scratch.spans = slices.Clone(t.spans)
	} else {
		t.spans = nil
	}
	var doubtful bool
	t.made, doubtful = scratch.run(c.set)
	t.made.Task = c.verdictOn(t).task
	c.mayHideRetries = c.mayHideRetries || doubtful
}

// count adds the trace's run with its verdict.
func (c *Collector) count(t *trace, v verdict) error {
	grade, err := c.options.Judge.Grade(v.outcome)
	t.unknownOutcome = err
	run := new(*t.made)
	run.Task = v.task
	grade.GiveTo(run)
	if v.crashed {
		run.Abort()
	}
	if t.isCounted && t.hasSpans {
		c.set.Join(run, &runs.Run{}) // which tells from its calls what kind of failure it is
	}
	c.set.Add(run)
	t.made = run
	t.judged = v
	err = c.weigh(run, t.keepClean)
	t.isCounted = err == nil
	return err
}

// weigh lets a run without a hop stand for those that sampling dropped.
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
