package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/scenarios"
)

// Tour is a tour with a result for each slide.
type Tour struct {
	scenarios.Tour
	Results []*engine.Result
}

// SlideChanges lists what differs between two settings, in a phrase each.
func SlideChanges(from, to engine.Settings, naming Naming) (changes []string) {
	for _, d := range engine.Differences(from, to) {
		values := naming.Values(d, from, to)
		changes = append(changes, strings.TrimSpace(fmt.Sprintf("%s %s %s → %s", d.Step, naming.Of(d), values[0], values[1])))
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

// WriteCSV prints a row for each slide.
func (t Tour) WriteCSV(w io.Writer) error {
	out := newCSVWriter(w)
	for i, slide := range t.Slides {
		var r record
		r.number("slide", float64(i+1))
		r.text("title", slide.Title)
		r.text("text", slide.Text(t.Results[i]))
		r.result(t.Results[i])
		out.write(r)
	}
	return out.close()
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

// JSON gives each slide with its inputs and metrics.
func (t Tour) JSON() []byte {
	document := tourJSON{documentJSON: newDocumentJSON(t.Name), Description: t.Description}
	for i, slide := range t.Slides {
		r := t.Results[i]
		document.Slides = append(document.Slides, slideJSON{Title: slide.Title, Text: slide.Text(r), View: slide.View, resultJSON: newResultJSON(r)})
	}
	return fields(document).indented()
}
