package view

import (
	"slices"
	"strings"
)

// kinds are the views, in the order of their digits.
var kinds = []kind{
	kindOf[overview](),
	kindOf[steps](),
	kindOf[recovery](),
	kindOf[compare](),
	kindOf[advice](),
	kindOf[sweep](),
	kindOf[recorded](),
	kindOf[underLoad](),
	kindOf[replayed](),
}

type kind struct {
	start func() View
	clone func(View) View
}

func kindOf[T any, P interface {
	*T
	View
}]() kind {
	return kind{
		start: func() View { return P(new(T)) },
		clone: func(v View) View { return P(new(*v.(P))) },
	}
}

// A Set is one of each view, and which of them is open.
type Set struct {
	All  []View
	Open int
}

// NewSet has the first view open.
func NewSet() Set {
	var s Set
	for _, k := range kinds {
		s.All = append(s.All, k.start())
	}
	return s
}

// Clone returns a set that later changes do not reach.
func (s Set) Clone() Set {
	s.All = slices.Clone(s.All)
	for i, v := range s.All {
		s.All[i] = kinds[i].clone(v)
	}
	return s
}

// Current is the view that is open.
func (s Set) Current() View { return s.All[s.Open] }

// Named returns the index of the view that a slide names, or else of the first.
func (s Set) Named(name string) int {
	return max(slices.IndexFunc(s.All, func(v View) bool { return strings.EqualFold(v.About().Title, name) }), 0)
}
