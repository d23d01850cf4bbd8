package scenarios

import (
	"fmt"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/text"
)

// Shown is what a slide or a pin has on screen.
type Shown struct {
	View     string   // the name of a dashboard view
	Panels   []string // the panels of that view to show; nil is all
	Headline engine.Figure
	Follow   engine.Interest // the task for the trace
	Vary     []engine.Key    // for the sweep view
}

var (
	shownKeys = []string{"view", "panels", "headline", "follow", "vary"}
	viewNames = []string{"overview", "steps", "recovery", "compare", "advice", "sweep", "load"}
	panelsOf  = map[string][]string{
		"overview": {"outcome", "curve", "lengths", "stream", "trace", "timeline"},
		"steps":    {"stream", "table", "timeline"},
		"recovery": {"reported", "cost", "hops", "rungs", "spread", "writes", "passes", "horizons"},
		"advice":   {"levers", "target", "policy", "capacity", "frontier"},
		"load":     {"calls", "tasks", "outcomes"},
	}
	followNames = []string{"needed_recovery", "recovered", "silent_wrong", "given_up"}
)

// Tidied leaves out what no slide can show. The first view stands for one that has no slides.
func (s Shown) Tidied() Shown {
	if !slices.Contains(viewNames, s.View) {
		s.View = viewNames[0]
	}
	s.Panels = slices.DeleteFunc(slices.Clone(s.Panels), func(panel string) bool { return !slices.Contains(panelsOf[s.View], panel) })
	if len(s.Panels) == 0 {
		s.Panels = nil
	}
	return s
}

// ShownKeys is Shown as files have it. A default is left out.
type ShownKeys struct {
	View     string   `json:"view,omitempty"`
	Panels   []string `json:"panels,omitempty"`
	Headline string   `json:"headline,omitempty"`
	Follow   string   `json:"follow,omitempty"`
	Vary     []string `json:"vary,omitempty"`
}

// Keys returns it for a file.
func (s Shown) Keys() ShownKeys {
	keys := ShownKeys{Panels: s.Panels}
	if s.View != viewNames[0] {
		keys.View = s.View
	}
	if s.Headline != engine.Success {
		keys.Headline = s.Headline.String()
	}
	if s.Follow > 0 {
		keys.Follow = followNames[s.Follow]
	}
	for _, k := range s.Vary {
		keys.Vary = append(keys.Vary, k.String())
	}
	return keys
}

// readShown reads the view first, wherever it is written, since the panels depend on it.
func readShown(table node) (Shown, error) {
	s := Shown{View: viewNames[0]}
	for _, name := range shownKeys {
		if f, ok := table.field(name); ok {
			if err := s.read(f); err != nil {
				return s, f.atLine(err)
			}
		}
	}
	return s, nil
}

func (s *Shown) read(f node) (err error) {
	var i int
	switch f.name() {
	case "view":
		i, err = oneOf(f.name(), f.text, viewNames)
		s.View = viewNames[i]
	case "headline":
		s.Headline, err = engine.ParseFigure(f.text)
	case "follow":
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
