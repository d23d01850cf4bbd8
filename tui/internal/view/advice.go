package view

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/card"
	"github.com/agentodds/agentodds/tui/internal/chart"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/slider"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// advice lists what to change, and tries it.
type advice struct {
	cursor    int
	target    float64
	hasTarget bool // otherwise it is the scenario's
	keep      []engine.Key
}

func (v *advice) About() About {
	return About{
		Title: "Advice", HasRows: true, ListHints: listHints("try it"),
		Actions: []action{
			keys.New("Set the advice's target", v.askForTarget, "="),
			keys.New("Name settings for the advice to keep", v.askWhatToKeep),
		},
	}
}

func (v *advice) Ask(_ *scene.Scene, request *engine.Request) {
	request.Advise = true
	request.Keep = v.keep
	request.Target = request.Settings.DefaultTarget()
	if v.hasTarget {
		request.Target = v.target
	}
}

func (v *advice) Update(h Host, msg tea.Msg) bool {
	s := h.Scene()
	var moves []engine.Move // one for each row
	if s.Result != nil && s.Result.Advice != nil {
		moves = movesIn(answer.AdviceTables(s.Result))
	}
	switch msg.(type) {
	case Opened:
		s.InList = true
	case Enter:
		v.try(h, moves)
	default:
		return list{s, &v.cursor, len(moves)}.update(msg)
	}
	return true
}

func movesIn(tables []answer.MovesTable) (moves []engine.Move) {
	for _, table := range tables {
		moves = append(moves, table.Moves...)
	}
	return moves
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
	h.Say(fmt.Sprintf("Trying: %s. Success is %s. u takes it back; P pins what it was.", move.Text, answer.Stated(move.Figures, engine.Success)))
	h.Change(move.Settings)
}

func (v *advice) askForTarget(h Host) {
	h.Prompt("Target success in %", func(typed string) error {
		target, _, err := numparse.Share(slider.AsPercent(typed))
		if err != nil && !numparse.IsUnset(typed) {
			return fmt.Errorf("the target must be %s", numparse.ShareRange)
		}
		v.target = target
		v.hasTarget = err == nil
		h.Show(v)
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
	sections := slices.DeleteFunc(answer.AdviceTables(r), answer.MovesTable.Empty)
	cursor := card.Cursor{At: canvas.Clamp(v.cursor, 0, len(movesIn(sections))-1), Focused: s.InList}
	var cards []card.Card
	for _, section := range sections {
		c := card.List(section.Table, cursor)
		switch section.ID {
		case "target":
			c.Caption = "= sets the target"
			c.Splits = true
		case "policy":
			c.Caption = "/ keep: settings to leave alone"
			c.Splits = true
		}
		cards = append(cards, c)
		cursor.First += len(section.Rows)
	}
	if sure := answer.HowSureOfAdvice(r); !sure.Empty() {
		cards = slices.Insert(cards, 1, card.Table(sure))
	}
	cards = slices.Insert(cards, min(len(cards), 1), firstFindings(s)...)
	if r.Advice.Search != nil {
		cards = append(cards, frontierCard(s))
	}
	return underHeadline(s, room, v.headline(r), func(room canvas.Canvas) Layout { return Cards(s, room, 58, cards...) })
}

// headline answers the question of a target, once it can.
func (v *advice) headline(r *engine.Result) string {
	if r.Advice.Search == nil || !v.hasTarget && r.Settings.Get(engine.SLOSuccess) == engine.Unset {
		return answer.BestLever(r)
	}
	verdict, _, _ := answer.PolicyVerdict(r)
	return verdict
}

func frontierCard(s *scene.Scene) card.Card {
	frontier := answer.FrontierChart(s.Result)
	return card.Chart("frontier", frontier.Title, 7, func(c canvas.Canvas) {
		above, key := c.SplitTop(c.H - 1)
		chart.Lines(above, frontier)
		key.Right(key.W, 0, s.Settings.Format(engine.Unit)+" a task →", theme.Muted)
	})
}
