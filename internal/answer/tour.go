package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// Tour has a section for each slide.
func Tour(tour PlayedTour) doc.Document {
	d := doc.Document{Kind: "Tour", Title: tour.Name, AsSlides: true, Data: doc.Data{JSON: tour.data, CSV: tour.sheet}}
	d.Say(cmp.Or(tour.Description, tour.Slides[0].Title))
	if tour.IsOfPins && len(tour.Slides) > 1 { // it has no words of its own to open with
		all := ModelComparison{Base: tour.Baseline, ArePins: true}
		for n, slide := range tour.Slides {
			all.Rows = append(all.Rows, engine.Baseline{Name: slide.Title, Result: tour.Results[n]})
		}
		verdict, changed := all.summary()
		d.Answer, d.Also = verdict, []string{changed}
		d.Opening = []doc.Block{{Table: all.Table(all.Columns(), false)}}
	}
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
			v.named(slide.View, slide.Headline)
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
		t.Sweeps[n], err = Swept(ctx, slide.Settings, *SlideRequest(t.Tour, n).Plot)
		if err != nil {
			return fmt.Errorf("slide %d: %w", n+1, err)
		}
	}
	return nil
}

func slideWords(tour PlayedTour, n int) []string {
	slide, r, before := tour.Slides[n], tour.Results[n], BeforeSlide(tour.Tour, n)
	words := []string{SlideText(slide, r)}
	if !strings.Contains(words[0], slide.Headline.Format(r.Source(slide.Headline).Of(slide.Headline).Value)) {
		words[0] = headlineInWords(slide, r) + " " + words[0]
	}
	if slide.Pins != nil && slide.Text(r) != "" { // with no text, its words are the changes
		words = append(words, changesInWords("Changed", slide.Pins[0].Settings, slide.Settings))
	}
	switch {
	case slide.Pins == nil && n == 0:
		words = append(words, changesInWords("Changed from the defaults", before, slide.Settings))
	case slide.Pins == nil:
		words = append(words, changesInWords("Changed", before, slide.Settings))
	case n == 0 || !slide.Pins[0].Settings.Equal(before):
		words = append(words, changesInWords("Before that, changed from the defaults", engine.Defaults(), slide.Pins[0].Settings))
	}
	if warnings := slide.Settings.Warnings(); !slices.Equal(warnings, before.Warnings()) {
		for _, warning := range warnings {
			words = append(words, "Warning: "+warning)
		}
	}
	return words
}

// headlineInWords stands for a slide's large digits.
func headlineInWords(slide scenarios.Slide, r *engine.Result) string {
	figure := slide.Headline
	values := each(WithBaselines(r, 0).Rows, func(b engine.Baseline) string { return Stated(b.Source(figure), figure) })
	return figure.Title() + ": " + strings.Join(values, " → ") + "."
}

// SlideText is the slide's own or, if it has none, what it changes and what that does besides its headline.
// Where that is nothing, it says what limits success.
func SlideText(slide scenarios.Slide, r *engine.Result) string {
	const mostListed = 4
	if own := slide.Text(r); own != "" || len(r.Baselines) == 0 {
		return cmp.Or(own, LimitOrPremise(r.Limit))
	}
	c := WithBaselines(r, 0)
	changes := FirstChanges(c.base().Settings, r.Settings, mostListed)
	if changes == "" {
		return LimitOrPremise(r.Limit)
	}
	change := c.Change(1, engine.Success)
	by := " by " + numfmt.Points(change.Value) + " points" + change.Bracketed()
	success := map[doc.Tone]string{doc.Plain: "does not clearly change", doc.Good: "rises" + by, doc.Bad: "falls" + by}
	if r.Figures.Exact() && c.base().Figures.Exact() && !change.Uncertain {
		success[doc.Plain] = "stays where it was"
	}
	effects := []string{"success " + success[c.Tone(1, engine.Success)]}
	for _, figure := range c.mostChanged(1) {
		if figure != slide.Headline {
			effects = append(effects, c.clause(1, figure))
		}
	}
	words := text.Capitalised(changes) + ". " + text.Capitalised(strings.Join(effects, "; ")) + "."
	if c.Tone(1, engine.Success) == doc.Plain { // the room will ask why
		return strings.TrimSpace(words + " " + LimitOrPremise(r.Limit))
	}
	return words
}

// SlideRequest is all that a slide needs from the engine.
func SlideRequest(tour scenarios.Tour, n int) engine.Request {
	slide := tour.Slides[n]
	request := slide.Request()
	switch slide.View {
	case "advice":
		request.Advise = true
		request.Target = slide.Settings.DefaultTarget()
	case "sweep":
		request.Plot = &engine.Plot{Figure: slide.Headline, Axes: SweepAxes(slide.Settings, SweptOnSlide(tour, n)...)}
	}
	return request
}

// SweptOnSlide is what the slide names, or else what it changes, or else the step success.
func SweptOnSlide(tour scenarios.Tour, n int) []engine.Key {
	if keys := tour.Slides[n].Vary; len(keys) > 0 {
		return keys
	}
	if subject, ok := SlideSubject(tour, n); ok && !subject.Info().Moot {
		return []engine.Key{subject}
	}
	return []engine.Key{engine.StepSuccess}
}

// named adds the view of that name, as a slide has it.
func (v sectionBuilder) named(name string, headline engine.Figure) {
	switch r := v.result; {
	case name == "steps":
		v.steps()
	case name == "recovery":
		v.recovery()
	case name == "load" && r.Figures.Load() != nil:
		v.load(TypicalRun(r.Figures.Load()))
	case name == "advice" && v.panels != nil:
		v.adviceDetails()
	case name == "advice":
		v.Add(each(Cards(r), func(c Card) doc.Table { return c.Table })...)
	case name == "overview" && v.panels != nil:
		v.overviewPanels()
	case len(r.Baselines) > 0:
		v.Draw(outcomeBars(WithBaselines(r, 0)), "")
		if name == "compare" {
			v.Add(WithBaselines(r, 0).Details(1, headline))
		}
	default:
		v.Draw(endingsChart(r.Figures), "")
	}
	if name == "overview" && v.panels == nil && LengthIsFree(v.result.Settings) {
		v.Draw(v.curve(), presentSettings)
	}
}

func (v sectionBuilder) overviewPanels() {
	if v.picks("stream") {
		v.Draw(StreamChart(v.result.Figures), "")
	}
	if v.picks("outcome") {
		v.Draw(endingsChart(v.result.Figures), "")
	}
	if v.picks("curve") {
		v.Draw(v.curve(), presentSettings)
	}
	if v.picks("lengths") {
		v.Add(Lengths(v.result, 6))
	}
	if v.picks("trace") || v.picks("timeline") {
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

// BeforeSlide is the settings that a slide changes: those of the one before it, or the defaults.
func BeforeSlide(tour scenarios.Tour, n int) engine.Settings {
	if n == 0 {
		return engine.Defaults()
	}
	return tour.Slides[n-1].Settings
}

// SlideSubject finds the setting that a slide is about: the first that it changes from its baseline or the slide before,
// passing over those that have no effect, and those that it only puts back to their defaults.
func SlideSubject(tour scenarios.Tour, n int) (engine.Key, bool) {
	slide, before := tour.Slides[n].Settings, BeforeSlide(tour, n)
	if pins := tour.Slides[n].Pins; pins != nil {
		before = pins[0].Settings
	}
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
	Title    string `json:"title"`
	Text     string `json:"text"`
	Headline string `json:"headline"`
	View     string `json:"view"`
	resultJSON
	Before *resultJSON `json:"before,omitempty"`
}

// data gives each slide with its inputs and metrics.
func (t PlayedTour) data() doc.JSON {
	document := tourJSON{documentJSON: newDocumentJSON(t.Name), Description: t.Description}
	for i, slide := range t.Slides {
		r := t.Results[i]
		one := slideJSON{Title: slide.Title, Text: slide.Text(r), Headline: headlineInWords(slide, r), View: slide.View, resultJSON: newResultJSON(r)}
		if len(r.Baselines) > 0 {
			one.Before = new(newResultJSON(r.Baselines[0].Result))
		}
		document.Slides = append(document.Slides, one)
	}
	return doc.Encode(document)
}
