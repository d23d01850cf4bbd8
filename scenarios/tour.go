package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/policy"
	"github.com/agentodds/agentodds/internal/text"
)

// Tour is a series of slides, each a set of settings and a few sentences.
type Tour struct {
	Name        string
	Description string
	Slides      []Slide
	IsOfPins    bool // see TourOf
	Baseline    int  // of a snapshot's pins
}

// Slide is one stop of a tour.
type Slide struct {
	Title    string
	Settings engine.Settings // with all changes so far
	Policy   policy.Policy   // of a replay, as in a Pin
	Pins     []Pin           // its baseline, if it has one
	Shown
	text []fragment
}

// Request is what the slide needs from the engine.
func (s Slide) Request() engine.Request {
	return engine.Request{Settings: s.Settings, Pins: Baselines(s.Pins), Follow: s.Follow}
}

const (
	mostSlides  = 200
	longestText = 2000
)

// ErrNoPins is the error for a snapshot with no pinned settings, where a tour was expected.
var ErrNoPins = errors.New("this snapshot has no pins to present; in the dashboard, p pins a slide")

// LoadTour reads a tour file or the pins of a snapshot. With no such file, it gives the built-in tour of
// that name. The tour may name scenario files, relative to its own folder.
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
	if _, isSnapshot := root.field("inputs"); err == nil && isSnapshot {
		sc := Scenario{Name: tour.Name, Settings: engine.Defaults()}
		if err := sc.readSnapshot(root, nil); err != nil || sc.Pins == nil {
			return tour, locate(source, cmp.Or(err, ErrNoPins))
		}
		tour = TourOf(sc.Name, sc.Pins)
		tour.Baseline = sc.Baseline
		return tour, nil
	}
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
	s.Settings = before.Settings
	s.Shown, err = readShown(table)
	if err != nil {
		return s, err
	}
	// Each depends on those before it, wherever they are written.
	inOrder := []string{"scenario", "set", "pin", "title", "text"}
	for _, name := range inOrder {
		if f, ok := table.field(name); ok {
			if err := r.field(&s, f, before); err != nil {
				return s, f.atLine(err)
			}
		}
	}
	err = table.each(func(f node) error {
		known := slices.Concat(inOrder, shownKeys)
		if slices.Contains(known, f.name()) {
			return nil
		}
		if key, err := engine.ParseKey(f.key); err == nil {
			return fmt.Errorf("a slide's settings go in set: write set.%s", key)
		}
		return unknownKey(f, known)
	})
	if err == nil && s.Title == "" {
		err = errors.New("a slide needs a title")
	}
	return s, err
}

func (r *tourReader) field(s *Slide, f node, before Slide) (err error) {
	switch f.name() {
	case "scenario":
		s.Settings, err = r.scenario(f)
	case "set":
		s.Settings, err = readSettings(&r.parser, s.Settings, f, nil)
	case "pin":
		s.Pins, err = r.baseline(f, s.Settings, before)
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
	}
	return err
}

// scenario takes a name, or a table with the keys of a scenario file.
func (r *tourReader) scenario(f node) (engine.Settings, error) {
	if f.kind != table {
		sc, err := r.open(f.text)
		return sc.Settings, err
	}
	sc := Scenario{Settings: engine.Defaults()}
	err := sc.readFile(f)
	return sc.Settings, err
}

// baseline takes true, the title of an earlier slide, or a table of the settings in which it differs from the slide's own.
func (r *tourReader) baseline(f node, own engine.Settings, before Slide) ([]Pin, error) {
	if f.kind == table {
		s, err := readSettings(new(engine.Parser), own, f, nil)
		return asBefore(s), err
	}
	pinned, err := f.boolean()
	switch i := slices.IndexFunc(r.slides, func(earlier Slide) bool { return earlier.Title == f.text }); {
	case err != nil && i >= 0:
		return asBefore(r.slides[i].Settings), nil
	case err != nil:
		return nil, fmt.Errorf("pin must be true, false, the title of an earlier slide or a table of settings, not %q", text.Shorten(f.text, 40))
	case !pinned:
		return nil, nil
	case before.Title == "":
		return nil, errors.New("the first slide has no slide before it to pin")
	}
	return asBefore(before.Settings), nil
}
