package chart

import (
	"strings"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// font gives seven rows of pixels for each character. The digits are round, and
// 1 has no foot, so that none passes for a letter.
var font = map[rune]string{
	'0': " ## /#  #/#  #/#  #/#  #/#  #/ ## ", '1': " #/##/ #/ #/ #/ #/ #",
	'2': " ## /#  #/   #/  # / #  /#   /####", '3': "### /   #/   #/ ## /   #/   #/### ",
	'4': "#  #/#  #/#  #/####/   #/   #/   #", '5': "####/#   /### /   #/   #/#  #/ ## ",
	'6': " ## /#   /#   /### /#  #/#  #/ ## ", '7': "####/   #/   #/  # / #  / #  / #  ",
	'8': " ## /#  #/#  #/ ## /#  #/#  #/ ## ", '9': " ## /#  #/#  #/ ###/   #/   #/ ## ",
	'.': " / / / / / /#", ',': " / / / / /#/#", '-': "  /  /  /##/  /  /  ",
	'%': "     /##  #/## # /  #  / # ##/#  ##/     ",
	'>': "   /#  / # /  #/ # /#  /   ", '<': "   /  #/ # /#  / # /  #/   ",
	'→': "     /  #  /   # /#####/   # /  #  /     ",
}

const fontRows = 7

// Figure is a number in large digits.
type Figure struct {
	Text   string
	Double bool // seven rows tall, not four; ASCII has only this size
}

func (f Figure) rows(ascii bool) []string {
	digits, percent := f.Text, false
	if !f.Double { // too small for a drawn sign
		digits, percent = strings.CutSuffix(digits, "%")
	}
	if digits == "" {
		return nil
	}
	pixels := make([]string, fontRows)
	for i, char := range digits {
		if font[char] == "" || ascii && !f.Double {
			return nil
		}
		for y, row := range strings.Split(font[char], "/") {
			pixels[y] += strings.Repeat(" ", min(i, 1)) + row
		}
	}
	if f.Double {
		return strings.Split(strings.NewReplacer("#", "██", " ", "  ").Replace(strings.Join(pixels, "/")), "/")
	}
	rows := make([]string, (fontRows+1)/2)
	pixels = append(pixels, strings.Repeat(" ", len(pixels[0])))
	for y := range rows {
		for x := range len(pixels[0]) {
			rows[y] += halves[[2]byte{pixels[2*y][x], pixels[2*y+1][x]}]
		}
	}
	if percent {
		rows[0], rows[2] = rows[0]+"  ", rows[2]+" %"
	}
	return rows
}

var halves = map[[2]byte]string{{' ', ' '}: " ", {'#', ' '}: "▀", {' ', '#'}: "▄", {'#', '#'}: "█"}

// Size is 0 by 0 for text that has no large form.
func (f Figure) Size(ascii bool) (w, h int) {
	rows := f.rows(ascii)
	if rows == nil {
		return 0, 0
	}
	return len([]rune(rows[0])), len(rows)
}

// Draw draws the figure in the top left corner of c.
func (f Figure) Draw(c canvas.Canvas, style theme.Style) {
	for y, row := range f.rows(c.ASCII) {
		c.Text(0, y, row, style)
	}
}
