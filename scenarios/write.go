package scenarios

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

// TOML writes the scenario as a file that Parse reads back to the same
// settings. It holds the core keys, and any other that is off its default or
// has a comment. Pins are kept in snapshots, not here.
func (sc Scenario) TOML(comments map[engine.Key]string) []byte {
	var b bytes.Buffer
	s, defaults := sc.Settings, engine.Defaults()
	fmt.Fprintf(&b, "format = %d\nname = %s\n", Format, quote(sc.Name))
	if sc.Description != "" {
		fmt.Fprintf(&b, "description = %s\n", quote(sc.Description))
	}
	if warnings := s.Warnings(); warnings != nil || sc.Observed != nil {
		writeWarnings(&b, warnings)
	}
	if labels := s.Labels(); labels != nil {
		fmt.Fprintf(&b, "labels = %s\n", listOf(labels, quote))
	}
	steps, group := s.NamedSteps(), ""
	for _, k := range engine.Keys() {
		changed := s.Get(k) != defaults.Get(k) || s.Format(k) != defaults.Format(k)
		if k == engine.Steps && steps != nil || !k.Info().Core && !changed && comments[k] == "" {
			continue
		}
		if k.Info().Group != group {
			group = k.Info().Group
			fmt.Fprintf(&b, "\n# %s\n", group)
		}
		value := typed(k, s.Doubt(k))
		if k == engine.Unit {
			value = quote(s.Format(k))
		}
		if comments[k] != "" {
			value += "  # " + text.Clean(comments[k])
		}
		fmt.Fprintf(&b, "%s = %s\n", k, value)
	}
	sc.Observed.write(&b)
	writeCounted(&b, s.Counted())
	writeEvidence(&b, aboutEvidence, s.Doubt)
	for _, step := range steps {
		writeStep(&b, step)
	}
	return b.Bytes()
}

func writeStep(b *bytes.Buffer, step engine.Step) {
	fmt.Fprintf(b, "\n[[step]]\nname = %s\n", quote(step.Name))
	if step.Repeat > 1 {
		fmt.Fprintf(b, "repeat = %d\n", step.Repeat)
	}
	if step.Needs != nil {
		fmt.Fprintf(b, "needs = %s\n", listOf(step.Needs, quote))
	}
	if step.Checkpoint {
		b.WriteString("checkpoint = true\n")
	}
	for _, k := range engine.Keys() {
		if _, own := step.Own[k]; own {
			fmt.Fprintf(b, "%s = %s\n", k, typed(k, step.Doubt(k)))
		}
	}
	writeEvidence(b, "[step.evidence]\n", step.Doubt)
}

func (o *Observed) write(b *bytes.Buffer) {
	if o == nil {
		return
	}
	fmt.Fprintf(b, "\n# What the recorded runs showed. It is shown beside the model.\n[observed]\nruns = %d\n", o.Runs)
	for _, figure := range engine.AllFigures() {
		if value, seen := o.Figures[figure]; seen {
			fmt.Fprintf(b, "%s = %s\n", figure, numfmt.Plain(value))
		}
	}
	if o.PassAll != nil {
		fmt.Fprintf(b, "pass_all = %s\n", listOf(o.PassAll, numfmt.Plain))
	}
}

func listOf[T any](items []T, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return "[" + strings.Join(written, ", ") + "]"
}

func valueOf(k engine.Key, value float64) string {
	switch kind := k.Info().Kind; {
	case value == engine.Unset, kind == engine.Choice:
		return quote(k.Format(value))
	case kind == engine.Switch:
		return fmt.Sprint(value == 1)
	case kind == engine.Share:
		// As a percentage, unless that would lose a digit.
		percent := numfmt.Plain(numfmt.Tidy(value*100)) + "%"
		if back, err := new(engine.Parser).Value(k, percent); err == nil && back == value {
			return quote(percent)
		}
	}
	return numfmt.Plain(value)
}
