package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// adviceRoles says how advice uses a key.
type adviceRoles struct {
	rank int

	leverText   string
	leverChange change               // nil if it is no lever
	offered     func(*Settings) bool // nil is always
	listsLast   bool
	namesValues bool
	isYardstick bool

	toTry        valueLister // nil if it is not searched for the target
	nonMonotonic bool        // success may fall and rise along those values

	limitSentence string // takes the points gained
	lift          change // nil if it is never named as the limit

	isAssumed bool
	dependsOn []Key // settings that decide how much raising it gains
}

// An adviceRole is an option that sets one of them.
type adviceRole func(*adviceRoles)

// lever offers that change of the key as a lever, applied at every step.
func lever(text string, leverChange change) adviceRole { return leverIf(nil, text, leverChange) }

func leverIf(offered func(*Settings) bool, text string, leverChange change) adviceRole {
	return func(r *adviceRoles) {
		r.leverText = text
		r.leverChange = leverChange
		r.offered = offered
	}
}

// yardstick is a lever that only supposes a better rate.
func yardstick(text string, leverChange change) adviceRole {
	return yardstickIf(nil, text, leverChange)
}

func yardstickIf(offered func(*Settings) bool, text string, leverChange change) adviceRole {
	return func(r *adviceRoles) {
		leverIf(offered, text, leverChange)(r)
		r.isYardstick = true
	}
}

// namingValues adds the old and new values to the lever's text, for a change that rounding makes inexact.
func namingValues(r *adviceRoles) { r.namesValues = true }

// lastAmongEquals lists the lever after the others that gain the same.
func lastAmongEquals(r *adviceRoles) { r.listsLast = true }

// reach searches the key's values for the least change that meets the target.
func reach(toTry valueLister) adviceRole { return func(r *adviceRoles) { r.toTry = toTry } }

// nonMonotonicReach is reach for a key in which success is not monotonic.
func nonMonotonicReach(toTry valueLister) adviceRole {
	return func(r *adviceRoles) {
		r.toTry = toTry
		r.nonMonotonic = true
	}
}

// bottleneck lets the key be named as the limit on success, if removing its effect with lift gains most.
func bottleneck(sentence string, lift change) adviceRole {
	return func(r *adviceRoles) {
		r.limitSentence = sentence
		r.lift = lift
	}
}

// assumed lists the key among a recommended policy's assumptions.
func assumed(r *adviceRoles) { r.isAssumed = true }

// dependsOn names the settings that decide how much raising the key gains.
func dependsOn(keys ...Key) adviceRole { return func(r *adviceRoles) { r.dependsOn = keys } }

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
