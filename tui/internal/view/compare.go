package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// CompareTitle is that of the view of comparisons.
const CompareTitle = "Compare"

// compare puts the pins beside the present settings. Its cursor is the scene's
// Pin, since other views show the baseline too. It also compares sets of recorded runs.
type compare struct {
	offsetFromOpenSet int // the cursor among sets
}

func (*compare) About() About {
	return About{
		Title: CompareTitle, HasRows: true, ListHints: listHints("load it"),
		Actions: []action{
			keys.New("Pin as a baseline", pin, "p").Also("compare"),
			keys.New("Pin as before the last change", pinBefore, "P"),
			keys.New("Rename the baseline", withBaseline(renamePin), "e").Also("pin"),
			keys.New("Unpin the baseline", withBaseline(unpin), "x").Also("remove delete pin"),
		},
	}
}

func (v *compare) Update(h Host, msg tea.Msg) bool {
	if comparesSets(h.Next()) {
		return v.updateSets(h, h.Next().Project, msg)
	}
	s := h.Scene()
	switch msg.(type) {
	case Opened:
		s.Pin = differingBaseline(h.Next(), s.ChosenPin(len(h.Next().Pins)))
	case Enter:
		withBaseline(loadPin)(h)
	default:
		return list{s, &s.Pin, len(s.Pins)}.update(msg)
	}
	return true
}

// differingBaseline is the chosen pin, unless that is the same as now and another is not.
func differingBaseline(d scene.Draft, chosen int) int {
	if len(d.Pins) == 0 || !d.Pins[chosen].Settings.Equal(d.Settings) {
		return chosen
	}
	for i, pin := range slices.Backward(d.Pins) {
		if !pin.Settings.Equal(d.Settings) {
			return i
		}
	}
	return chosen
}

func pin(h Host) {
	d := h.Next()
	advice := "Now change something; 4 compares, e renames."
	if _, changed := h.Before(); changed && len(d.Pins) == 0 {
		advice = "P also pins what it was before; 4 compares."
	}
	if d.Project.Current() != nil && d.Settings.Equal(d.Project.Settings) {
		advice = "Now change something, or open other runs with o; 4 compares."
	}
	addPin(h, engine.Pin{Name: pinName(d), Settings: d.Settings}, advice)
}

func pinBefore(h Host) {
	before, changed := h.Before()
	if !changed {
		h.Say("Nothing has been changed yet; p pins the present settings.")
		return
	}
	addPin(h, engine.Pin{Name: "before", Settings: before}, "4 compares it with now.")
}

// addPin gives a number in place of a name that is empty or taken.
func addPin(h Host, pin engine.Pin, advice string) {
	pins := h.Next().Pins
	if len(pins) == scenarios.MaxPins {
		h.Complain(fmt.Errorf("there are %d pins already; x in the Compare view removes one", scenarios.MaxPins))
		return
	}
	for n := len(pins) + 1; pin.Name == "" || slices.ContainsFunc(pins, func(p engine.Pin) bool { return p.Name == pin.Name }); n++ {
		pin.Name = fmt.Sprint("pin ", n)
	}
	h.Scene().Pin = len(pins)
	h.Say(fmt.Sprintf("Pinned as %q. %s", pin.Name, advice))
	h.ChangePins(append(slices.Clone(pins), pin))
}

// pinName is the scenario's, or its one change, or else empty. A change is told
// briefly, since a snapshot limits the length of a name.
func pinName(d scene.Draft) string {
	switch changes := engine.Differences(d.Project.Settings, d.Settings); len(changes) {
	case 0:
		return d.Project.Name
	case 1:
		const longestPart = 24
		step, value := text.Shorten(changes[0].Step, longestPart), text.Shorten(answer.ValuesOf(changes[0], d.Project.Settings, d.Settings)[1], longestPart)
		return strings.TrimSpace(step + " " + answer.NameOf(changes[0]) + " " + value)
	}
	return ""
}

// withBaseline makes an action of one that needs the index of the baseline.
func withBaseline(act func(h Host, i int)) func(Host) {
	return func(h Host) {
		if pins := len(h.Next().Pins); pins > 0 {
			act(h, h.Scene().ChosenPin(pins))
		} else {
			h.Say("Nothing is pinned; p pins the present settings.")
		}
	}
}

func unpin(h Host, i int) {
	pins := slices.Clone(h.Next().Pins)
	h.Say(fmt.Sprintf("Unpinned %q. Press u to take that back.", pins[i].Name))
	h.ChangePins(slices.Delete(pins, i, i+1))
}

func renamePin(h Host, i int) {
	h.Prompt("New name for "+text.Shorten(h.Next().Pins[i].Name, 20), func(name string) error {
		if pins := slices.Clone(h.Next().Pins); i < len(pins) {
			pins[i].Name = name
			h.ChangePins(pins)
		}
		return nil
	})
}

func loadPin(h Host, i int) {
	chosen := h.Next().Pins[i]
	h.Say(fmt.Sprintf("Loaded %q. Press u to go back.", chosen.Name))
	h.Change(chosen.Settings)
}

func (v *compare) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	if comparesSets(s.Draft) {
		return v.layOutSets(s, s.Project, room)
	}
	columns := baselineFirst(s)
	headline := "Nothing is pinned yet. Press p to keep these settings, then change one."
	switch same := columns[0].Settings.Equal(s.Settings); {
	case len(columns) > 1 && !same:
		headline = columns.Verdict()
	case len(columns) > 2:
		headline = "The baseline is the same as now. Make a change, or pick another with Tab and ↑↓."
	case len(columns) > 1:
		headline = "The baseline is the same as now. Make a change, or P pins what it was before."
	case s.Last == nil && s.Project.Current() != nil:
		headline = "Nothing is pinned yet. Press p, then change a setting, or open other runs with o."
	case s.Last != nil:
		headline = "Nothing is pinned yet. p pins these settings, and P what they were before."
	}
	return underHeadline(s, room, headline, func(room canvas.Canvas) Layout {
		return Cards(s, room, room.W, comparisonCards(s, columns, room)...)
	})
}

func baselineFirst(s *scene.Scene) answer.ModelComparison {
	columns := answer.WithBaselines(s.Result)
	chosen := s.ChosenPin(len(s.Result.Baselines))
	columns = slices.Concat(columns[chosen:chosen+1], columns[:chosen], columns[chosen+1:])
	for i := range columns {
		columns[i].Name = text.ShortenMiddle(columns[i].Name, 20)
	}
	return columns
}

// comparisonCards puts the picture first, unless that would push the table off
// the page. A slide leaves out what would need a second page.
func comparisonCards(s *scene.Scene, columns answer.ModelComparison, room canvas.Canvas) []card.Card {
	const curveRows, notesFrom = 8, 24
	table := comparisonCard(s, columns, room.H-3, s.Tour == nil && room.H >= notesFrom)
	besideTable := room.H - table.HeightIn(room)
	stacks := stacksCard(columns, besideTable-2)
	spare := besideTable - stacks.HeightIn(room)
	cards := []card.Card{stacks, table}
	switch {
	case spare < 0 && s.Tour != nil:
		return []card.Card{table}
	case spare < 0:
		cards = []card.Card{table, stacks}
	}
	if columns.LengthIsFree() && (s.Tour == nil || spare >= 2*curveRows) {
		curves := slices.Delete(slices.Clone(columns), 1, max(len(columns)-1, 1)).LengthChart() // the baseline and now
		cards = append(cards, card.Chart("curves", curves.Title, curveRows, func(c canvas.Canvas) { chart.Lines(c, curves) }))
	}
	return cards
}

// stacksCard has a bar for each column, divided by how its tasks end. It claims thick ones if that many rows hold them.
func stacksCard(columns answer.ModelComparison, rows int) card.Card {
	const thick, thickest = 3, 9
	height := len(columns) * canvas.Clamp(rows/len(columns), 1, thick)
	growth := card.Growth{Step: len(columns), Most: thickest * len(columns), Wanted: len(columns)}
	draw := func(c canvas.Canvas) {
		pitch := max((c.H+1)/len(columns), 1)
		nameWidth, valueWidth := 0, 0
		successes := columns.Successes()
		for i, column := range columns {
			nameWidth = max(nameWidth, c.Width(column.Name)+1)
			valueWidth = max(valueWidth, c.Width(successes[i])+1)
		}
		for i, column := range columns {
			area := c.Sub(0, i*pitch, c.W, max(pitch-1, 1)) // a gap sets thick bars apart
			area.Text(0, (area.H-1)/2, column.Name, theme.Strong)
			area.Right(nameWidth+valueWidth, (area.H-1)/2, successes[i], theme.Strong)
			chart.Stack(area.Sub(nameWidth+valueWidth+1, 0, area.W, area.H), answer.OutcomeBar(column.Figures))
		}
	}
	return card.Card{
		ID: "outcomes", Title: "How tasks end",
		LayOut: func(sheet *canvas.Sheet, _ int) card.Block {
			return card.Block{Height: height, Growth: growth, Draw: draw, Key: outcomeKey(sheet, "right", "silently wrong", "given up")}
		},
	}
}

// comparisonCard is both tables in one, titled by how the present settings differ.
// Without its notes, the caption says what is exact.
func comparisonCard(s *scene.Scene, columns answer.ModelComparison, rows int, withNotes bool) card.Card {
	table, outcomes, now := columns.Differences(), columns.Outcomes(), len(columns)-1
	table.Title = outcomes.Title
	if now > 0 {
		table.Title = columns.Control(now)
	}
	if now > 1 {
		table.Title = "now: " + table.Title
	}
	for i := 1; i < now; i++ {
		table.Note("%s", columns.NamedControl(i))
	}
	var captions []string
	switch {
	case withNotes:
		table.Notes = append(table.Notes, outcomes.Notes...)
	case columns.Uncertain():
		captions = []string{"draw by draw"}
	case columns.Simulated() != nil:
		captions = []string{"± is simulated"}
	default:
		captions = []string{"exact"}
	}
	if over := len(table.Rows) + len(outcomes.Rows) - rows; s.Tour != nil && over > 0 {
		minor := []engine.Figure{engine.CostPerSuccess, engine.ZeroRecovery, engine.RecoveryCost}
		outcomes = columns.Outcomes(minor[:min(over, len(minor))]...)
	}
	table.Rows = append(table.Rows, outcomes.Rows...)
	c := card.Table(table)
	c.Caption = strings.Join(append(captions, pinKeys(s)...), " · ")
	return c
}

func pinKeys(s *scene.Scene) []string {
	switch pins := len(s.Result.Baselines); {
	case s.Tour != nil, pins == 0:
		return nil
	case pins > 1:
		return []string{"tab ↑↓ baseline, e rename, x unpin it"}
	}
	return []string{"e rename, x unpin the first"}
}

// comparesSets reports whether the view compares sets of runs in place of models.
// Pins and a changed setting ask about the model.
func comparesSets(d scene.Draft) bool {
	asksAboutModel := d.Project.HasModel() && len(d.Pins) > 0 && !d.Settings.Equal(d.Project.Settings)
	return len(d.Project.Comparisons()) > 0 && !asksAboutModel
}

func (*compare) IsWide(s *scene.Scene) bool { return comparesSets(s.Draft) }

// chosenSet is the one that is open, until another is picked.
func (v *compare) chosenSet(p project.Project) int {
	return canvas.Clamp(p.Place()+v.offsetFromOpenSet, 0, len(p.Sets())-1)
}

func (v *compare) updateSets(h Host, p project.Project, msg tea.Msg) bool {
	chosen := v.chosenSet(p)
	switch msg.(type) {
	case Opened:
		h.Scene().InList = true
		h.Scene().Page = card.FollowCursor
	case Enter:
		v.offsetFromOpenSet = 0
		h.Open(p.Opening(chosen))
	default:
		used := list{h.Scene(), &chosen, len(p.Sets())}.update(msg)
		v.offsetFromOpenSet = chosen - p.Place()
		return used
	}
	return true
}

// layOutSets compares the chosen set with the first.
func (v *compare) layOutSets(s *scene.Scene, p project.Project, room canvas.Canvas) Layout {
	const leastWidth, usualFlips, zoomedFlips = 96, 4, 200
	chosen := v.chosenSet(p)
	result, flips := p.Comparisons()[max(chosen-1, 0)], usualFlips
	if s.Only != nil {
		flips = zoomedFlips
	}
	sets := card.List(answer.SetsTable(p), card.Cursor{At: chosen, Focused: s.InList})
	sets.Caption = "enter opens a set"
	cards := []card.Card{sets}
	if chart := answer.ChangesChart([]analysis.Comparison{result}); chart.Rows != nil {
		cards = append(cards, differenceCard(chart.Title, chart.Rows[0], card.ToneStyles[answer.ComparisonTone(result.Verdict)]))
	}
	cards = append(cards, changesCard(result, room.W >= leastWidth))
	if tasks := answer.FlipsTable(result, flips); !tasks.Empty() {
		cards = append(cards, card.Table(tasks))
	}
	return underHeadline(s, room, answer.ComparisonVerdict(result), func(room canvas.Canvas) Layout { return Cards(s, room, leastWidth, cards...) })
}

// changesCard leaves out p sooner than move the verdicts to a table of their own.
func changesCard(r analysis.Comparison, withP bool) card.Card {
	changes := answer.ChangesTable(r)
	if column := slices.Index(changes.Head, "p"); !withP {
		changes.Head = slices.Delete(changes.Head, column, column+1)
		for i, row := range changes.Rows {
			changes.Rows[i].Cells = slices.Delete(row.Cells, column, column+1)
		}
	}
	return card.Table(changes)
}

// differenceCard draws the interval of the change in success, beside no change at all.
func differenceCard(title string, change doc.IntervalRow, style theme.Style) card.Card {
	draw := func(c canvas.Canvas) {
		const margin = 7
		reach := max(-change.Low, change.High, 0.01)
		at := func(x float64) int { return c.W/2 + int(math.Round(x/reach*float64(max(c.W/2-margin-1, 0)))) }
		low, high := at(change.Low), at(change.High)
		c.Right(low+1, 0, numfmt.SignedPoints(change.Low), style)
		c.Text(max(high, low+2), 0, numfmt.SignedPoints(change.High), style)
		c.Fill(0, 1, c.W, "─", theme.Border)
		c.Fill(low, 1, high-low+1, "━", style)
		c.Put(at(0), 1, "┼", theme.Strong)
		c.Put(at(change.Value), 1, "●", style)
		c.Text(0, 2, "← worse", theme.Muted)
		c.Text(at(0)-len("no change")/2, 2, "no change", theme.Muted)
		c.Right(c.W, 2, "better →", theme.Muted)
	}
	return card.Card{
		ID: "change", Title: title,
		LayOut: func(*canvas.Sheet, int) card.Block { return card.Block{Height: 3, Draw: draw} },
	}
}
