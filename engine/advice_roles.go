package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// adviceRoles are the parts that a key plays in advice.
type adviceRoles struct {
	rank int

	leverText   string
	pull        change               // nil if it is no lever
	offered     func(*Settings) bool // nil is always
	listsLast   bool
	namesValues bool

	toTry    valueLister // nil if it is not searched for the target
	unsteady bool        // success may fall and rise along those values

	limitSentence string // takes the points gained
	lift          change // nil if it is never named as the limit

	isAssumed bool
	leansOn   []Key // values that come into play once there is more of it
}

// An adviceRole gives a key one of them.
type adviceRole func(*adviceRoles)

// lever offers a stated move of the key, at every step.
func lever(text string, pull change) adviceRole { return leverIf(nil, text, pull) }

func leverIf(offered func(*Settings) bool, text string, pull change) adviceRole {
	return func(r *adviceRoles) {
		r.leverText = text
		r.pull = pull
		r.offered = offered
	}
}

// namingValues adds both values to the lever's text, since rounding keeps it from being a fixed share.
func namingValues(r *adviceRoles) { r.namesValues = true }

// lastAmongEquals lists the lever after the others that gain the same.
func lastAmongEquals(r *adviceRoles) { r.listsLast = true }

// reach searches the key's values for the least change that meets the target.
func reach(toTry valueLister) adviceRole { return func(r *adviceRoles) { r.toTry = toTry } }

func unsteadyReach(toTry valueLister) adviceRole {
	return func(r *adviceRoles) {
		r.toTry = toTry
		r.unsteady = true
	}
}

// suspect lets the key be named as what limits success, if lifting it gains most.
func suspect(sentence string, lift change) adviceRole {
	return func(r *adviceRoles) {
		r.limitSentence = sentence
		r.lift = lift
	}
}

// assumed names the key among the values that a recommended policy rests on.
func assumed(r *adviceRoles) { r.isAssumed = true }

// leansOn names the values that decide what more of the key is worth.
func leansOn(keys ...Key) adviceRole { return func(r *adviceRoles) { r.leansOn = keys } }

// ranked lists the rows that have a role, by rank.
func ranked(has func(*adviceRoles) bool) (rows []*keyRow) {
	for _, k := range keyOrder {
		if row := &keyTable[k]; has(&row.advised) {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b *keyRow) int { return cmp.Compare(a.advised.rank, b.advised.rank) })
	return rows
}

// A change maps a key's value.
type change func(float64) float64

func always(value float64) change       { return func(float64) float64 { return value } }
func halve(x float64) float64           { return x / 2 }
func halveMisses(share float64) float64 { return numfmt.Tidy(1 - (1-share)/2) }
func oneMore(n float64) float64         { return n + 1 }
func quarterMore(x float64) float64     { return x * 1.25 }
func quarterFewer(n float64) float64    { return max(1, math.Floor(n*0.75)) }
func longerWait(wait float64) float64   { return cmp.Or(2*wait, 1) }

func keyIfBlind(write float64) float64 {
	if write == writeBlind {
		return writeKeyed
	}
	return write
}

// Where steps have their own success, failure_scale is what moves them all.
func ownStepSuccess(s *Settings) bool { return s.Unreached(StepSuccess) > 0 }
func oneStepSuccess(s *Settings) bool { return !ownStepSuccess(s) }
