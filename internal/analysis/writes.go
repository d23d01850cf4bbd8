package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A write is a call that changed something.
type write struct {
	*runs.Call
	place   int
	outline *runs.Outline
}

// A writeComparer holds the writes of one set's runs against references.
type writeComparer struct {
	set   *runs.Set
	tools map[runs.Name]toolKind
	words map[string][]string
	lessons
}

type toolKind struct{ writes, isShell bool }

func newWriteComparer(set *runs.Set) *writeComparer {
	return &writeComparer{set: set, tools: map[runs.Name]toolKind{}, words: map[string][]string{}}
}

func (c *writeComparer) kindOf(tool runs.Name) toolKind {
	kind, known := c.tools[tool]
	if !known {
		kind = toolKind{c.set.Writes(tool), c.set.IsShell(tool)}
		c.tools[tool] = kind
	}
	return kind
}

func (c *writeComparer) wordsOf(name string) []string {
	if c.words[name] == nil {
		c.words[name] = runs.Words(name)
	}
	return c.words[name]
}

func (c *writeComparer) nameOf(name runs.Name) string { return text.Clean(c.set.Text(name)) }

// writesIn leaves out the calls that failed. The writes have no outlines yet.
func (c *writeComparer) writesIn(calls []runs.Call) []write {
	writes := make([]write, 0, len(calls))
	for i := range calls {
		if call := &calls[i]; !call.Failed && c.kindOf(call.Tool).writes {
			writes = append(writes, write{Call: call, place: i})
		}
	}
	return writes
}

func (c *writeComparer) isFreeForm(run *runs.Run) bool {
	return slices.ContainsFunc(run.Calls, func(call runs.Call) bool {
		kind := c.kindOf(call.Tool)
		return kind.writes && (kind.isShell || !call.Failed && c.set.IsFreeForm(call))
	})
}

func (c *writeComparer) againstExpected(run *runs.Run, free freeArguments) []Fault {
	if run.Expected() == nil {
		return nil
	}
	return c.faultsOf(c.pair(run.Calls, run.Expected(), free), ExpectedActions)
}

// againstTrial passes over sentences, and the tools that are given nothing else.
func (c *writeComparer) againstTrial(run, trial *runs.Run, free freeArguments) []Fault {
	if run.Detail < runs.ToolCalls {
		return nil
	}
	p := c.pair(run.Calls, trial.Calls, free)
	var takeProse []runs.Name
	for _, w := range slices.Concat(p.made, p.wanted) {
		if len(w.outline.Parts) > 0 && len(w.outline.WithoutProse().Parts) == 0 {
			takeProse = append(takeProse, w.Tool)
		}
	}
	for _, w := range p.wanted {
		*w.outline = w.outline.WithoutProse()
	}
	isProse := func(w write) bool { return slices.Contains(takeProse, w.Tool) }
	p.made, p.wanted = slices.DeleteFunc(p.made, isProse), slices.DeleteFunc(p.wanted, isProse)
	faults := c.faultsOf(p, PassingTrial)
	for i := range faults {
		faults[i].Trial = trial
	}
	return faults
}

// leftovers are the writes of a run and of its reference that have no match yet, beside the reference's that were matched.
type leftovers struct{ made, wanted, matched []write }

func (p *leftovers) match(isSame func(made, wanted write) bool) {
	p.made = slices.DeleteFunc(p.made, func(w write) bool {
		i := slices.IndexFunc(p.wanted, func(wanted write) bool { return w.Tool == wanted.Tool && isSame(w, wanted) })
		if i >= 0 {
			p.matched = append(p.matched, p.wanted[i])
			p.wanted = slices.Delete(p.wanted, i, i+1)
		}
		return i >= 0
	})
}

// pair matches the writes that are the same letter for letter, as most are, and outlines only the rest.
func (c *writeComparer) pair(made, wanted []runs.Call, free freeArguments) leftovers {
	p := leftovers{made: c.writesIn(made), wanted: c.writesIn(wanted)}
	p.matched = make([]write, 0, len(p.wanted))
	p.match(func(made, wanted write) bool { return made.Arguments == wanted.Arguments })
	for i, w := range p.made {
		p.made[i].outline = new(c.set.Outline(*w.Call))
	}
	for i, w := range p.wanted {
		outline, tool := c.set.Outline(*w.Call), c.nameOf(w.Tool)
		outline.Parts = slices.DeleteFunc(outline.Parts, func(a runs.Outline) bool { return free[[2]string{tool, a.Name}] })
		p.wanted[i].outline = &outline
	}
	return p
}

// faultsOf lists the bad writes in order, and then the missing ones.
func (c *writeComparer) faultsOf(p leftovers, against string) (faults []Fault) {
	p.match(func(made, wanted write) bool { return len(made.outline.Mismatches(*wanted.outline)) == 0 })
	for _, w := range p.made {
		fault := Fault{Cause: Cause{Kind: Unwanted, Tool: c.nameOf(w.Tool), Against: against}, Call: w.place, Reference: NoCall}
		if i := c.nearest(w, p.wanted); i >= 0 {
			wanted := p.wanted[i]
			fault.Kind = WrongArgument
			fault.Wrong = w.outline.Mismatches(*wanted.outline)
			fault.Argument = text.Clean(firstMismatch(*w.outline, *wanted.outline))
			fault.Reference = wanted.place
			p.wanted = slices.Delete(p.wanted, i, i+1)
		} else {
			fault.IsOneOfSeveral = slices.ContainsFunc(p.matched, func(other write) bool {
				return other.Tool == w.Tool && len(w.outline.Mismatches(c.set.Outline(*other.Call))) == 0
			})
		}
		faults = append(faults, fault)
	}
	for _, w := range p.wanted {
		fault := Fault{Cause: Cause{Kind: MissingWrite, Tool: c.nameOf(w.Tool), Against: against}, Call: NoCall, Reference: w.place}
		fault.IsOneOfSeveral = slices.ContainsFunc(p.matched, func(other write) bool { return other.Tool == w.Tool })
		faults = append(faults, fault)
	}
	return faults
}

// firstMismatch is a path such as "properties.stage", where the argument is an object.
func firstMismatch(made, wanted runs.Outline) string {
	name := made.Mismatches(wanted)[0]
	made, _ = made.Member(name)
	wanted, _ = wanted.Member(name)
	if made.IsObject() && wanted.IsObject() {
		return name + "." + firstMismatch(made, wanted)
	}
	return name
}

// nearest is the place of the wanted write of the same tool, on the same thing, that has the fewest other arguments, or -1.
func (c *writeComparer) nearest(w write, wanted []write) int {
	place, fewest := -1, math.MaxInt
	for i, reference := range wanted {
		if reference.Tool != w.Tool {
			continue
		}
		wrong := w.outline.Mismatches(*reference.outline)
		subjects := c.subjectsOf(reference)
		isSameThing := subjects == nil || slices.ContainsFunc(subjects, func(name string) bool { return !slices.Contains(wrong, name) })
		if isSameThing && len(wrong) < fewest {
			place, fewest = i, len(wrong)
		}
	}
	return place
}

var identifierWords = strings.Fields("id uuid number no name path sku")

// subjectsOf names the arguments that say what a write is on: those that the tool is named for, as
// order_id is in cancel_order, or else any identifiers.
func (c *writeComparer) subjectsOf(w write) []string {
	var named, identifiers []string
	for _, argument := range w.outline.Parts {
		words := c.wordsOf(argument.Name)
		if !argument.IsScalar() || len(words) == 0 || !slices.Contains(identifierWords, words[len(words)-1]) && argument.Name != "key" {
			continue
		}
		identifiers = append(identifiers, argument.Name)
		if len(words) == 1 || slices.Contains(c.wordsOf(c.set.Text(w.Tool)), words[len(words)-2]) {
			named = append(named, argument.Name)
		}
	}
	if named != nil {
		return named
	}
	return identifiers
}
