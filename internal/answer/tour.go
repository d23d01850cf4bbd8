package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/scenarios"
)

// PlayedTour is a tour with a result for each slide.
type PlayedTour struct {
	scenarios.Tour
	Results []*engine.Result
	// Sweeps are those of the slides that show one. Without them the slides have only their figures.
	Sweeps map[int]*SweepTable
}

// SlideChanges lists what differs between two settings, in a phrase each.
func SlideChanges(from, to engine.Settings) (changes []string) {
	for _, d := range engine.Differences(from, to) {
		values := valuesOf(d, from, to)
		changes = append(changes, strings.TrimSpace(fmt.Sprintf("%s %s %s → %s", d.Step, NameOf(d), values[0], values[1])))
	}
	return changes
}

// BeforeSlide is the settings that a slide changes: those of the one before it, or the defaults.
func BeforeSlide(tour scenarios.Tour, n int) engine.Settings {
	if n == 0 {
		return engine.Defaults()
	}
	return tour.Slides[n-1].Settings
}

// SlideSubject finds the setting that a slide is about: the first that it changes,
// passing over those that have no effect, and those that it only puts back to their defaults.
func SlideSubject(tour scenarios.Tour, n int) (engine.Key, bool) {
	slide, before := tour.Slides[n].Settings, BeforeSlide(tour, n)
	changed := slices.DeleteFunc(engine.Keys(), func(k engine.Key) bool { return slide.Get(k) == before.Get(k) || slide.Inert(k) != "" })
	if len(changed) == 0 {
		return 0, false
	}
	defaults := engine.Defaults()
	return changed[max(slices.IndexFunc(changed, func(k engine.Key) bool { return slide.Get(k) != defaults.Get(k) }), 0)], true
}

// sheet has a row for each slide.
func (t PlayedTour) sheet() (sheet doc.Sheet) {
	for i, slide := range t.Slides {
		var r csvRow
		r.number("slide", float64(i+1))
		r.text("title", slide.Title)
		r.text("text", slide.Text(t.Results[i]))
		r.result(t.Results[i])
		sheet = r.addTo(sheet)
	}
	return sheet
}

type tourJSON struct {
	documentJSON
	Description string      `json:"description"`
	Slides      []slideJSON `json:"slides"`
}

type slideJSON struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	View  string `json:"view"`
	resultJSON
}

// data gives each slide with its inputs and metrics.
func (t PlayedTour) data() doc.JSON {
	document := tourJSON{documentJSON: newDocumentJSON(t.Name), Description: t.Description}
	for i, slide := range t.Slides {
		r := t.Results[i]
		document.Slides = append(document.Slides, slideJSON{Title: slide.Title, Text: slide.Text(r), View: slide.View, resultJSON: newResultJSON(r)})
	}
	return doc.Encode(document)
}
