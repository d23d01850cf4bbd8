package scenarios

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/agentodds/agentodds/engine"
)

// TOML writes a tour of pins as a file that needs no other. It fails if that would be too large to read back.
func (t Tour) TOML() ([]byte, error) {
	var b bytes.Buffer
	fmt.Fprintf(&b, "# A slide can also have a text, with figures in it such as {success}.\nformat = %d\nname = %s\n", Format, quote(t.Name))
	for i, slide := range t.Slides {
		fmt.Fprintf(&b, "\n[[slide]]\ntitle = %s\n", quote(slide.Title))
		writeShown(&b, slide.Keys())
		if i > 0 {
			b.WriteString("pin = true\n")
		}
		if changes, areEnough := changesBetween(t.Slides[max(i-1, 0)].Settings, slide.Settings); i > 0 && areEnough {
			b.WriteString(changes)
		} else {
			writeScenario(&b, slide.Settings)
		}
	}
	if b.Len() > MaxFileSize {
		return nil, errors.New("these pins are over the 1 MiB that a tour file holds; a snapshot holds more, and plays as a tour too")
	}
	return b.Bytes(), nil
}

func writeShown(b *bytes.Buffer, keys ShownKeys) {
	for _, pair := range [][2]string{{"view", keys.View}, {"headline", keys.Headline}, {"follow", keys.Follow}} {
		if pair[1] != "" {
			fmt.Fprintf(b, "%s = %s\n", pair[0], quote(pair[1]))
		}
	}
	if keys.Panels != nil {
		fmt.Fprintf(b, "panels = %s\n", listOf(keys.Panels, quote))
	}
	if keys.Vary != nil {
		fmt.Fprintf(b, "vary = %s\n", listOf(keys.Vary, quote))
	}
}

// changesBetween has a line for each of the chain's values that differs, and reports whether reading them gives the later settings.
func changesBetween(from, to engine.Settings) (lines string, areEnough bool) {
	for _, k := range engine.Keys() {
		if from.Get(k) != to.Get(k) {
			lines += fmt.Sprintf("set.%s = %s\n", k, typed(k, to.Doubt(k)))
		}
	}
	root, err := parseTOML([]byte(lines))
	if set, ok := root.field("set"); ok {
		from, err = readSettings(new(engine.Parser), from, set, nil)
	}
	return lines, err == nil && from.Equal(to)
}

var (
	tableHeader = regexp.MustCompile(`(?m)^(\[\[?)([a-z.]+\]\]?)$`)
	fileHeader  = regexp.MustCompile(`\Aformat = .*\nname = .*\n`)
)

// writeScenario nests a scenario file in the slide.
func writeScenario(b *bytes.Buffer, s engine.Settings) {
	file := fileHeader.ReplaceAll(Scenario{Settings: s}.TOML(nil), nil)
	b.WriteString("\n[slide.scenario]\n")
	b.Write(tableHeader.ReplaceAll(file, []byte("${1}slide.scenario.$2")))
}
