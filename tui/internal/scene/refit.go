package scene

import (
	"reflect"
	"slices"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/project"
)

// On returns the draft with a later project of the same runs, and with the user's changes made to that.
func (d Draft) On(p project.Project) Draft {
	base, own := d.Project.Settings, d.Settings
	d.Project = p
	if p.Settings.Equal(base) {
		return d
	}
	d.Refits++
	d.Settings = p.Settings
	keep := func(s engine.Settings, err error) {
		if err == nil { // otherwise the new model has no room for the change
			d.Settings = s
		}
	}
	if steps := own.NamedSteps(); !reflect.DeepEqual(steps, base.NamedSteps()) {
		keep(d.Settings.WithSteps(steps))
	}
	held := d.Held
	d.Held = nil
	for _, k := range engine.Keys() {
		slid, _ := base.With(k, own.Get(k))
		switch {
		case k == engine.Unit && own.Format(k) != base.Format(k):
			keep(new(engine.Parser).Set(d.Settings, k, own.Format(k)))
		case k == engine.Unit:
			continue
		case !reflect.DeepEqual(own.Doubt(k), slid.Doubt(k)): // a value or a range was typed
			keep(d.Settings.WithDoubt(k, own.Doubt(k)))
		case own.Get(k) != base.Get(k), slices.Contains(held, k):
			keep(d.Settings.With(k, own.Get(k)))
		default:
			continue
		}
		d.Held = append(d.Held, k)
	}
	return d
}
