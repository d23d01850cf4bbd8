package numfmt

import "math"

// A Column writes numbers that stand under one another with one number of
// decimals. A value that would pass for 0 or for 100% is written as a bound.
type Column struct {
	decimals int
	shares   bool
}

// Shares has one decimal, or as many as most of the shares need to be told from 0% and 100%.
func Shares(shares ...float64) Column {
	c := Column{decimals: 1, shares: true}
	for ; c.decimals < mostDecimals; c.decimals++ {
		hidden, shown := 0, 0
		for _, share := range shares {
			switch {
			case !(share > 0 && share < 1):
			case c.Hides(share), c.Hides(1 - share):
				hidden++
			default:
				shown++
			}
		}
		if hidden <= shown {
			break
		}
	}
	return c
}

// Parts is for small shares that are to be told from each other.
func Parts(shares ...float64) Column {
	most := largest(shares) * 100
	if most >= 10 || most == 0 {
		return Column{decimals: 1, shares: true}
	}
	return Column{decimals: min(max(twoDigits(most), 2), mostDecimals), shares: true}
}

// Differences is for differences between shares, and gives the largest two digits.
func Differences(differences ...float64) Column {
	most := largest(differences) * 100
	if most < negligible {
		return Column{decimals: 1, shares: true}
	}
	return Column{decimals: min(max(twoDigits(most), 1), mostDecimals), shares: true}
}

// Amounts has two decimals; none if the largest amount is large, and more if it is small.
func Amounts(amounts ...float64) Column {
	const finest = 8
	most := largest(amounts)
	switch {
	case most >= 1000:
		return Column{}
	case most < negligible:
		return Column{decimals: 2}
	}
	return Column{decimals: min(max(twoDigits(most), 2), finest)}
}

// Counts is for means of whole things, such as tries in a thousand tasks.
func Counts(counts ...float64) Column {
	if largest(counts) >= 1000 {
		return Column{}
	}
	return Column{decimals: 1}
}

// Measures is Amounts with no more decimals than one of the amounts uses.
func Measures(amounts ...float64) Column {
	c := Amounts(amounts...)
	for ; c.decimals > 0; c.decimals-- {
		for _, x := range amounts {
			if digits := Fixed(x, c.decimals); digits[len(digits)-1] != '0' || x != 0 && c.Hides(x) {
				return c
			}
		}
	}
	return c
}

// negligible is what float arithmetic may leave of a true 0.
const negligible = 1e-11

func largest(values []float64) (most float64) {
	for _, x := range values {
		if !math.IsNaN(x) && !math.IsInf(x, 0) {
			most = max(most, math.Abs(x))
		}
	}
	return most
}

// twoDigits is how many decimals show two significant digits of x.
func twoDigits(x float64) int { return 1 - int(math.Floor(math.Log10(Tidy(x)))) }

func (c Column) scaled(x float64) float64 {
	if c.shares {
		return x * 100
	}
	return x
}

func (c Column) unit() float64 { return math.Pow10(-c.decimals) }

// Hides reports whether x would be written with no digit but 0.
func (c Column) Hides(x float64) bool { return Tidy(math.Abs(c.scaled(x))/c.unit()) < 0.5 }

func (c Column) digits(x float64) string {
	switch {
	case c.decimals > 0:
		return Fixed(x, c.decimals)
	case math.Abs(x) >= 1e9:
		return Amount(x)
	}
	return Count(int(math.Round(x)))
}

// Value writes a share as a percentage, and any other number as it is.
func (c Column) Value(x float64) string {
	sign := ""
	if c.shares {
		sign = "%"
	}
	switch {
	case math.IsNaN(x):
		return None
	case c.Hides(x) && x < -negligible:
		return "≈0"
	case c.Hides(x) && (x > negligible || c.shares && x > 0):
		return "<" + c.digits(c.unit()) + sign
	case c.shares && x < 1 && c.Hides(1-x):
		return ">" + c.digits(100-c.unit()) + sign
	}
	return c.digits(c.scaled(x)) + sign
}

// Change writes a difference with its sign, in points if it is between shares.
func (c Column) Change(x float64) string {
	switch {
	case math.IsNaN(x):
		return None
	case math.Abs(x) < negligible:
		return "0"
	case c.Hides(x):
		return "≈0"
	}
	return sign(x) + c.digits(math.Abs(c.scaled(x)))
}

// Margin writes half the width of an interval, rounded up so that it is never understated.
func (c Column) Margin(x float64) string {
	return "±" + c.digits(math.Ceil(Tidy(c.scaled(x)/c.unit()))*c.unit())
}
