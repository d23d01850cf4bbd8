package table

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numparse"
)

// parseAmount reads a number that is not negative, in the style of its file.
func parseAmount(cell string, style numparse.Style) (float64, error) {
	if x, ok := parsePlain(cell, style); ok || vocab.Blank(cell) {
		return x, nil
	}
	x, err := numparse.Cell(cell, style)
	if errors.Is(err, numparse.ErrAmbiguous) {
		digits := numparse.Digits(cell)
		return 0, fmt.Errorf("%s could have a decimal comma or a thousands comma; write it as %s or %s",
			vocab.Quote(cell), strings.ReplaceAll(digits, ",", "."), strings.ReplaceAll(digits, ",", ""))
	}
	if err != nil || !(x >= 0 && x < math.MaxFloat32) {
		return 0, fmt.Errorf("%s is not a number of 0 or more", vocab.Quote(cell))
	}
	return x, nil
}

// parsePlain is the quick way for the numbers that programs write.
func parsePlain(cell string, style numparse.Style) (float64, bool) {
	const longest = 30 // and so within range
	pointIsDecimal := style == numparse.DecimalPoint || style == numparse.Unstated
	for _, c := range []byte(cell) {
		if (c < '0' || c > '9') && (c != '.' || !pointIsDecimal) {
			return 0, false
		}
	}
	if cell == "" || len(cell) > longest {
		return 0, cell == ""
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil
}

func parseCount(cell string) (int32, error) {
	x, err := parseAmount(cell, numparse.Counted)
	if err != nil || x != math.Trunc(x) || x > math.MaxInt32 {
		return 0, fmt.Errorf("%s is not a whole number from 0 to 2,147,483,647", vocab.Quote(cell))
	}
	return int32(x), nil
}
