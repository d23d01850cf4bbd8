package handout

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/report"
)

// A Check is one that a build has asked for.
type Check struct {
	Passing string // what it means to pass, as a clause
	Failure error  // nil if it passes
}

// AddTo puts the check's outcome straight after the answer.
func (c Check) AddTo(d *page.Document) {
	sentence := "The check passes: " + c.Passing
	if c.Failure != nil {
		sentence = "The check fails: " + strings.ReplaceAll(c.Failure.Error(), "\n", "; ")
		d.Tone = report.Bad
	}
	d.Also = slices.Insert(d.Also, 0, fullStopped(sentence))
}
