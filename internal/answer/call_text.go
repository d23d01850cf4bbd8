package answer

import (
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A TextLine is a line of a call's arguments or result. Its text may have line ends in it.
type TextLine struct {
	Label, Text string
	// IsBelow says that it belongs to the label of a line above.
	IsBelow   bool
	Differs   bool
	IsHeading bool
}

// FieldLines has a line for each field. The items of a list, and a long text, have theirs below it.
func FieldLines(fields []project.Field) []TextLine {
	return fieldLines(fields, func(project.Field, int) bool { return false })
}

func fieldLines(fields []project.Field, differs func(f project.Field, item int) bool) (lines []TextLine) {
	for _, f := range fields {
		const longestBeside = 30
		if value := f.Values[0]; len(f.Values) == 1 && len(value) <= longestBeside && !strings.Contains(value, "\n") {
			lines = append(lines, TextLine{Label: f.Name, Text: value, Differs: differs(f, 0)})
			continue
		}
		if f.Name != "" {
			lines = append(lines, TextLine{Label: f.Name})
		}
		for i, value := range f.Values {
			lines = append(lines, TextLine{Text: value, IsBelow: f.Name != "", Differs: differs(f, i)})
		}
	}
	return lines
}

// InBrief is the remark on a call and, unless it failed, its arguments, on one line.
func (told ToldCall) InBrief(call project.CallText) string {
	const enough = 400
	if told.Failed {
		return told.Remark
	}
	var parts []string
	if told.Remark != "" {
		parts = append(parts, told.Remark)
	}
	for _, f := range call.Arguments {
		part := text.Shorten(strings.Join(f.Values, ", "), enough)
		if f.Name != "" {
			part = f.Name + ": " + part
		}
		parts = append(parts, part)
	}
	return text.OneLine(strings.Join(parts, " · "))
}

// A Contrast is a failed run's fault, with the text of the calls that it was held against.
type Contrast struct {
	analysis.Fault
	set   *project.Set
	run   *runs.Run
	place int // of the call on screen
	// calls are the passing trial's, or else the expected ones.
	calls []runs.Call
	texts []project.CallText
}

// Contrast is of the fault at that call or, if it has none, of the run's first. It reports false unless that is
// a difference, and textOf has what the run was held against.
func (s Story) Contrast(place int, textOf func(*runs.Run) project.RunText) (c Contrast, found bool) {
	if s.faults == nil {
		return c, false
	}
	own := textOf(s.run)
	c = Contrast{Fault: s.faults[max(s.faultAt(place), 0)], set: s.set, run: s.run, place: place, calls: s.run.Expected(), texts: own.Expected}
	if c.Trial != nil {
		c.calls, c.texts = c.Trial.Calls, textOf(c.Trial).Calls
	}
	return c, c.Kind != "" && own.Run != nil && own.Problem == nil && len(c.texts) == len(c.calls)
}

// Title says what the run was held against.
func (c Contrast) Title() string {
	switch {
	case c.Trial != nil:
		return "Passed · " + RunLabel(c.Trial)
	case c.Kind == analysis.WrongArgument:
		return "Expected · " + toolName(c.Tool)
	}
	return "Expected"
}

// Shown is the call that should have been made or, for an unwanted write, the first of the writes that should.
func (c Contrast) Shown() project.CallText {
	if places := c.places(); len(places) > 0 {
		return c.texts[places[0]]
	}
	return project.CallText{}
}

func (c Contrast) places() (places []int) {
	if c.Reference != analysis.NoCall {
		return []int{c.Reference}
	}
	for i, call := range c.calls {
		if !call.Failed && c.set.Writes(call.Tool) {
			places = append(places, i)
		}
	}
	return places
}

// Lines gives the arguments of the call on screen, and the reference to set beside it. Differences are marked on
// both sides if the call is the bad write, or a try at the missing one.
func (c Contrast) Lines(made project.CallText) (own, reference []TextLine) {
	place := c.place
	if c.Reference == analysis.NoCall {
		isUnwanted := func(project.Field, int) bool { return place == c.Call }
		return fieldLines(made.Arguments, isUnwanted), c.allWrites()
	}
	wanted := c.texts[c.Reference]
	own, reference = FieldLines(made.Arguments), FieldLines(wanted.Arguments)
	if place == c.Call || place < len(c.run.Calls) && c.run.Calls[place].Failed && c.run.Calls[place].Tool == c.calls[c.Reference].Tool {
		own, reference = c.marked(made, wanted)
	}
	if c.Kind == analysis.MissingWrite {
		reference = slices.Insert(reference, 0, TextLine{Text: "Missing: " + toolName(c.Tool), IsHeading: true, Differs: true})
	}
	return own, reference
}

func (c Contrast) allWrites() []TextLine {
	places := c.places()
	heading := TextLine{IsHeading: true, Differs: c.place == c.Call}
	switch {
	case places == nil:
		heading.Text = "No change at all."
	case !heading.Differs:
		heading.Text = "These changes:"
	case c.IsOneOfSeveral:
		heading.Text = "It was made already, and is not among these again:"
	default:
		heading.Text = "It is not among these changes:"
	}
	lines := []TextLine{heading}
	for _, place := range places {
		lines = append(lines, TextLine{}, TextLine{Text: toolName(text.Clean(c.set.Text(c.calls[place].Tool))), IsHeading: true})
		lines = append(lines, FieldLines(c.texts[place].Arguments)...)
	}
	return lines
}

// marked marks, of a list, only the items that the other side lacks.
func (c Contrast) marked(made, wanted project.CallText) (own, reference []TextLine) {
	standard, wrong := wanted.Outline, c.Wrong
	if c.Trial != nil {
		standard = standard.WithoutProse()
	}
	if c.Kind == analysis.MissingWrite {
		wrong = made.Outline.Mismatches(standard)
	}
	side := func(call project.CallText, other runs.Outline, matches func(item, otherItem runs.Outline) bool) []TextLine {
		return fieldLines(call.Arguments, func(f project.Field, i int) bool {
			if !slices.Contains(wrong, f.Name) {
				return false
			}
			own, _ := call.Outline.Member(f.Name)
			list, _ := other.Member(f.Name)
			if !own.IsList() || !list.IsList() || i >= len(own.Parts) {
				return true
			}
			return !slices.ContainsFunc(list.Parts, func(item runs.Outline) bool { return matches(own.Parts[i], item) })
		})
	}
	own = side(made, standard, runs.Outline.Matches)
	reference = side(wanted, made.Outline, func(item, madeItem runs.Outline) bool { return madeItem.Matches(item) })
	return own, reference
}
