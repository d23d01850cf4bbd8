package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/tui/internal/canvas"
)

// The rate limit that load starts with follows from the simulated attempts on screen.
func TestTheKeyThatStartsAFitSeesTheFittedResult(t *testing.T) {
	rateLimit := func(d *driver) float64 {
		d.keys("/ turn_load").send(keyMsg("enter"))
		d.until(func() bool { return d.next.Settings.Get(engine.Arrivals) != engine.Unset })
		d.Close()
		return d.next.Settings.Get(engine.RateLimit)
	}
	p := openRuns(t)
	if got, want := rateLimit(startOn(t, p)), rateLimit(startOn(t, p).keys("1")); got != want {
		t.Errorf("the rate limit is %v, and after an earlier fit %v", got, want)
	}
}

func TestAResizeDuringAFitShowsNoDefaultFigures(t *testing.T) {
	d := startOn(t, openRuns(t))
	d.send(keyMsg("1"))
	d.until(func() bool { return d.next.Project.HasModel() })
	d.send(sizes[0])
	d.hides("Outcome").settle().shows("Outcome")
}

func TestARefusedTourLeavesTheRunsOpen(t *testing.T) {
	d := startOn(t, openRuns(t))
	d.options.Refuse = func(engine.Settings) error { return errors.New("too long") }
	d.keys("T down enter").shows("too long", "11 of 16 runs succeed").hides("Outcome")
}

func TestRunsThatOpenSlowlyCloseWhatWasOpenOnTheModel(t *testing.T) {
	p := openRuns(t)
	for name, begin := range map[string]func(*driver){
		"prompt": func(d *driver) { d.send(keyMsg("=")) },
		"drag": func(d *driver) {
			at := d.target(canvas.OnTrack, int(engine.Recall))
			d.send(tea.MouseMsg{X: at.X, Y: at.Y, Button: tea.MouseButtonLeft})
		},
	} {
		t.Run(name, func(t *testing.T) {
			release := make(chan struct{})
			slow := File{Name: "slow.csv", Open: func(_ context.Context, tell func(engine.Progress)) (project.Project, error) {
				tell(engine.Progress{Stage: "Reading"})
				<-release
				return p, nil
			}}
			d := start(t, "bookstore", 120, 40, func(o *Options) { o.Files = func() []File { return []File{slow} } })
			d.keys("o / slow").send(keyMsg("enter"))
			d.until(func() bool { return !d.private.opening.holdsKeys })
			begin(d)
			close(release)
			d.settle().send(tea.MouseMsg{X: 200, Action: tea.MouseActionMotion})
			d.settle().has(engine.Recall, engine.Recall.Info().Default).shows("11 of 16 runs succeed")
			d.hides("Target success").hides("What the figures rest on")
		})
	}
}

func openRuns(t *testing.T) project.Project {
	var o Options
	withProject(t, recordedRuns, project.Options{})(&o)
	return *o.Project
}

func startOn(t *testing.T, p project.Project) *driver {
	return start(t, "bookstore", 120, 40, func(o *Options) { o.Project = &p })
}

func TestWarningsAndHintsNeedNoModel(t *testing.T) {
	d := startOnRuns(t, "").keys("!").hides("Too few runs").hides("taken as certain")
	d.keys("esc 4").shows("tab sliders").hides("adjust").keys("tab").shows("adjust")
}

func TestQuittingWaitsForASaveThatWaitsForAFit(t *testing.T) {
	var saved atomic.Int32
	d := startOnRuns(t, "old", func(o *Options) {
		o.Save = func(string, []byte) (string, error) { return fmt.Sprint("Saved ", saved.Add(1)), nil }
	})
	d.send(keyMsg("s"))
	d.send(keyMsg("q"))
	d.until(func() bool { return slices.Contains(d.others, tea.Msg(tea.QuitMsg{})) })
	if saved.Load() != 1 {
		t.Errorf("it quit with %d files saved", saved.Load())
	}
}
