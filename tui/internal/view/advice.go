package view

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// advice shows three cards, or else the details, and tries what is chosen.
type advice struct {
	cursor       int
	showsDetails bool
	keep         []engine.Key
}

func (v *advice) About() About {
	other := "details"
	if v.showsDetails {
		other = "cards"
	}
	return About{
		Title: "Advice", HasRows: true, LeadsWithSuccess: true, ListHints: keys.Hints("↑↓", "pick", "enter", "try it", "D", other, "=", "target", "E", "report", "tab", "sliders"),
		Actions: []action{
			keys.New("Details of the advice, or its cards", v.toggleDetails, "D").Also("levers frontier policies"),
			keys.New("Set the advice's target", v.askForTarget, "="),
			keys.New("Name settings for the advice to keep", v.askWhatToKeep),
		},
	}
}

func (v *advice) Ask(_ *scene.Scene, next scene.Draft, request *engine.Request) {
	request.Advise = true
	request.Target = request.Settings.DefaultTarget()
	if !next.OnStage() {
		request.Keep = v.keep
	}
}

func (v *advice) Update(h Host, msg tea.Msg) bool {
	s := h.Scene()
	moves := v.moves(s)
	switch msg.(type) {
	case Opened:
		s.InList = true
		v.showsDetails = false
		v.cursor = 0
	case TurnPage:
		v.toggleDetails(h)
	case Up:
		if !v.showsDetails {
			return false
		}
		v.toggleDetails(h)
	case Enter:
		v.try(h, moves)
	default:
		return list{s, &v.cursor, len(moves)}.update(msg)
	}
	return true
}

// inDetail also holds for a zoom or a slide that picks among the details.
func (v *advice) inDetail(s *scene.Scene) bool { return v.showsDetails || s.Only != nil }

func (v *advice) Keep(_ *scene.Scene, shown *scenarios.Shown) {
	if shown.Panels == nil && v.showsDetails {
		shown.Panels = []string{"levers"}
	}
}

// moves has one for each card, or for each row of the details.
func (v *advice) moves(s *scene.Scene) (moves []engine.Move) {
	switch {
	case s.Result == nil || s.Result.Advice == nil:
	case v.inDetail(s):
		for _, table := range answer.AdviceTables(s.Result) {
			moves = append(moves, table.Moves...)
		}
	default:
		for _, c := range answer.Cards(s.Result) {
			moves = append(moves, c.Move)
		}
	}
	return moves
}

func (v *advice) toggleDetails(h Host) {
	h.Show(v)
	s := h.Scene()
	v.showsDetails = !v.inDetail(s)
	v.cursor = 0
	s.Only = nil
	s.Page = 0
}

func (v *advice) try(h Host, moves []engine.Move) {
	if r := h.Scene().Result; r == nil || r.Advice == nil || h.Waiting() {
		h.Say("The advice is still being worked out.")
		return
	}
	if len(moves) == 0 {
		h.Say("There is nothing to try.")
		return
	}
	move := moves[canvas.Clamp(v.cursor, 0, len(moves)-1)]
	h.Say(fmt.Sprintf("Trying: %s. u takes it back; P pins what it was, and 4 compares.", move.Text))
	h.Change(move.Settings)
}

// askForTarget sets the objective for success, so that pins, snapshots and undo have the target too.
func (v *advice) askForTarget(h Host) {
	h.Prompt("Target success in %", func(typed string) error {
		aimed, err := new(engine.Parser).Set(h.Next().Settings, engine.SLOSuccess, slider.AsPercent(typed))
		if err != nil {
			return fmt.Errorf("the target must be %s, or none", numparse.ShareRange)
		}
		h.Show(v)
		h.Change(aimed)
		return nil
	})
}

func (v *advice) askWhatToKeep(h Host) {
	h.LongPrompt("Keep as set (retries, fallbacks, review…; or none)", func(typed string) error {
		if text.Fold(typed) == "none" {
			typed = ""
		}
		keep, err := answer.ParseKeep(typed)
		if err != nil {
			return err
		}
		v.keep = keep
		h.Show(v)
		return nil
	})
}

func (v *advice) LayOut(s *scene.Scene, room canvas.Canvas) Layout {
	r := s.Result
	if r.Advice == nil {
		return working(s, room, "Advice")
	}
	cards := answer.Cards(r)
	cursor := card.Cursor{At: canvas.Clamp(v.cursor, 0, len(v.moves(s))-1), Focused: s.InList}
	headline, _ := answer.AdviceVerdict(r, cards)
	return underRows(s, room, headline, steadyRows, func(room canvas.Canvas) Layout {
		switch findings := firstFindings(s); {
		case v.inDetail(s):
			return Cards(s, room, 58, adviceDetails(s, cursor)...)
		case cards != nil:
			return Layout{Draw: func() { drawAdviceCards(s, room, cards, cursor) }}
		case findings != nil:
			return Cards(s, room, room.W, findings...)
		}
		return Cards(s, room, room.W, card.Table(answer.AdviceTables(r)[0].Table))
	})
}

func adviceDetails(s *scene.Scene, cursor card.Cursor) (cards []card.Card) {
	for _, table := range slices.DeleteFunc(answer.AdviceTables(s.Result), answer.MovesTable.Empty) {
		c := card.List(table.Table, cursor)
		c.Splits = true
		cards = append(cards, c)
		cursor.First += len(table.Rows)
	}
	if s.Result.Advice.Search != nil {
		cards = append(cards, frontierCard(s))
	}
	return cards
}

func frontierCard(s *scene.Scene) card.Card {
	frontier := answer.FrontierChart(s.Result)
	return card.Chart("frontier", frontier.Title, 7, func(c canvas.Canvas) {
		above, key := c.SplitTop(c.H - 1)
		chart.Lines(above, frontier)
		key.Right(key.W, 0, s.Settings.Format(engine.Unit)+" a task →", theme.Muted)
	})
}
