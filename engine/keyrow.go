package engine

import (
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// A keyRow is one row of the table of settings.
type keyRow struct {
	KeyInfo
	key          Key
	switchable   bool // a count that shows 0 as "off", and reads true as 1
	isIdentifier bool // a number that is a name, such as the seed
	isLimit      bool // any value but the default leaves no closed form
	hardens      bool // a chance of success that varies with task difficulty
	howToMeasure string
	needed       []need
	advised      adviceRoles
	objective    objectiveRule // if it has a Goal
}

var (
	keyTable [keyCount]keyRow // by key
	keyOrder []Key            // as shown
	limits   []Key
)

func addGroup(name string, rows ...keyRow) {
	for _, row := range rows {
		row.Group = name
		if row.Default == Unset {
			row.Stops = slices.Concat([]float64{Unset}, row.Stops)
		}
		keyTable[row.key] = row
		keyOrder = append(keyOrder, row.key)
		if row.isLimit {
			limits = append(limits, row.key)
		}
	}
}

func addCoreGroup(name string, rows ...keyRow) {
	for i := range rows {
		rows[i].Core = true
	}
	addGroup(name, rows...)
}

func count(k Key, name, title string, value, least, most float64, help string) keyRow {
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Count, Default: value, Min: least, Max: most, Stops: span(least, min(most, 10), 1)}}
}

func share(k Key, name, title string, value float64, help string) keyRow {
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Share, Default: value, Max: 1, Stops: percentStops}}
}

func factor(k Key, name, title, help string) keyRow {
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Factor, Default: 1, Max: 1000, Stops: factorStops}}
}

func price(k Key, name, title string, value float64, help string) keyRow {
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Price, Default: value, Max: 1e9, Stops: priceStops}}
}

func duration(k Key, name, title string, value float64, help string) keyRow {
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Duration, Default: value, Max: 1e9, Stops: secondStops}}
}

func rate(k Key, name, title string, least float64, help string) keyRow {
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Rate, Default: Unset, Min: least, Max: 1e7, Stops: rateStops}}
}

func onOff(k Key, name, title string, value float64, help string) keyRow {
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Switch, Default: value, Max: 1, Stops: span(0, 1, 1)}}
}

func choice(k Key, name, title, help string, choices ...string) keyRow {
	last := float64(len(choices) - 1)
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Choice, Choices: choices, Max: last, Stops: span(0, last, 1)}}
}

func label(k Key, name, title, help string) keyRow {
	return keyRow{key: k, KeyInfo: KeyInfo{Name: name, Title: title, Help: help, Kind: Label}}
}

// on gives the slider other stops than those of its kind.
func (r keyRow) on(stops []float64) keyRow {
	r.Stops = stops
	return r
}

// from raises the least value.
func (r keyRow) from(least float64) keyRow {
	r.Min = least
	return r.on(r.Stops[slices.Index(r.Stops, least):])
}

// upTo lowers the greatest value.
func (r keyRow) upTo(most float64) keyRow {
	r.Max = most
	return r
}

func (r keyRow) perStep() keyRow {
	r.PerStep = true
	return r
}

func (r keyRow) moot() keyRow {
	r.Moot = true
	return r
}

func (r keyRow) offAtZero() keyRow {
	r.switchable = true
	return r
}

func (r keyRow) identifier() keyRow {
	r.isIdentifier = true
	return r.on(nil)
}

func (r keyRow) limit() keyRow {
	r.isLimit = true
	return r
}

func (r keyRow) byTask() keyRow {
	r.hardens = true
	return r
}

// measured says how to measure the key, as the end of a sentence.
func (r keyRow) measured(how string) keyRow {
	r.howToMeasure = how
	return r
}

// needs lists the conditions for the key to have an effect. The first that fails is given as the reason.
func (r keyRow) needs(all ...need) keyRow {
	r.needed = all
	return r
}

// advice sets how advice uses the key. Advice lists keys by rank, the lowest first.
func (r keyRow) advice(rank int, roles ...adviceRole) keyRow {
	r.advised.rank = rank
	for _, take := range roles {
		take(&r.advised)
	}
	return r
}

// atLeast makes the key an objective: a lower bound on figure f, shown with those words.
func (r keyRow) atLeast(f Figure, words string) keyRow {
	r.objective = objectiveRule{figure: f}
	r.Goal = words + " ≥"
	return r.moot()
}

// atMost is atLeast for an upper bound.
func (r keyRow) atMost(f Figure, words string) keyRow {
	r.objective = objectiveRule{figure: f, isCeiling: true}
	r.Goal = words + " ≤"
	return r.moot()
}

// span lists first, first+step, … up to last.
func span(first, last, step float64) []float64 {
	values := make([]float64, int(math.Round((last-first)/step))+1)
	for i := range values {
		values[i] = numfmt.Tidy(first + float64(i)*step)
	}
	return values
}
