package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/scenarios"
)

// Handout is a tour with a result for each slide.
type Handout struct {
	Tour    scenarios.Tour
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

// slide returns a slide's words, and the tables that stand for its view.
func (h Handout) slide(i int) (words Section, tables []Section) {
	slide, r := h.Tour.Slides[i], h.Results[i]
	words = Section{Title: fmt.Sprintf("%d. %s", i+1, slide.Title)}
	words.Note("%s", slide.Text(r))
	before, lead := engine.Defaults(), "Changed from the defaults"
	if i > 0 {
		before = h.Tour.Slides[i-1].Settings
		lead = "Changed"
	}
	if changes := SlideChanges(before, slide.Settings, ByKey); changes != nil {
		words.Note("%s: %s.", lead, strings.Join(changes, ", "))
	}
	if warnings := slide.Settings.Warnings(); !slices.Equal(warnings, before.Warnings()) {
		words.Notes = append(words.Notes, each(warnings, func(warning string) string { return "Warning: " + warning })...)
	}
	tables = viewSections(slide, r)
	if slide.Panels != nil && slide.View != "load" { // its one table has all three panels
		tables = slices.DeleteFunc(tables, func(s Section) bool {
			return !slices.Contains(slide.Panels, s.ID) && (s.ID != "lengths" || !slices.Contains(slide.Panels, "curve"))
		})
	}
	return words, tables
}

func viewSections(slide scenarios.Slide, r *engine.Result) []Section {
	switch {
	case slide.View == "steps":
		return []Section{steps(r)}
	case slide.View == "recovery":
		return Recovery(r)
	case slide.View == "load" && r.Figures.Load() != nil:
		return Load(r)
	case slide.View == "advice":
		return append(Advice(r), Frontier(r), HowSure(r))
	case slide.Panels != nil:
		return []Section{outcome(r), Lengths(r, 6, ""), trace(r)}
	case len(r.Baselines) > 0:
		return []Section{WithBaselines(r).Outcomes()}
	}
	return []Section{outcome(r)}
}

// WriteText prints the handout as plain text.
func (h Handout) WriteText(w io.Writer) error {
	sections := []Section{{Title: h.Tour.Name, Notes: []string{h.Tour.Description}}}
	for i := range h.Results {
		words, tables := h.slide(i)
		sections = append(append(sections, words), tables...)
	}
	return WriteText(w, sections...)
}

// WriteMarkdown prints the handout as Markdown.
func (h Handout) WriteMarkdown(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n%s\n", markdownText(h.Tour.Name), markdownParagraph(h.Tour.Description))
	for i := range h.Results {
		words, tables := h.slide(i)
		fmt.Fprintf(&b, "\n## %s\n", markdownText(words.Title))
		writeParagraphs(&b, words.Notes)
		for _, table := range tables {
			writeMarkdown(&b, table)
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// WriteCSV prints a row for each slide.
func (h Handout) WriteCSV(w io.Writer) error {
	out := newCSVWriter(w)
	for i, slide := range h.Tour.Slides {
		var r record
		r.number("slide", float64(i+1))
		r.text("title", slide.Title)
		r.text("text", slide.Text(h.Results[i]))
		r.result(h.Results[i])
		out.write(r)
	}
	return out.close()
}

type handoutJSON struct {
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
func (h Handout) JSON() []byte {
	document := handoutJSON{documentJSON: newDocumentJSON(h.Tour.Name), Description: h.Tour.Description}
	for i, slide := range h.Tour.Slides {
		r := h.Results[i]
		document.Slides = append(document.Slides, slideJSON{Title: slide.Title, Text: slide.Text(r), View: slide.View, resultJSON: newResultJSON(r)})
	}
	return fields(document).indented()
}
