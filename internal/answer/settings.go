package answer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/text"
)

func titleOf(k engine.Key) string { return strings.ToLower(k.Info().Title) }

// MeansOverTasks gives, in a sentence, the means of the chances that are in play. It is empty where tasks are alike.
func MeansOverTasks(s engine.Settings) string {
	var means []string
	for _, k := range engine.Keys() {
		if mean, differs := s.MeanOverTasks(k); differs && s.Inert(k) == "" {
			means = append(means, titleOf(k)+" is "+numfmt.Percent(mean)+" (the slider has "+s.Format(k)+")")
		}
	}
	if means == nil {
		return ""
	}
	return "Tasks differ. As a mean over them, " + text.List(means, "and") + "."
}

// Premise is said once of any answer from fitted settings.
const Premise = "The middle figures hold if your agent works like this model."

// LimitOrPremise names what limits success. Fitted settings name nothing, and have their premise in its place.
func LimitOrPremise(limit engine.Limit) string {
	if limit.Kind == engine.LimitUnnamed {
		return Premise
	}
	return limit.String()
}

// Warnings lists what weakens the evidence for the settings, and what their figures lean on.
func Warnings(s engine.Settings) []string {
	warnings := append(s.Warnings(), s.Cautions()...)
	if caveat := s.Caveat(); caveat != "" {
		return slices.Insert(warnings, 0, caveat)
	}
	return warnings
}

// Inputs lists the values that are uncertain, and names those that are assumed.
func Inputs(s engine.Settings) doc.Table {
	section := doc.Table{ID: "inputs", Title: "Uncertain inputs", Head: []string{"", "slider", "range"}}
	add := func(label string, k engine.Key, d engine.Doubt) {
		if d.Open() {
			section.Add(label, k.Format(d.At), d.Range(k))
		}
	}
	var assumed []string
	for _, k := range engine.Keys() {
		d := s.Doubt(k)
		add(k.Info().Title, k, d)
		if d.Assumed && k != engine.AttemptSeconds {
			assumed = append(assumed, titleOf(k)+" "+s.Format(k))
		}
	}
	for _, step := range s.NamedSteps() {
		for _, k := range engine.Keys() {
			add(step.Name+": "+titleOf(k), k, step.Doubt(k))
		}
	}
	if assumed != nil {
		section.Note("Assumed, since the runs do not tell: %s.", text.List(assumed, "and"))
	}
	if !s.Timed() {
		section.Note("The runs record no time, so none is shown.")
	}
	return section
}

// valueInPlay names a value that advice rests on, with how well it is known.
func valueInPlay(s engine.Settings, k engine.Key) string {
	var remarks []string
	switch d := s.Doubt(k); {
	case d.Assumed:
		remarks = append(remarks, "assumed")
	case d.Open() && d.Draws != nil:
		remarks = append(remarks, d.Range(k))
	}
	if mean, differs := s.MeanOverTasks(k); differs {
		remarks = append(remarks, numfmt.Percent(mean)+" as a mean over tasks")
	}
	if n := s.Unreached(k); n > 0 {
		remarks = append(remarks, "own values at "+numfmt.Plural(n, "step", "steps"))
	}
	words := titleOf(k)
	if s.Get(k) != engine.Unset {
		words += " " + s.Format(k)
	}
	if remarks != nil {
		words += " (" + strings.Join(remarks, "; ") + ")"
	}
	return words
}

// SettingsTable lists the core settings, any that is off its default, and what the steps have of their own.
func SettingsTable(title string, s engine.Settings) doc.Table {
	section := doc.Table{Title: title}
	for _, k := range engine.Keys() {
		if isWorthListing(s, k) {
			section.Add(k.Info().Title, s.Format(k))
		}
	}
	for _, step := range s.NamedSteps() {
		var own []string
		for _, k := range engine.Keys() {
			if value, has := step.Own[k]; has {
				own = append(own, titleOf(k)+" "+k.Format(value))
			}
		}
		if own != nil {
			section.Note("%s has its own: %s.", step.Name, strings.Join(own, ", "))
		}
	}
	section.Note("%s", strings.TrimSpace("All others are at their defaults. "+MeansOverTasks(s)))
	return section
}

// Spacing words a value of the checkpoint setting, as its key formats it: "off", "on" for every step, or "every 5".
func Spacing(formatted string) string {
	switch _, err := strconv.Atoi(formatted); {
	case formatted == "1":
		return "on"
	case err == nil:
		return "every " + formatted
	}
	return formatted
}
