package scenarios

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// Tour is a series of slides, each a set of settings and a few sentences.
type Tour struct {
	Name        string
	Description string
	Slides      []Slide
}

// Slide is one stop of a tour.
type Slide struct {
	Title    string
	Settings engine.Settings // with all changes so far
	Pins     []engine.Pin    // an earlier slide, if one is pinned
	View     string          // the name of a dashboard view
	Panels   []string        // the panels of that view to show; nil is all
	Headline engine.Figure
	Follow   engine.Interest // the task for the trace
	Vary     []engine.Key    // for the sweep view

	text []fragment
}

// Request is what the slide needs from the engine.
func (s Slide) Request() engine.Request {
	return engine.Request{Settings: s.Settings, Pins: s.Pins, Follow: s.Follow}
}

const (
	mostSlides  = 200
	longestText = 2000
)

var (
	viewNames = []string{"overview", "steps", "recovery", "compare", "advice", "sweep", "load"}
	panelsOf  = map[string][]string{
		"overview": {"outcome", "curve", "lengths", "trace"},
		"steps":    {"stream", "table", "timeline"},
		"recovery": {"reported", "cost", "hops", "rungs", "spread", "writes", "passes", "horizons"},
		"advice":   {"levers", "target", "policy", "capacity", "frontier"},
		"load":     {"calls", "tasks", "outcomes"},
	}
	followNames = []string{"needed_recovery", "recovered", "silent_wrong", "given_up"}
)

// LoadTour reads a tour file or, if there is none, the built-in tour of that
// name. The tour may name scenario files, relative to its own folder.
func LoadTour(nameOrPath string) (Tour, error) {
	data, err := read(nameOrPath, tourDir)
	if err != nil {
		return Tour{}, err
	}
	return parseTour(nameOrPath, data, func(name string) (Scenario, error) {
		if filepath.Ext(name) == "" {
			return Builtin(name)
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(nameOrPath), name)
		}
		return Load(name)
	})
}

// ParseTour reads a tour that may name only built-in scenarios, and so never
// opens a file.
func ParseTour(source string, data []byte) (Tour, error) { return parseTour(source, data, Builtin) }

type tourReader struct {
	parser engine.Parser
	open   func(name string) (Scenario, error)
	slides []Slide // so far
}

func parseTour(source string, data []byte, open func(string) (Scenario, error)) (Tour, error) {
	tour := Tour{Name: nameOf(source)}
	root, err := parseDocument(data)
	if err == nil {
		err = (&tourReader{open: open}).read(&tour, root)
	}
	return tour, locate(source, err)
}

func (r *tourReader) read(tour *Tour, root node) error {
	list, _ := root.field("slide")
	slides, err := list.tables()
	if err != nil || len(slides) == 0 || len(slides) > mostSlides {
		return fmt.Errorf("a tour needs 1 to %d slides, each written [[slide]]", mostSlides)
	}
	err = root.each(func(f node) (err error) {
		switch f.name() {
		case "name":
			tour.Name, err = f.title(tour.Name)
		case "description":
			tour.Description, err = f.prose()
		case "format", "slide":
		default:
			return unknownKey(f, []string{"format", "name", "description", "slide"})
		}
		return err
	})
	if err != nil {
		return err
	}
	before := Slide{Settings: engine.Defaults()}
	for _, table := range slides {
		before, err = r.slide(table, before)
		if err != nil {
			return table.atLine(err)
		}
		r.slides = append(r.slides, before)
	}
	tour.Slides = r.slides
	return nil
}

func (r *tourReader) slide(table node, before Slide) (s Slide, err error) {
	s = Slide{Settings: before.Settings, View: viewNames[0]}
	// These come first, wherever they are written: the others depend on them.
	for _, name := range []string{"scenario", "view", "pin"} {
		if f, ok := table.field(name); ok {
			if err := r.readBaseField(&s, f, before); err != nil {
				return s, f.atLine(err)
			}
		}
	}
	if err := table.each(func(f node) error { return r.field(&s, f) }); err != nil {
		return s, err
	}
	if s.Title == "" {
		return s, errors.New("a slide needs a title")
	}
	return s, nil
}

func (r *tourReader) readBaseField(s *Slide, f node, before Slide) error {
	switch f.name() {
	case "scenario":
		sc, err := r.open(f.text)
		s.Settings = sc.Settings
		return err
	case "view":
		i, err := oneOf(f.name(), f.text, viewNames)
		s.View = viewNames[i]
		return err
	}
	pinned, err := f.boolean()
	if i := slices.IndexFunc(r.slides, func(earlier Slide) bool { return earlier.Title == f.text }); err != nil && i >= 0 {
		pinned = true
		before = r.slides[i]
	} else if err != nil {
		return fmt.Errorf("pin must be true, false or the title of an earlier slide, not %q", text.Shorten(f.text, 40))
	}
	if pinned && before.Title == "" {
		return errors.New("the first slide has no slide before it to pin")
	}
	if pinned {
		s.Pins = []engine.Pin{{Name: "before", Settings: before.Settings}}
	}
	return nil
}

func (r *tourReader) field(s *Slide, f node) (err error) {
	switch f.name() {
	case "scenario", "view", "pin":
	case "title":
		s.Title, err = f.title("")
	case "text":
		var prose string
		prose, err = f.prose()
		if len([]rune(prose)) > longestText {
			return fmt.Errorf("text is longer than %d characters", longestText)
		} else if err == nil {
			s.text, err = parseText(prose, s.Pins != nil)
		}
	case "set":
		s.Settings, err = readSettings(&r.parser, s.Settings, f, nil)
	case "headline":
		s.Headline, err = engine.ParseFigure(f.text)
	case "follow":
		var i int
		i, err = oneOf(f.name(), f.text, followNames)
		s.Follow = engine.Interest(i)
	case "panels":
		s.Panels, err = readEach(f, len(panelsOf["recovery"]), func(name string) (string, error) {
			if panelsOf[s.View] == nil {
				return "", fmt.Errorf("the %s view has no panels to choose from", s.View)
			}
			i, err := oneOf("a panel of the "+s.View+" view", name, panelsOf[s.View])
			return panelsOf[s.View][i], err
		})
	case "vary":
		s.Vary, err = readEach(f, 2, engine.ParseKey)
	default:
		if key, err := engine.ParseKey(f.key); err == nil {
			return fmt.Errorf("a slide's settings go in set: write set.%s", key)
		}
		return unknownKey(f, []string{"title", "text", "scenario", "set", "view", "panels", "pin", "headline", "follow", "vary"})
	}
	return err
}

func readEach[T any](f node, most int, read func(string) (T, error)) (values []T, err error) {
	words, err := f.words()
	if len(words) > most {
		return nil, fmt.Errorf("%s takes at most %d names", f.name(), most)
	}
	for _, word := range words {
		value, err := read(word)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, err
}

func oneOf(what, typed string, choices []string) (int, error) {
	i := slices.Index(choices, text.Fold(typed))
	if i < 0 {
		return 0, fmt.Errorf("%s must be %s, not %q", what, text.List(choices, "or"), text.Shorten(typed, 40))
	}
	return i, nil
}
