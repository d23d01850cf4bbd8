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

// AddTo puts the check's outcome straight after the answer.
func (c Check) AddTo(d *page.Document) {
	sentence := "The check passes: " + c.Passing
	if c.Failure != nil {
		reasons := strings.Split(c.Failure.Error(), "\n")
		sentence = "The check fails: " + fullStopped(reasons[0])
		if others := len(reasons) - 1; others > 0 {
			sentence += " It fails for " + numfmt.Plural(others, "more reason", "more reasons") + " too, listed below."
			d.Parts = slices.Insert(d.Parts, 0, failures(reasons))
		}
		d.Tone = report.Bad
	}
	d.Also = slices.Insert(d.Also, 0, fullStopped(sentence))
}

func failures(reasons []string) page.Part {
	part := page.Part{Heading: "The check", IsDetail: true}
	part.Add(report.Section{Title: "Why it fails", Notes: reasons})
	return part
}
