package scenarios

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/stats"
	"github.com/agentodds/agentodds/internal/text"
)

// A fragment is a piece of a slide's text: fixed words, or a placeholder.
type fragment func(*engine.Result) string

// Text returns the slide's sentences, with the figures of r filled in. The
// result must be that of the slide's Request.
func (s Slide) Text(r *engine.Result) string {
	var b strings.Builder
	for _, fragment := range s.text {
		b.WriteString(fragment(r))
	}
	return b.String()
}

var placeholder = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}|[^{}]+|.`)

func parseText(prose string, pinned bool) (fragments []fragment, err error) {
	for _, piece := range placeholder.FindAllString(prose, -1) {
		f := func(*engine.Result) string { return piece }
		switch {
		case piece == "{{" || piece == "}}":
			piece = piece[:1]
		case piece == "{":
			return nil, errors.New("a { in the text is never closed; write {{ for a plain one")
		case piece[0] == '{':
			f, err = lookUp(text.Fold(piece[1:len(piece)-1]), pinned)
			if err != nil {
				return nil, err
			}
		}
		fragments = append(fragments, f)
	}
	return fragments, nil
}

func lookUp(name string, pinned bool) (fragment, error) {
	f, known := placeholders()[name]
	switch {
	case !known:
		return nil, fmt.Errorf("unknown placeholder {%s}; the nearest is {%s}", text.Shorten(name, 40), text.Nearest(name, slices.Sorted(maps.Keys(placeholders()))))
	case !pinned && (strings.HasPrefix(name, "before.") || strings.HasPrefix(name, "change.")):
		return nil, fmt.Errorf("{%s} needs pin = true on its slide", name)
	}
	return f, nil
}

var placeholders = sync.OnceValue(func() map[string]fragment {
	all := map[string]fragment{}
	for name, f := range ofEitherSlide() {
		all[name] = f
		all["before."+name] = func(r *engine.Result) string { return f(before(r)) }
	}
	for _, figure := range engine.AllFigures() {
		all["change."+figure.String()] = func(r *engine.Result) string { return change(figure, before(r).Source(figure), r.Source(figure)) }
	}
	return all
})

// ofEitherSlide lists the placeholders that also have a "before." form.
func ofEitherSlide() map[string]fragment {
	all := map[string]fragment{
		"simulated.succeeded":    func(r *engine.Result) string { return numfmt.Count(r.Simulated.Succeeded) },
		"simulated.silent_wrong": func(r *engine.Result) string { return numfmt.Count(r.Simulated.SilentlyWrong) },
		"simulated.given_up":     func(r *engine.Result) string { return numfmt.Count(r.Simulated.GaveUp) },
	}
	for _, k := range engine.Keys() {
		all[k.String()] = func(r *engine.Result) string { return r.Settings.Format(k) }
	}
	for _, figure := range engine.AllFigures() {
		all[figure.String()] = func(r *engine.Result) string {
			source := r.Source(figure)
			hedge, write := about(figure, source), numfmt.Short
			switch {
			case figure.IsShare():
				write = numfmt.Percent
			case hedge != "":
				write = func(x float64) string { return numfmt.Short(numfmt.Significant(x, 3)) }
			}
			return hedge + inWords(source, source.Range(figure), write)
		}
	}
	for i, percent := range []int{50, 80, 90} {
		all[fmt.Sprint("horizon_", percent)] = func(r *engine.Result) string {
			if i >= len(r.Horizons) {
				return "…"
			}
			steps := about(engine.Success, r.Figures) + numfmt.Plural(r.Horizons[i].Steps, "step", "steps")
			if r.Horizons[i].OrMore {
				steps += " or more"
			}
			if r.Figures.Uncertain() {
				steps += numfmt.Bracketed(float64(r.Horizons[i].Low), float64(r.Horizons[i].High), numfmt.Short)
			}
			return steps
		}
	}
	all["limit"] = func(r *engine.Result) string { return r.Limit.String() }
	all["worst_attempts"] = func(r *engine.Result) string { return numfmt.Short(r.Worst.Attempts) }
	all["worst_calls"] = func(r *engine.Result) string { return numfmt.Short(r.WorstCalls) }
	all["storms"] = func(r *engine.Result) string {
		l := r.Figures.Load()
		if l == nil || l.Partial {
			return "…"
		}
		return fmt.Sprintf("%d of %s", l.Storms(), numfmt.Plural(len(l.Runs), "run", "runs"))
	}
	share := func(rangeIn func(*engine.Figures) engine.Estimate) fragment {
		return func(r *engine.Result) string {
			return about(engine.Success, r.Figures) + inWords(r.Figures, rangeIn(r.Figures), numfmt.Percent)
		}
	}
	for k := 1; k <= 8; k++ {
		all[fmt.Sprint("pass_all_", k)] = share(func(f *engine.Figures) engine.Estimate { return f.PassAllRange(k) })
		all[fmt.Sprint("pass_any_", k)] = share(func(f *engine.Figures) engine.Estimate { return f.PassAnyRange(k) })
		all[fmt.Sprint("independent_", k)] = share(func(f *engine.Figures) engine.Estimate {
			return f.RangeOf(func(f *engine.Figures) float64 { return math.Pow(f.PassAll[0], float64(k)) })
		})
	}
	return all
}

func before(r *engine.Result) *engine.Result {
	if len(r.Baselines) == 0 {
		return r
	}
	return r.Baselines[0].Result
}

// change gives the size of a change and, where it is uncertain, its range with signs.
func change(figure engine.Figure, then, now *engine.Figures) string {
	e := now.ChangeFrom(then, figure)
	size, signed := numfmt.Amount(math.Abs(e.Value)), numfmt.SignedAmount
	if figure.IsShare() {
		size, signed = numfmt.Points(e.Value)+" points", numfmt.SignedPoints
	}
	return about(figure, now, then) + size + numfmt.Bracketed(e.Low, e.High, signed)
}

// inWords writes a figure, with its range if it is uncertain.
func inWords(source *engine.Figures, e engine.Estimate, format func(float64) string) string {
	words := format(e.Value)
	if source.Uncertain() {
		words += numfmt.Bracketed(e.Low, e.High, format)
	}
	return words
}

// about marks a figure that rests on a simulation.
func about(figure engine.Figure, sources ...*engine.Figures) string {
	if slices.ContainsFunc(sources, func(f *engine.Figures) bool { return !f.Exact() || f.Basis(figure) == stats.Simulated }) {
		return "about "
	}
	return ""
}
