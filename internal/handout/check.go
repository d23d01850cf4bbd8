package handout

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/report"
)

// A Check is one that a build has asked for.
type Check struct {
	Passing string // what it means to pass, as a clause
	Failure error  // nil if it passes
}

func (c Check) reasons() []string {
	if c.Failure == nil {
		return []string{}
	}
	return strings.Split(c.Failure.Error(), "\n")
}

// Outcome is the check as data. It is nil for a check that is.
func (c *Check) Outcome() *report.CheckOutcome {
	if c == nil {
		return nil
	}
	return &report.CheckOutcome{Passed: c.Failure == nil, Reasons: c.reasons()}
}

// InFull says whether the check passes, with a line for each further reason why not.
func (c Check) InFull() string {
	reasons := c.reasons()
	return strings.Join(append([]string{c.sentence()}, reasons[min(len(reasons), 1):]...), "\n  ")
}

// sentence gives only the first reason.
func (c Check) sentence() string {
	reasons := c.reasons()
	if len(reasons) == 0 {
		return fullStopped("The check passes: " + c.Passing)
	}
	sentence := "The check fails: " + fullStopped(reasons[0])
	if others := len(reasons) - 1; others > 0 {
		sentence += " It fails for " + numfmt.Plural(others, "more reason", "more reasons") + " too, listed below."
	}
	return sentence
}

// AddTo puts the check's outcome straight after the answer.
func (c Check) AddTo(d *page.Document) {
	if reasons := c.reasons(); len(reasons) > 1 {
		d.Parts = slices.Insert(d.Parts, 0, failures(reasons))
	}
	if c.Failure != nil {
		d.Tone = report.Bad
	}
	d.Also = slices.Insert(d.Also, 0, c.sentence())
}

func failures(reasons []string) page.Part {
	part := page.Part{Heading: "The check", IsDetail: true}
	part.Add(report.Section{Title: "Why it fails", Notes: reasons})
	return part
}
