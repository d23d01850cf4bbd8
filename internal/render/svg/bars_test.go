package svg

import (
	"strings"
	"testing"

	g "maragu.dev/gomponents"

	"github.com/agentodds/agentodds/internal/doc"
)

func TestABarIsDividedByItsShares(t *testing.T) {
	bar := doc.Bar{Segments: doc.Stack{{Share: 0.75, Label: "<right>", Tone: doc.Good}, {Share: 0.25, Label: "wrong", Tone: doc.Bad}}}
	page := g.Group(Figures(doc.Stacks{Title: "Ends", Bars: []doc.Bar{bar}}, "")).String()
	for _, want := range []string{`class="fill good" x="0%" y="0%" width="75%"`, `class="fill bad" x="75%" y="0%" width="25%"`, "&lt;right&gt; 75.0%"} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in\n%s", want, page)
		}
	}
}
