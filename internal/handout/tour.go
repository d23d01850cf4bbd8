package handout

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/page"
	"github.com/agentodds/agentodds/internal/report"
)

// Tour has a part for each slide. It works out the slides' sweeps.
func Tour(ctx context.Context, tour report.Tour) (page.Document, error) {
	d := page.Document{Kind: "Tour", Title: tour.Name, AsSlides: true}
	answerWith(&d, tour.Description)
	if d.Answer == "" {
		d.Answer = tour.Slides[0].Title
	}
	d.Sure = []string{"These are a model's answers, and only as good as the settings that each slide lists. A simulated figure says so, or has its 95% interval after a ±."}
	for n, slide := range tour.Slides {
		part := page.Part{Heading: fmt.Sprintf("%d. %s", n+1, slide.Title), Lead: slideWords(tour, n)}
		v := view{Part: &part, result: tour.Results[n], panels: slide.Panels}
		if slide.View == "sweep" {
			table, err := Swept(ctx, slide.Settings, plotOf(tour, n))
			if err != nil {
				return d, fmt.Errorf("slide %d: %w", n+1, err)
			}
			v.sweep(table)
		} else {
			v.named(slide.View)
		}
		d.Parts = append(d.Parts, part)
	}
	return d, nil
}

func slideWords(tour report.Tour, n int) []string {
	slide, before, lead := tour.Slides[n], report.BeforeSlide(tour.Tour, n), "Changed"
	if n == 0 {
		lead = "Changed from the defaults"
	}
	words := []string{slide.Text(tour.Results[n])}
	if changes := changesInWords(lead, before, slide.Settings, report.ByKey); changes != "" {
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
func plotOf(tour report.Tour, n int) engine.Plot {
	slide := tour.Slides[n]
	keys := slide.Vary
	if len(keys) == 0 {
		keys = []engine.Key{engine.StepSuccess}
		if subject, ok := report.SlideSubject(tour.Tour, n); ok && !subject.Info().Moot {
			keys[0] = subject
		}
	}
	return engine.Plot{Figure: slide.Headline, Axes: report.SweepAxes(slide.Settings, keys...)}
}

// named adds the view of that name, as a slide has it.
func (v view) named(name string) {
	switch r := v.result; {
	case name == "steps":
		v.steps()
	case name == "recovery":
		v.recovery()
	case name == "load" && r.Figures.Load() != nil:
		v.load(report.TypicalRun(r.Figures.Load()))
	case name == "advice":
		v.advice()
		v.Add(report.HowSure(r))
	case name == "overview" && v.panels != nil:
		v.overviewPanels()
	case len(r.Baselines) > 0:
		v.Draw(outcomeBars(report.WithBaselines(r)))
		v.Add(report.WithBaselines(r).Outcomes())
	default:
		v.outcome()
	}
	if name == "overview" && v.panels == nil && report.LengthIsFree(v.result.Settings) {
		v.Draw(v.curve())
	}
}

func (v view) overviewPanels() {
	if v.picks("outcome") {
		v.outcome()
	}
	if v.picks("curve") {
		v.Draw(v.curve())
	}
	if v.picks("curve") || v.picks("lengths") {
		v.Add(report.Lengths(v.result, 6, ""))
	}
	if v.picks("trace") {
		v.trace()
	}
}

// WriteSlides prints a tour's document as plain text.
func WriteSlides(w io.Writer, d page.Document) error {
	sections := []report.Section{{Title: d.Title, Notes: []string{d.Answer}}}
	for _, part := range d.Parts {
		sections = append(sections, report.Section{Title: part.Heading, Notes: part.Lead})
		for _, block := range part.Blocks {
			sections = append(sections, block.Section)
		}
	}
	return report.WriteText(w, sections...)
}
