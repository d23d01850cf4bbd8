package lazyjson

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/agentodds/agentodds/internal/date"
)

// Instant is nanoseconds since 1970. 0 is a time that is not known.
type Instant uint64

// InstantOf is 0 for a time before 1970.
func InstantOf(at time.Time) Instant {
	if at.Year() < 1970 {
		return 0
	}
	return Instant(max(at.UnixNano(), 0))
}

// SecondsTo is how much later another instant is, or 0 if that is not known.
func (i Instant) SecondsTo(later Instant) float64 {
	if i == 0 || later < i {
		return 0
	}
	return float64(later-i) / 1e9
}

// DateNanos returns the instant, or 0 if it is so early that it is more likely an elapsed time than a date.
func (i Instant) DateNanos() int64 {
	const earliest = 365 * 24 * time.Hour
	if i < Instant(earliest) || i >= math.MaxInt64 {
		return 0
	}
	return int64(i)
}

// Instant reads a date and time, which is in UTC unless it has a zone; a count since
// 1970, whose size tells its unit; or JavaScript's pair of seconds and nanoseconds.
func (v Value) Instant() Instant {
	if v.IsList() {
		return v.instantOfPair()
	}
	written := v.Text()
	if len(written) >= len(time.DateOnly) && written[4] == '-' {
		at, _ := date.Parse(written, date.Unknown)
		return InstantOf(at)
	}
	unit := uint64(1)
	count := v.Amount()
	const earliestNanoseconds = 1e17 // in 1973
	for unit < 1e9 && count*float64(unit) < earliestNanoseconds {
		unit *= 1000
	}
	if whole, err := strconv.ParseUint(written, 10, 64); err == nil {
		return Instant(whole * unit)
	}
	return Instant(min(count*float64(unit), math.MaxInt64))
}

func (v Value) instantOfPair() Instant {
	pair := slices.Collect(v.Items())
	if len(pair) != 2 {
		return 0
	}
	return pair[0].Instant() + Instant(min(pair[1].Amount(), 1e9))
}
