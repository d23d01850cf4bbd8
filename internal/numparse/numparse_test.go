package numparse

import (
	"errors"
	"fmt"
	"testing"
)

func outcome(number float64, err error) string {
	switch {
	case errors.Is(err, ErrAmbiguous):
		return "ambiguous"
	case err != nil:
		return "refused"
	}
	return fmt.Sprint(number)
}

func TestTheStyleSettlesALoneSeparator(t *testing.T) {
	for style, want := range map[Style][2]string{
		Unstated:     {"1.234", "ambiguous"},
		DecimalPoint: {"1.234", "1234"},
		DecimalComma: {"1234", "1.234"},
		Counted:      {"1234", "1234"},
		TypedCount:   {"ambiguous", "1234"},
		small:        {"1.234", "1.234"},
	} {
		if got := [2]string{outcome(Cell("1.234", style)), outcome(Number("1,234", style))}; got != want {
			t.Errorf("style %d: got %v, want %v", style, got, want)
		}
	}
}

func TestANumberThatShowsItsMarkReadsAlikeEverywhere(t *testing.T) {
	for written, want := range map[string]float64{
		"1,234.5": 1234.5, "1.234,5": 1234.5, "1 234,567": 1234.567, "1'234.5": 1234.5,
		"0,125": 0.125, "12,5": 12.5, "1.234.567": 1234567, "1,234,567": 1234567, "1,5e2": 150,
	} {
		for style := range Style(len(meanings)) {
			if cell, typed := outcome(Cell(written, style)), outcome(Number(written, style)); cell != fmt.Sprint(want) || typed != cell {
				t.Errorf("%q in style %d: %s in a cell and %s typed, want %v", written, style, cell, typed, want)
			}
		}
	}
}

func TestOnlyACellMayBeLooselyFormatted(t *testing.T) {
	for written, want := range map[string]string{"$5": "5", "1,23,456.5": "123456.5", "12 5": "125", "1,2,3": "refused"} {
		if cell, typed := outcome(Cell(written, Unstated)), outcome(Number(written, Unstated)); cell != want || typed != "refused" {
			t.Errorf("%q: %s in a cell and %s typed", written, cell, typed)
		}
	}
}
