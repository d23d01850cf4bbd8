package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/list"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/tui/internal/keys"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// find searches the open view, if that has text to search, and otherwise opens the finder.
func (m *Model) find() {
	if !m.toView(view.Search{}) {
		m.openFinder()
	}
}

// openFinder lists every setting, to jump to one, and every action, with its key.
func (m *Model) openFinder() {
	var settings, onRuns, others []entry
	for _, k := range engine.Keys() {
		info := k.Info()
		e := entry{
			name: info.Title, alias: info.Name,
			about:  info.Help + " (" + strings.Join(append([]string{info.Name}, info.Choices...), ", ") + "; " + cmp.Or(scene.Item(k).Group(), info.Group) + ")",
			choose: func() tea.Cmd { return m.do(keys.With("", (*Model).jumpTo, k)) },
		}
		if sliders := m.state.scene.Sliders; m.next.Project.HasModel() {
			sliders.Editing = sliders.Editing && scene.IsPerStep(k)
			e.value = sliders.Dial(m.next.Settings, k).Text
		}
		settings = append(settings, e)
	}
	ofRuns := len(m.actionsOnRuns())
	for i, a := range m.actions() {
		if a.Name == "" {
			continue
		}
		e := entry{name: a.Name, alias: a.Words + " action", choose: func() tea.Cmd { return m.do(a) }}
		if a.Key() != "" {
			e.value = "key " + a.Key()
		}
		if i < ofRuns {
			onRuns = append(onRuns, e)
		} else {
			others = append(others, e)
		}
	}
	m.openPicker("Find a setting or an action", slices.Concat(onRuns, settings, others), true)
}

// jumpTo stays with a step that is being edited, if it can have its own value.
func (m *Model) jumpTo(k engine.Key) {
	s := &m.state.scene
	if m.onRuns() {
		m.switchTo(firstView)
	}
	if !scene.IsPerStep(k) {
		s.StopEditing()
	}
	s.InList = false
	s.FocusOn(scene.Item(k))
}

// plainWords makes "--Step_success" and "step success" the same.
var plainWords = strings.NewReplacer("_", " ", "-", " ")

// otherWords turns words that people search by into those of the settings.
var otherWords = strings.NewReplacer(
	"success rate", "step success", "failure rate", "step success", "error rate", "step success",
	"accuracy", "step success", "reliability", "step success", "hallucination", "step success",
	"latency", "time", "token", "cost", "idempotent", "keyed", "idempotency", "keyed", "side effect", "write", "duplicate", "write",
	"verify", "detector", "verifier", "detector", "validator", "detector", "judge", "detector", "circuit breaker", "circuit", "429", "rate limit", "throttle", "rate limit")

// stem lets "retry" find "retries", and "costs" find "cost".
func stem(word string) string {
	for _, ending := range []string{"ies", "y", "s"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= 4 {
			return root
		}
	}
	return word
}

// matchEntries finds the entries that have all the query's words, those that
// have them in a name first. If none does, it allows for letters left out.
func matchEntries(query string, entries []string) (matches []list.Rank) {
	words := strings.Fields(otherWords.Replace(plainWords.Replace(strings.ToLower(query))))
	hasAll := func(text string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, stem(word)) })
	}
	const exactName, inNames, elsewhere = 0, 1, 2
	phrase, distance := strings.Join(words, " "), make([]int, len(entries))
	var allNames []string
	for i, filterValue := range entries {
		whole := plainWords.Replace(strings.ToLower(filterValue))
		names, _, _ := strings.Cut(whole, "\n")
		allNames = append(allNames, names)
		switch {
		case slices.Contains(strings.Split(names, "\t"), phrase):
			distance[i] = exactName
		case hasAll(names):
			distance[i] = inNames
		case hasAll(whole):
			distance[i] = elsewhere
		default:
			continue
		}
		matches = append(matches, list.Rank{Index: i})
	}
	if matches == nil && len(words) == 1 {
		return list.DefaultFilter(phrase, allNames)
	}
	slices.SortStableFunc(matches, func(a, b list.Rank) int { return cmp.Compare(distance[a.Index], distance[b.Index]) })
	return matches
}
