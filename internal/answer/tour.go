package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/scenarios"
)

// Tour has a section for each slide.
func Tour(tour PlayedTour) doc.Document {
	d := doc.Document{Kind: "Tour", Title: tour.Name, AsSlides: true, Data: doc.Data{JSON: tour.data, CSV: tour.sheet}}
	d.Say(cmp.Or(tour.Description, tour.Slides[0].Title))
	d.Caveats = []string{"These are a model's answers, and only as good as the settings that each slide lists. A simulated figure says so, or has its 95% interval after a ±."}
	if slices.ContainsFunc(tour.Results, func(r *engine.Result) bool { return r.Figures.Fitted() }) {
		d.Caveats = append(d.Caveats, Premise)
	}
	for n, slide := range tour.Slides {
		section := doc.Section{Heading: fmt.Sprintf("%d. %s", n+1, slide.Title), Lead: slideWords(tour, n)}
		v := sectionBuilder{Section: &section, result: tour.Results[n], panels: slide.Panels}
		if table := tour.Sweeps[n]; table != nil {
			v.sweep(table)
			v.Blocks[len(v.Blocks)-1].Table.Note("%s", table.HowSure())
		} else {
			v.named(slide.View)
		}
		d.Sections = append(d.Sections, section)
	}
	return d
}

// SweepSlides works out the sweeps that the slides show.
func (t *PlayedTour) SweepSlides(ctx context.Context) (err error) {
	t.Sweeps = map[int]*SweepTable{}
	for n, slide := range t.Slides {
		if slide.View != "sweep" {
			continue
		}
		t.Sweeps[n], err = Swept(ctx, slide.Settings, plotOf(*t, n))
		if err != nil {
			return fmt.Errorf("slide %d: %w", n+1, err)
		}
	}
	return nil
}

func slideWords(tour PlayedTour, n int) []string {
	slide, before, lead := tour.Slides[n], BeforeSlide(tour.Tour, n), "Changed"
	if n == 0 {
		lead = "Changed from the defaults"
	}
	words := []string{slide.Text(tour.Results[n])}
	if changes := changesInWords(lead, before, slide.Settings); changes != "" {
		words = append(words, changes)
	}
	if warnings := slide.Settings.Warnings(); !slices.Equal(warnings, before.Warnings()) {
		for _, warning := range warnings {
			words = append(words, "Warning: "+warning)
		}
	}
	return words
}

// plotOf sweeps what the slide names, or else what it changes, or else the step success.
func plotOf(tour PlayedTour, n int) engine.Plot {
	slide := tour.Slides[n]
	keys := slide.Vary
	if len(keys) == 0 {
		keys = []engine.Key{engine.StepSuccess}
		if subject, ok := SlideSubject(tour.Tour, n); ok && !subject.Info().Moot {
			keys[0] = subject
		}
	}
	return engine.Plot{Figure: slide.Headline, Axes: SweepAxes(slide.Settings, keys...)}
}

// named adds the view of that name, as a slide has it.
func (v sectionBuilder) named(name string) {
	switch r := v.result; {
	case name == "steps":
		v.steps()
	case name == "recovery":
		v.recovery()
	case name == "load" && r.Figures.Load() != nil:
		v.load(TypicalRun(r.Figures.Load()))
	case name == "advice":
		v.advice()
		v.Add(HowSureOfAdvice(r))
	case name == "overview" && v.panels != nil:
		v.overviewPanels()
	case len(r.Baselines) > 0:
		v.Draw(outcomeBars(WithBaselines(r)), "")
		v.Add(WithBaselines(r).Outcomes())
	default:
		v.outcome()
	}
	if name == "overview" && v.panels == nil && LengthIsFree(v.result.Settings) {
		v.Draw(v.curve(), presentSettings)
	}
}

func (v sectionBuilder) overviewPanels() {
	if v.picks("outcome") {
		v.outcome()
	}
	if v.picks("curve") {
		v.Draw(v.curve(), presentSettings)
	}
	if v.picks("curve") || v.picks("lengths") {
		v.Add(Lengths(v.result, 6))
	}
	if v.picks("trace") {
		v.trace()
	}
}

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
		values := ValuesOf(d, from, to)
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
