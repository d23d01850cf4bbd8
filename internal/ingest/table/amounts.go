package table

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A timeUnit is a word that may end the name of a column of durations.
type timeUnit struct {
	names   string
	seconds float64
}

var timeUnits = []timeUnit{
	{"seconds s sec secs", 1}, {"milliseconds ms millis msec", 1e-3}, {"minutes min mins", 60},
	{"hours h", 3600}, {"microseconds us", 1e-6}, {"nanoseconds ns nanos", 1e-9},
}

// timeColumns lists the usual names of durations. Without a unit, "time" is more often the time of day.
func timeColumns() string {
	stems := strings.Fields("duration latency elapsed elapsed_time runtime total_time wall_time execution_time total_duration time_taken")
	names := slices.Clone(stems)
	for _, stem := range append(stems, "time", "total", "wall") {
		for _, unit := range timeUnits {
			for name := range strings.FieldsSeq(unit.names) {
				names = append(names, stem+"_"+name)
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "time_s" || name == "total_s" })
	return strings.Join(names, " ") + " secs ms milliseconds minutes"
}

// lastWord is the end of a name such as latency_ms, latencyMs or "Latency (ms)".
func lastWord(name string) string {
	name = strings.TrimRightFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	start := strings.LastIndexFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) + 1
	for i := len(name) - 1; i > start; i-- {
		if unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i-1])) {
			start = i
		}
	}
	return strings.ToLower(name[start:])
}

// timeUnit is that of the column of durations: seconds, unless its name says otherwise.
func (l *layout) timeUnit() timeUnit { return timeUnits[max(unitNamed(l.name(secondsRole)), 0)] }

// unitNamed is the place in timeUnits of the one that a name ends with, or -1.
func unitNamed(name string) int {
	word := lastWord(name)
	return slices.IndexFunc(timeUnits, func(unit timeUnit) bool { return slices.Contains(strings.Fields(unit.names), word) })
}

func (u timeUnit) String() string { return strings.Fields(u.names)[0] }

var currencyCodes = map[rune]string{'$': runs.Dollars, '€': "EUR", '£': "GBP"}

// currencyOfSymbol is the currency whose sign is in a cell or a name, if any.
func currencyOfSymbol(written string) string {
	for _, r := range written {
		if unicode.Is(unicode.Sc, r) {
			return cmp.Or(currencyCodes[r], string(r))
		}
	}
	return ""
}

// currencyOfName is the currency that a column's name ends with, or has the sign of.
func currencyOfName(name string) string {
	switch word := lastWord(name); word {
	case "usd", "eur", "gbp":
		return strings.ToUpper(word)
	case "cents":
		return word
	}
	return currencyOfSymbol(name)
}

// currency is the row's own, or else its file's.
func (c *rowReader) currency() string {
	const longestCode = 12
	if code := c.label(currencyRole); code != "" && len(code) <= longestCode {
		return cmp.Or(currencyOfSymbol(code), strings.Clone(strings.ToUpper(text.Clean(code))))
	}
	return cmp.Or(currencyOfSymbol(c.text(costRole)), c.usualCurrency)
}

// seconds reads a duration. A cell that is none is only a warning, since the run is useful without it.
func (c *rowReader) seconds() (seconds float64, recorded bool) {
	cell := c.text(secondsRole)
	if vocab.Blank(cell) {
		return 0, false
	}
	seconds, err := c.parseDuration(cell)
	if errors.Is(err, errAmbiguous) {
		c.fail(secondsRole, err)
	} else if err != nil && !c.warnedOfTimes {
		c.warnedOfTimes = true
		c.set.Warn("%s: line %d: column %q: %v. Such cells count as no time recorded.", c.source, c.line, c.name(secondsRole), err)
	}
	return seconds, err == nil
}

// parseDuration takes a number in the column's unit, one with its own such as 500ms, or a clock's 1:02:03.
func (c *rowReader) parseDuration(cell string) (float64, error) {
	notATime := func() error { return errors.New(vocab.Quote(cell) + " is not a duration") }
	switch parts := strings.Count(cell, ":"); {
	case parts > 2:
		return 0, notATime()
	case parts > 0:
		seconds := 0.0
		for part := range strings.SplitSeq(cell, ":") {
			x, ok := parsePlain(strings.Replace(part, ",", ".", 1), numparse.DecimalPoint)
			if !ok {
				return 0, notATime()
			}
			seconds = 60*seconds + x
		}
		return seconds, nil
	case unicode.IsLetter(rune(cell[len(cell)-1])):
		seconds, err := numparse.Seconds(strings.ReplaceAll(cell, " ", ""))
		if err != nil || !(seconds >= 0 && seconds < 1e12) {
			return 0, notATime()
		}
		return seconds, nil
	}
	x, err := parseAmount(cell, c.timeStyle)
	return x * c.timeScale, err
}

// addTime counts a row's start and duration towards its run. On the rows of attempts, a total is the run's.
// It returns the row's own duration, or 0.
func (c *rowReader) addTime(run *runs.Run) float64 {
	c.addStart(run)
	if !c.has(secondsRole) {
		return 0
	}
	seconds, recorded := c.seconds()
	run.Zeros[runs.Seconds] = run.Zeros[runs.Seconds] || recorded
	if c.timeIsTotal {
		run.Seconds = max(run.Seconds, seconds)
		return 0
	}
	run.Seconds += seconds
	return seconds
}

// learnAmounts looks over the first rows for the forms of money and time.
func (b *builder) learnAmounts(rows []row) {
	b.style = b.styleOf(rows, costRole, secondsRole, outcomeRole, reviewRole)
	b.timeStyle = b.styleOf(rows, secondsRole, costRole, outcomeRole, reviewRole)
	b.timeScale = b.timeUnit().seconds
	b.learnStarts(rows)
	if b.timeStyle == numparse.Unstated && b.timeScale < 1 { // 1,250 ms is no fraction of one
		b.timeStyle = numparse.DecimalPoint
	}
	b.timeIsTotal = strings.HasPrefix(key(b.name(secondsRole)), "total")
	b.usualCurrency = currencyOfName(b.name(costRole))
	for i := 0; i < len(rows) && b.usualCurrency == ""; i++ {
		b.usualCurrency = currencyOfSymbol(text.AsUTF8(b.cell(rows[i].cells, costRole)))
	}
}

// styleOf is the user's, or else the first that the numbers in those columns show.
func (b *builder) styleOf(rows []row, columns ...role) numparse.Style {
	if b.locale.DecimalMark != numparse.Unstated && b.usualStyle != numparse.DecimalPoint { // which is that of JSON
		return b.locale.DecimalMark
	}
	for _, of := range columns {
		for _, r := range rows {
			cell := b.cell(r.cells, of)
			if style := numparse.StyleOf(cell); style != numparse.Unstated && !strings.ContainsFunc(cell, unicode.IsLetter) {
				return style
			}
		}
	}
	return b.usualStyle
}
