package chart

import (
	"strings"
	"unicode"

	"github.com/agentodds/agentodds/tui/internal/canvas"
	"github.com/agentodds/agentodds/tui/internal/theme"
)

// strokes gives three rows of lines for each character.
var strokes = map[rune]string{
	'0': "┏━┓/┃ ┃/┗━┛", '1': "╺┓ / ┃ /╺┻╸", '2': "╺━┓/┏━┛/┗━╸", '3': "╺━┓/╺━┫/╺━┛", '4': "╻ ╻/┗━┫/  ╹",
	'5': "┏━╸/┗━┓/╺━┛", '6': "┏━╸/┣━┓/┗━┛", '7': "╺━┓/  ┃/  ╹", '8': "┏━┓/┣━┫/┗━┛", '9': "┏━┓/┗━┫/╺━┛",
	'.': " / /▪", ',': " / /,", '-': "  /╺╸/  ", '+': "   /╺╋╸/   ", '%': " / /%", '>': " />/ ", '<': " /</ ", '→': "   / → /   ",
}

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

// Figure is a number in large digits.
type Figure struct {
	Text   string
	Double bool // seven rows tall, not three; ASCII has only this size
}

func (f Figure) rows(ascii bool) (rows []string) {
	glyphs, before := strokes, ' '
	if f.Double {
		glyphs = font
	}
	for i, char := range f.Text {
		gap := ""
		if f.Double || unicode.IsDigit(before) && unicode.IsDigit(char) {
			gap = " "
		}
		before = char
		if glyphs[char] == "" || ascii && !f.Double {
			return nil
		}
		for y, row := range strings.Split(glyphs[char], "/") {
			if i == 0 {
				rows = append(rows, row)
			} else {
				rows[y] += gap + row
			}
		}
	}
	for y := 0; f.Double && y < len(rows); y++ {
		rows[y] = doublePixels.Replace(rows[y])
	}
	return rows
}

var doublePixels = strings.NewReplacer("#", "██", " ", "  ")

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
