package report

import (
	"strings"

	"github.com/agentodds/agentodds/engine"
)

// Naming is what settings are called.
type Naming int

// The namings.
const (
	ByKey   Naming = iota // as in files and flags
	ByTitle               // as on the sliders
)

// Of names the setting that differs.
func (n Naming) Of(d engine.Difference) string {
	if n == ByKey {
		return d.Name
	}
	for _, k := range engine.Keys() {
		if k.String() == d.Name {
			return strings.ToLower(k.Info().Title)
		}
	}
	return d.Name
}
