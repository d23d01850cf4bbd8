package chart

import (
	"math"
	"math/bits"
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

// heightAt adds up the blocks in a column, in rows.
func heightAt(rows []string, column int) (height float64) {
	for _, row := range rows {
		height += float64(slices.Index([]rune("▁▂▃▄▅▆▇█"), []rune(row)[column])+1) / 8
	}
	return height
}

func TestBarsHaveTheirLengths(t *testing.T) {
	rows := drawn(14, 10, func(c canvas.Canvas) {
		Columns(c, doc.Columns{Segments: []doc.Segment{{Share: 0.8}, {Share: 0.2}, {Share: 1e-6}}})
	})
	if got := []float64{heightAt(rows, 0), heightAt(rows, 5), heightAt(rows, 10)}; !slices.Equal(got, []float64{8, 2, 0.125}) || !strings.Contains(rows[6], "20%") {
		t.Errorf("the heights are %v in\n%s", got, strings.Join(rows, "\n"))
	}
	rows = drawn(10, 3, func(c canvas.Canvas) { ThickBar(c, 0.35, doc.Good) })
	if !slices.Equal(rows, slices.Repeat([]string{"███▌      "}, 3)) {
		t.Errorf("35%% of 10 is drawn as %q", rows)
	}
}

func TestAHeatmapShadesEachValueInItsPlace(t *testing.T) {
	rows := drawn(30, 6, func(c canvas.Canvas) {
		c.Profile = termenv.Ascii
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

func level(y float64) []doc.Point { return []doc.Point{{X: 0, Y: y}, {X: 1, Y: y}} }

func columnOf(rows []string, x int) (glyphs string) {
	for _, row := range rows {
		glyphs += string([]rune(row)[x])
	}
	return glyphs
}

func TestEachLabelOfAScaleIsInTheRowOfItsValue(t *testing.T) {
	for _, y := range []doc.Axis{doc.Shares, doc.Around(0.62, 1, doc.PercentLabel), doc.Around(-3, 41, numfmt.Short), doc.Around(0, 0.0037, doc.PercentLabel)} {
		for height := 2; height <= 58; height++ {
			rows := drawn(20, height, func(c canvas.Canvas) { splitScale(c, y) })
			for row, line := range rows {
				label := strings.TrimSpace(line)
				value, err := strconv.ParseFloat(strings.TrimSuffix(label, "%"), 64)
				if strings.HasSuffix(label, "%") {
					value /= 100
				}
				place := (1 - y.Along(value)) * float64(height)
				if isEnd := row == 0 || row == height-1; err != nil && isEnd || err == nil && math.Abs(place-float64(row)-0.5) > 0.5+1e-9 {
					t.Fatalf("row %d is wrong in\n%s", row, strings.Join(rows, "\n"))
				}
			}
		}
	}
}

func TestAnAreaReachesItsValueToAnEighthOfARow(t *testing.T) {
	for percent := 2; percent <= 100; percent++ {
		rows := drawn(30, 11, func(c canvas.Canvas) {
			Lines(c, doc.Lines{X: doc.Shares, Y: doc.Shares, Series: []doc.Series{{Points: level(float64(percent) / 100), Tone: doc.Good, Main: true}}})
		})
		if got := heightAt(rows, 20); math.Abs(got-float64(percent)/10) > 1.0/16+1e-9 {
			t.Fatalf("%d%% of ten rows is %v:\n%s", percent, got, strings.Join(rows, "\n"))
		}
	}
}

func TestALowerAreaIsInFrontAndOtherSeriesAreLines(t *testing.T) {
	main := func(y float64, tone doc.Tone) doc.Series { return doc.Series{Points: level(y), Tone: tone, Main: true} }
	for name, test := range map[string]struct {
		y      doc.Axis
		series []doc.Series
		want   string // a column, from the top
	}{
		"a floor":             {doc.Shares, []doc.Series{main(0.65, doc.Good), main(0.25, doc.Muted)}, "   ▄███▄░░"},
		"a floor that is not": {doc.Shares, []doc.Series{main(0.3, doc.Good), main(0.85, doc.Muted)}, " ⣤     ███"},
		"off the scale":       {doc.Shares, []doc.Series{{Points: level(1e30)}}, "⠛         "},
		"dotted":              {doc.Shares, []doc.Series{{Points: level(0), Dotted: true}}, "         ⡀"},
		"an axis not from 0":  {doc.Axis{Min: 0.5, Max: 1, Label: doc.PercentLabel}, []doc.Series{main(1, doc.Good)}, "⠛         "},
	} {
		rows := drawn(30, 11, func(c canvas.Canvas) { Lines(c, doc.Lines{X: doc.Shares, Y: test.y, Series: test.series}) })
		if got := columnOf(rows[:10], 20); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAnAreaTooThinForItsLabelHasItBeside(t *testing.T) {
	rows := drawn(40, 11, func(c canvas.Canvas) {
		Lines(c, doc.Lines{X: doc.Shares, Y: doc.Shares, Series: []doc.Series{{Label: "thin", Points: level(0), Tone: doc.Good, Main: true}, {Points: level(0)}}})
	})
	if all := strings.Join(rows, "\n"); !strings.Contains(all, "thin") {
		t.Errorf("it drew\n%s", all)
	}
}

func TestAMarkerSitsOnTheEdgeOfItsArea(t *testing.T) {
	for percent := 2; percent <= 100; percent++ {
		y := float64(percent) / 100
		rows := drawn(30, 11, func(c canvas.Canvas) {
			Lines(c, doc.Lines{
				X: doc.Shares, Y: doc.Shares, Series: []doc.Series{{Points: level(y), Tone: doc.Good, Main: true}}, Markers: []doc.Marker{{Point: doc.Point{X: 0.5, Y: y}}},
			})
		})
		if column := columnOf(rows[:10], 17); !regexp.MustCompile(`^ *◆█*$`).MatchString(column) {
			t.Fatalf("at %d%% the column is %q", percent, column)
		}
	}
}

var twoStages = doc.Stream{
	Worst: 1,
	Stages: []doc.Stage{
		{Checkpoint: true, LostInAll: "0%"},
		{Write: "blind", Lost: [2]doc.Segment{{Share: 0.02, Tone: doc.Warning}, {Share: 0.01, Tone: doc.Bad}}, LostInAll: "3%"},
	},
	Lanes: []doc.Lane{
		{Start: 1, Shares: []float64{1, 0.7}, Tone: doc.Good}, {Shares: []float64{0, 0.2}, Tone: doc.Warning}, {Shares: []float64{0, 0.1}, Tone: doc.Bad},
	},
}

func TestAStreamIsToTheScaleOfAllTasks(t *testing.T) {
	rows := drawn(45, 12, func(c canvas.Canvas) { Stream(c, twoStages, 0) })
	if columnOf(rows[2:], 10) != "██████████" || columnOf(rows[2:], 44) != "▓▒▒███████" ||
		!strings.Contains(rows[0], "★2") || !regexp.MustCompile(`●─+▼─+W`).MatchString(rows[1]) || !strings.HasPrefix(rows[11], "  0%") {
		t.Errorf("it drew\n%s", strings.Join(rows, "\n"))
	}
}

func TestASmallLossIsDrawnSmall(t *testing.T) {
	rows := drawn(45, 13, func(c canvas.Canvas) { Losses(c, twoStages) })
	if columnOf(rows[2:12], 34) != "    ▓▓▒▒▒▒" || !strings.HasPrefix(rows[2], "  5%") || !regexp.MustCompile(`lost +0% +3%`).MatchString(rows[12]) {
		t.Errorf("it drew\n%s", strings.Join(rows, "\n"))
	}
}

func TestThereIsADotForEachTaskOrForAsManyAsItSays(t *testing.T) {
	for _, test := range []struct {
		width, height, perDot int
		counts, dots          [3]int
	}{
		{69, 4, 1, [3]int{1625, 374, 1}, [3]int{1625, 374, 1}},
		{40, 2, 4, [3]int{1345, 0, 655}, [3]int{337, 0, 164}},
		{69, 4, 100, [3]int{75_279, 368, 124_353}, [3]int{753, 4, 1244}},
	} {
		c := canvas.New(test.width, test.height, false)
		perDot, places := Dots(c, []DotGroup{{test.counts[0], doc.Good}, {test.counts[1], doc.Warning}, {test.counts[2], doc.Bad}})
		var dots [3]int
		for _, row := range strings.Split(ansi.Strip(c.Render(colourless)), "\n") {
			for i, place := range places {
				for _, glyph := range []rune(row)[place.X:][:place.W] {
					dots[i] += bits.OnesCount(uint(max(glyph-'⠀', 0)))
				}
			}
		}
		if perDot != test.perDot || dots != test.dots {
			t.Errorf("%v are %v dots of %d", test.counts, dots, perDot)
		}
	}
}
