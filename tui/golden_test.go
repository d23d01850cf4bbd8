package tui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/internal/golden"
	"github.com/agentodds/agentodds/scenarios"
)

const goldenScenarios = "../internal/golden/testdata/"

var (
	trailingSpaces = regexp.MustCompile(`(?m) +$`)
	pageNumber     = regexp.MustCompile(` page (\d+)/(\d+) `)
)

// pages returns the screen, and any further pages of it.
func (d *driver) pages() (text string) {
	for {
		text += trailingSpaces.ReplaceAllString(d.text(), "") + "\n"
		if page := pageNumber.FindStringSubmatch(d.text()); page == nil || page[1] == page[2] || d.private.picker != nil {
			return text
		}
		d.keys("]")
	}
}

// atTwoSizes returns all pages in a small window and in a large one.
func (d *driver) atTwoSizes() (text string) {
	for _, size := range sizes[:2] {
		d.send(size)
		if d.private.picker == nil {
			d.keys("[ [ [ [")
		}
		text += d.pages()
	}
	return text
}

func TestGoldenViews(t *testing.T) {
	for _, c := range []struct{ name, scenario, keys string }{
		{"overview", "rungs", ""},
		{"overview-named", "named", ""},
		{"overview-counts", "core", ""},
		{"overview-pinned", "rungs", "p jjj H"},
		{"overview-ascii", "rungs", "A"},
		{"trace", "named", "g"},
		{"steps", "named", "2 j"},
		{"steps-editing", "named", "2 j enter h"},
		{"recovery", "rungs", "3"},
		{"compare", "rungs", "p jjj H p k h 4"},
		{"advice", "rungs", "5"},
		{"advice-details", "rungs", "= 91 enter D"},
		{"sweep", "rungs", "6 jjj"},
		{"sweep-heatmap", "rungs", "6 jjj m m v k"},
		{"load-off", "rungs", "8"},
		{"load", "load", "8"},
		{"load-pinned", "load", "p 8 / circuit enter lllll / concurrency enter enter 40 enter"},
		{"help", "rungs", "?"},
		{"finder", "named", "/ fall down"},
		{"picker", "rungs", "o j"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			d := start(t, goldenScenarios+c.scenario+".toml", 120, 40, inFull).keys(c.keys)
			golden.Check(t, c.name+".txt", d.atTwoSizes())
		})
	}
}

// Both views share one evaluation, which is slow under limits.
func TestGoldenLimits(t *testing.T) {
	t.Parallel()
	d := start(t, goldenScenarios+"limited.toml", 120, 40, inFull)
	golden.Check(t, "overview-limited.txt", d.atTwoSizes())
	golden.Check(t, "recovery-limited.txt", d.keys("3").atTwoSizes())
}

func TestGoldenShapes(t *testing.T) {
	for _, c := range []struct{ name, keys string }{{"shape", "2"}, {"shape-timeline", "2 z z z"}, {"shape-task", "g b"}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			golden.Check(t, c.name+".txt", start(t, "research-agent", 120, 40, inFull).keys(c.keys).atTwoSizes())
		})
	}
}

func TestGoldenSlides(t *testing.T) {
	tour, err := scenarios.LoadTour(goldenScenarios + "tour.toml")
	if err != nil {
		t.Fatal(err)
	}
	d := start(t, "bookstore", 80, 24, inFull, func(o *Options) { o.Tour = &tour })
	var text strings.Builder
	for range tour.Slides {
		text.WriteString(d.atTwoSizes())
		d.keys("space")
	}
	golden.Check(t, "slides.txt", text.String())
}

// To see this file as the screen shows it, print it to a terminal.
func TestGoldenColours(t *testing.T) {
	d := start(t, goldenScenarios+"rungs.toml", 80, 24, inFull).keys("p jjj H")
	d.send(tea.WindowSizeMsg{Width: 120, Height: 40})
	var text strings.Builder
	for view := 1; view <= 6; view++ {
		text.WriteString(d.keys(fmt.Sprint(view)).View() + "\n")
	}
	golden.Check(t, "colours.ansi", text.String())
}
