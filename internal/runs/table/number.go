package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/agentodds/agentodds/internal/runs/words"
)

// grouped matches a number whose point or commas could all mark thousands.
var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[1-9]\d{0,2}((,\d{3})+|(\.\d{3})+)$`)
})

// bare removes currency signs, and the spaces and apostrophes that group digits.
func bare(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || r == '\'' || r == '’' {
			return -1
		}
		return r
	}, cell)
}

// decimalMark returns the mark that a number shows to be the decimal one, or 0.
func decimalMark(digits string) byte {
	last := strings.LastIndexAny(digits, ".,")
	if last < 0 || grouped().MatchString(digits) {
		return 0
	}
	return digits[last]
}

// parseAmount reads a number that is not negative. Where the number itself
// does not show its decimal mark, mark is the file's, or 0 if that is unknown.
func parseAmount(cell string, mark byte) (float64, error) {
	if x, ok := parsePlain(cell, mark); ok || words.Blank(cell) {
		return x, nil
	}
	digits := bare(cell)
	switch own := decimalMark(digits); {
	case own != 0:
		mark = own
	case strings.Count(digits, ".")+strings.Count(digits, ",") > 1:
		mark = noDecimals
	case mark == 0 && strings.Contains(digits, ","):
		return 0, fmt.Errorf("%s could have a decimal comma or a thousands comma; write it as %s or %s",
			words.Quote(cell), strings.ReplaceAll(digits, ",", "."), strings.ReplaceAll(digits, ",", ""))
	}
	if mark != '.' && mark != 0 {
		digits = strings.ReplaceAll(digits, ".", "")
	}
	if mark == ',' {
		digits = strings.Replace(digits, ",", ".", 1)
	} else {
		digits = strings.ReplaceAll(digits, ",", "")
	}
	x, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(x >= 0 && x < math.MaxFloat32) {
		return 0, fmt.Errorf("%s is not a number of 0 or more", words.Quote(cell))
	}
	return x, nil
}

// parsePlain is the quick way for the numbers that programs write.
func parsePlain(cell string, mark byte) (float64, bool) {
	const longest = 30 // and so within range
	for _, c := range []byte(cell) {
		if (c < '0' || c > '9') && (c != '.' || mark != '.' && mark != 0) {
			return 0, false
		}
	}
	if cell == "" || len(cell) > longest {
		return 0, cell == ""
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil
}

// noDecimals stands for the decimal mark of a number that has none.
const noDecimals = 'x'

// parseCount reads a whole number, in which "1,234" and "1.234" can only be thousands.
func parseCount(cell string) (int32, error) {
	x, err := parseAmount(cell, noDecimals)
	if err != nil || x != math.Trunc(x) || x > math.MaxInt32 {
		return 0, fmt.Errorf("%s is not a whole number from 0 to 2,147,483,647", words.Quote(cell))
	}
	return int32(x), nil
}
