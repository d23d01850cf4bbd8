package date

import (
	"regexp"
	"time"
)

// zoneHours are the offsets of the common names. Of those that several zones share, CST is North America's and IST is
// India's. The standard library knows only the names of the machine's own zone.
var zoneHours = map[string]float64{
	"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2,
	"IST": 5.5, "SGT": 8, "HKT": 8, "AWST": 8, "JST": 9, "KST": 9, "ACST": 9.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
	"BRT": -3, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10,
}

// zone matches a name with any offset from it, as in "GMT+0100 (Central European Time)", or an offset before a name.
var zone = regexp.MustCompile(`(?: ([+-]\d\d):?(\d\d))? \(?(Z|[A-Z]{2,3}[CTKZ])\)?(?:([+-]\d\d?)(?::?(\d\d))?)?(?: \(.*\))?( \d{4})?$`)

// withoutZone takes the name of a zone out of a time, and returns how far that zone is ahead of UTC.
func withoutZone(written string) (string, time.Duration) {
	found := zone.FindStringSubmatch(written)
	if found == nil {
		return written, 0
	}
	rest := written[:len(written)-len(found[0])] + found[6]
	if hours := found[1] + found[4]; hours != "" {
		offset, _ := time.ParseDuration(hours + "h0" + found[2] + found[5] + "m") // the pattern has checked it
		return rest, offset
	}
	hours, isKnown := zoneHours[found[3]]
	if !isKnown {
		return written, 0
	}
	return rest, time.Duration(hours * float64(time.Hour))
}
