package tui

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/runs"
)

func measured(plan measure.Plan, tasks, made int, outcome func(measure.Slot) runs.Outcome) *measure.Measurement {
	for task := range tasks {
		plan.Tasks = append(plan.Tasks, "task\x1b[2J"+strconv.Itoa(task))
	}
	plan.MaxRuns = plan.UsualRuns()
	m := &measure.Measurement{Plan: plan}
	for slot, ok := m.Start(time.Time{}); ok && m.Runs() < made; slot, ok = m.Start(time.Time{}) {
		m.End(slot, measure.Run{Outcome: outcome(slot)})
	}
	return m
}

func measuringScreen(m *measure.Measurement, look Look, width, height int) string {
	model := NewMeasuring(look, "runs.csv", []string{"./agent", "./agent new"}[:m.Agents], m.Copy, nil)
	model.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return model.View()
}

func TestAMeasurementShowsWhoWonEachPair(t *testing.T) {
	m := measured(measure.Plan{Agents: 2}, 1, 12, func(slot measure.Slot) runs.Outcome {
		return map[byte]runs.Outcome{'p': runs.Succeeded, 'f': runs.Failed}[[]string{"ffppf-", "ppfpfp"}[slot.Agent][slot.Pair]]
	})
	screen := ansi.Strip(measuringScreen(m, Look{}, 80, 24))
	for _, want := range []string{"▲▲▼■✗?○···", "+20.0 points", "old  40.0%  ./agent ", "new  60.0%  ./agent new", "12 of at most 200 runs", "? no outcome"} {
		if !strings.Contains(screen, want) {
			t.Errorf("no %q in\n%s", want, screen)
		}
	}
}

func TestAMeasurementFitsAnyWindow(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	plans := []measure.Plan{{Agents: 1}, {Agents: 1, Objective: new(0.0)}, {Agents: 1, Objective: new(0.99)}, {Agents: 2}, {Agents: 2, Margin: new(0.03)}, {Agents: 2, Margin: new(1.0)}}
	for i := range 200 {
		m := measured(plans[i%len(plans)], 1<<dice.IntN(12), dice.IntN(3)*dice.IntN(200), func(measure.Slot) runs.Outcome { return runs.Outcome(dice.IntN(3)) })
		width, height, look := 40+dice.IntN(140), 15+dice.IntN(40), Look{ASCII: i%5 == 0}
		screen := measuringScreen(m, look, width, height)
		lines := strings.Split(ansi.Strip(screen), "\n")
		isASCII := !strings.ContainsFunc(screen, func(r rune) bool { return r > 127 && r != unicode.ReplacementChar })
		if len(lines) != height || ansi.StringWidth(lines[1]) != width || strings.Contains(screen, "\x1b[2J") || !strings.Contains(screen, "at most") || look.ASCII && !isASCII {
			t.Fatalf("at %d×%d:\n%s", width, height, screen)
		}
	}
}

func TestOnlyTheKeysThatQuitStopAMeasurement(t *testing.T) {
	dice, interrupts := rand.New(rand.NewPCG(2, 2)), 0
	m := measured(measure.Plan{Agents: 2}, 5, 12, func(measure.Slot) runs.Outcome { return runs.Succeeded })
	model := NewMeasuring(Look{}, "runs.csv", []string{"a", "b"}, m.Copy, func() { interrupts++ })
	others := strings.Fields("up down left right enter esc tab space pgdown Q s p 1 9 ? / 語")
	for range 100 {
		model.Update(tea.WindowSizeMsg{Width: 60 + dice.IntN(100), Height: 20 + dice.IntN(30)})
		before := model.View()
		model.Update(keyMsg(others[dice.IntN(len(others))]))
		model.Update(tea.MouseMsg{X: dice.IntN(160), Y: dice.IntN(50), Button: tea.MouseButton(dice.IntN(6))})
		if model.View() != before || interrupts > 0 {
			t.Fatalf("after %d interrupts it shows\n%s", interrupts, model.View())
		}
	}
	model.Update(keyMsg("q"))
	if interrupts != 1 || !strings.Contains(model.View(), "Ending the commands") {
		t.Errorf("q interrupts %d times, and shows\n%s", interrupts, model.View())
	}
}
