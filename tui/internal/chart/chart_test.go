package chart

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

var colourless = theme.New(termenv.Ascii, theme.Dark, false)

func drawn(w, h int, draw func(canvas.Canvas)) []string {
	c := canvas.New(w, h, false)
	draw(c)
	return strings.Split(ansi.Strip(c.Render(colourless)), "\n")
}

func evenlySpaced(places []float64) bool {
	for i := 2; i < len(places); i++ {
		if math.Abs(places[i]-places[i-1]-(places[1]-places[0])) > 1e-9 {
			return false
		}
	}
	return len(places) >= 2
}

func TestTicksAreEvenAndTheLowestIsOnTheAxis(t *testing.T) {
	yLabel := regexp.MustCompile(`^ *(-?[\d.]+)%?[┤└]`)
	for _, y := range []doc.Axis{doc.Shares, doc.Around(0.62, 1, doc.PercentLabel), doc.Around(-3, 41, numfmt.Short), doc.Around(0, 0.0037, doc.PercentLabel)} {
		for height := 4; height <= 58; height++ {
			x := doc.Axis{Min: float64(height % 2), Max: float64(7 + 3*height), Label: numfmt.Short, Whole: true}
			rows := drawn(30+2*height, height, func(c canvas.Canvas) { Lines(c, doc.Lines{X: x, Y: y}) })
			var places, values, columns []float64
			for row, line := range rows {
				if label := yLabel.FindStringSubmatch(line); label != nil {
					value, _ := strconv.ParseFloat(label[1], 64)
					places = append(places, float64(row))
					values = append(values, value)
				}
			}
			axis := rows[height-2]
			for column, glyph := range []rune(axis) {
				if glyph == '┬' {
					columns = append(columns, float64(column))
				}
			}
			switch picture := strings.Join(rows, "\n"); {
			case !evenlySpaced(places), !evenlySpaced(values), len(columns) > 1 && !evenlySpaced(columns):
				t.Fatalf("the ticks are uneven:\n%s", picture)
			case !strings.Contains(axis, y.Label(y.Min)+"└"), !strings.Contains(picture, y.Label(y.Max)+"┤"):
				t.Fatalf("the ends are not in their places:\n%s", picture)
			case places[0] > float64(height)/4+1:
				t.Fatalf("the chart does not fill its room:\n%s", picture)
			}
		}
	}
}

func TestEachKindOfLineRunsAtItsValue(t *testing.T) {
	level := func(y float64) []doc.Point { return []doc.Point{{X: 0, Y: y}, {X: 1, Y: y}} }
	rows := drawn(40, 17, func(c canvas.Canvas) {
		Lines(c, doc.Lines{X: doc.Shares, Y: doc.Shares, Series: []doc.Series{
			{Points: level(0.2), Dotted: true}, {Points: level(0.4)}, {Points: level(0.8), Main: true}, {Points: level(1e30)},
		}})
	})
	for label, line := range map[string]string{" 20%": "╌╌╌╌╌", " 40%": "─────", " 80%": "▀▀▀▀▀", "100%": "─────"} {
		if !slices.ContainsFunc(rows, func(row string) bool { return strings.HasPrefix(row, label) && strings.Contains(row, line) }) {
			t.Errorf("no %q at %s:\n%s", line, label, strings.Join(rows, "\n"))
		}
	}
}

// heightAt adds up the blocks in a column, in rows.
func heightAt(rows []string, column int) (height float64) {
	for _, row := range rows {
		height += float64(slices.Index([]rune("▁▂▃▄▅▆▇█"), []rune(row)[column])+1) / 8
	}
	return height
}

func TestAStreamsLanesShareOneScale(t *testing.T) {
	stream := doc.Stream{Worst: 1, Stages: []doc.Stage{{Checkpoint: true}, {Write: "blind"}}, Lanes: []doc.Lane{
		{Shares: []float64{1, 0.6}, Value: "60%", Label: "right"},
		{Shares: []float64{0, 0.35}, Value: "35%", Label: "wrong"},
		{Shares: []float64{0, 0.05}, Value: "5%", Label: "lost"},
	}}
	rows := drawn(30, 17, func(c canvas.Canvas) { Stream(c, stream, -1) })
	got := []float64{heightAt(rows[2:12], 0), heightAt(rows[2:12], 12), heightAt(rows[12:], 0), heightAt(rows[12:16], 12), heightAt(rows[16:], 12)}
	if picture := strings.Join(rows, "\n"); !slices.Equal(got, []float64{10, 6, 0, 3.5, 0.5}) ||
		!strings.Contains(rows[0], "★2") || !regexp.MustCompile(`●─+▼─+W`).MatchString(rows[1]) || !strings.Contains(rows[6], "60% right") {
		t.Errorf("the heights are %v in\n%s", got, picture)
	}
}

func TestBarsHaveTheirLengths(t *testing.T) {
	rows := drawn(14, 10, func(c canvas.Canvas) {
		Columns(c, doc.Columns{Segments: []doc.Segment{{Share: 0.8}, {Share: 0.2}, {Share: 1e-6}}})
	})
	if got := []float64{heightAt(rows, 0), heightAt(rows, 5), heightAt(rows, 10)}; !slices.Equal(got, []float64{8, 2, 0.125}) || !strings.Contains(rows[6], "20%") {
		t.Errorf("the heights are %v in\n%s", got, strings.Join(rows, "\n"))
	}
	rows = drawn(10, 3, func(c canvas.Canvas) { ThickBar(c, 0.35, theme.Good) })
	if !slices.Equal(rows, slices.Repeat([]string{"███▌      "}, 3)) {
		t.Errorf("35%% of 10 is drawn as %q", rows)
	}
}

func TestAHeatmapShadesEachValueInItsPlace(t *testing.T) {
	rows := drawn(30, 6, func(c canvas.Canvas) {
		Heatmap(c, doc.Heatmap{
			Columns: []string{"a", "b"}, Rows: []string{"c", "d"}, Values: [][]float64{{0, 0.5}, {math.NaN(), 1}}, Format: numfmt.Short, Column: 1, Row: 1,
		})
	})
	if !strings.Contains(rows[0], "▒▒██") || !strings.Contains(rows[3], "··  ") {
		t.Errorf("it drew\n%s", strings.Join(rows, "\n"))
	}
}

func TestNoTwoDigitsLookAlike(t *testing.T) {
	const leastPixelsApart = 3
	for a := '0'; a <= '9'; a++ {
		for b := a + 1; b <= '9' && a != '1'; b++ {
			apart := 0
			for i := range min(len(font[a]), len(font[b])) {
				if font[a][i] != font[b][i] {
					apart++
				}
			}
			if apart < leastPixelsApart {
				t.Errorf("%c and %c differ in %d pixels", a, b, apart)
			}
		}
	}
}

func TestAStreamThatLosesLittleIsMagnifiedAndSaysSo(t *testing.T) {
	stream := doc.Stream{Worst: -1, Floor: 0.9, Stages: make([]doc.Stage, 2), Lanes: []doc.Lane{
		{Shares: []float64{1, 0.96}, Value: "96%", Label: "right as rain"}, {Shares: []float64{0, 0.04}},
	}}
	rows := drawn(40, 16, func(c canvas.Canvas) { Stream(c, stream, -1) })
	got := []float64{heightAt(rows[2:12], 0), heightAt(rows[2:12], 14), heightAt(rows[12:], 14)}
	if !slices.Equal(got, []float64{10, 6, 4}) || !strings.Contains(rows[11], "bars cut at 90%") {
		t.Errorf("the heights are %v in\n%s", got, strings.Join(rows, "\n"))
	}
}
