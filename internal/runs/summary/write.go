// Package summary presents a fit: as text, JSON and CSV, and as a scenario file.
package summary

import (
	"io"

	"github.com/agentodds/agentodds/internal/fit"
)

// Write prints results as text, json or csv. Sets that were split by a column
// have a layout of their own, even where there is only one.
func Write(w io.Writer, format string, results []*fit.Result, split bool) error {
	one, several := writeText, writeSetsText
	switch format {
	case "json":
		one = writeJSON
		several = writeSetsJSON
	case "csv":
		one = writeCSV
		several = writeSetsCSV
	}
	if split {
		return several(w, results)
	}
	return one(w, results[0])
}
