package numfmt

import (
	"math"
	"strings"
	"testing"
)

func TestAColumnHasOneNumberOfDecimals(t *testing.T) {
	for _, c := range []struct {
		column func(...float64) Column
		write  func(Column, float64) string
		values []float64
		want   string
	}{
		{Shares, Column.Value, []float64{0.793, 0.206, 0.0004, 0, 1}, "79.3% 20.6% <0.1% 0.0% 100.0%"},
		{Shares, Column.Value, []float64{0.9997, 0.9999, 0.5}, "99.97% 99.99% 50.00%"},
		{Shares, Column.Value, []float64{0.5, 0.9, 0.9999999, math.NaN()}, "50.0% 90.0% >99.9% n/a"},
		{Shares, Column.Value, []float64{1e-30, 1 - 1e-12}, "<0.0001% >99.9999%"},
		{Parts, Column.Value, []float64{0.0261, 0.0003, 1e-7}, "2.61% 0.03% <0.01%"},
		{Parts, Column.Value, []float64{0.00012, 0.00003}, "0.012% 0.003%"},
		{Differences, Column.Change, []float64{0.057, -0.002, 0.00001, 0}, "+5.7 -0.2 ≈0 0"},
		{Differences, Column.Change, []float64{0.0003, -0.00001}, "+0.030 -0.001"},
		{Amounts, Column.Value, []float64{22.9, 0.0764, 0, 1e-9, -1e-9, -0.5}, "22.90 0.08 0.00 <0.01 ≈0 -0.50"},
		{Amounts, Column.Value, []float64{0.0195, 0.011}, "0.020 0.011"},
		{Amounts, Column.Value, []float64{12345.6, 7.2, 0.2}, "12,346 7 <1"},
		{Amounts, Column.Change, []float64{-2.95, 0.438, 1.8e-12}, "-2.95 +0.44 0"},
		{Amounts, Column.Margin, []float64{1.5, 0.0001}, "±1.50 ±0.01"},
		{Counts, Column.Value, []float64{251, 59.54, 0.01}, "251.0 59.5 <0.1"},
		{Measures, Column.Value, []float64{9, 12, 60}, "9 12 60"},
		{Measures, Column.Value, []float64{13.5, 747}, "13.5 747.0"},
		{Measures, Column.Value, []float64{0.001, 20}, "<0.01 20.00"},
	} {
		var got []string
		for _, value := range c.values {
			got = append(got, c.write(c.column(c.values...), value))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%v gives %q, want %q", c.values, got, c.want)
		}
	}
}
