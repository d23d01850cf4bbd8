package read

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// formats are all that is read but for plain tables. No two may detect the same
// thing, so their order is only that of the list in messages. What none of them
// detects is tried as a table.
var formats = []format{
	{
		name: "τ-bench", files: tauFiles,
		json: &jsonFormat{detect: isTauMember, keeps: tauKeeps, open: newTauReader, oneRun: true},
	},
	{
		name: "τ²-bench", files: tauFiles,
		json: &jsonFormat{detect: isTau2Member, keeps: tau2Keeps, open: newTau2Reader},
	},
	{
		name: "τ²-bench", files: tauFiles,
		json: &jsonFormat{detect: isTau2SimulationMember, keeps: tau2SimulationKeeps, open: newTau2SimulationReader, oneRun: true},
	},
	{
		name: "Inspect", files: "Inspect logs (.json and .eval)",
		json:    &jsonFormat{detect: isInspectMember, keeps: inspectKeeps, keepsWhole: inspectKeepsWhole, open: newInspectReader},
		archive: &archiveFormat{detect: isEvalArchive, read: (*reader).readEval},
	},
	{
		name: "OTLP", files: "OTLP/JSON spans",
		json: &jsonFormat{detect: isOTLPMember, open: newOTLPReader},
	},
}

const (
	tauFiles   = "τ-bench and τ²-bench results"
	tableName  = "table"
	tableFiles = "tables of runs or attempts in CSV or JSON Lines"
)

// A format comes in JSON, in a ZIP archive, or in both.
type format struct {
	name    string // in reports
	files   string // in the list of what can be read
	json    *jsonFormat
	archive *archiveFormat
}

// A jsonFormat is told by a member of an object. Files are read once, as they
// come, so an object is taken for a table's row until a format detects it.
type jsonFormat struct {
	// detect is asked of each member that holds an array or an object.
	detect func(member) bool
	// keeps are the paths of the scalars that the reader needs, wherever in the
	// object they come.
	keeps []string
	// keepsWhole is keeps for small lists and objects, which are kept as JSON.
	keepsWhole []string
	open       func(*jsonFile) objectReader
	// oneRun says that the object is one run, which is dropped if it is cut off.
	// Otherwise it holds many, and the whole ones count.
	oneRun bool
}

// An objectReader reads one object of its format.
type objectReader interface {
	// read consumes the value of a member that was detected.
	read(name string) error
	// finish adds the object's runs to the set.
	finish(kept keptValues) error
}

// An archiveFormat is told by the names in a ZIP archive.
type archiveFormat struct {
	detect func(*archive) bool
	read   func(r *reader, a *archive, source string) error
}

func knownFiles() string {
	var all []string
	for _, f := range formats {
		all = append(all, f.files)
	}
	return strings.Join(slices.Compact(all), ", ") + ", and " + tableFiles + ", plain or gzipped"
}

// ErrUnknownFormat marks a file that holds no runs in any format that is read.
var ErrUnknownFormat = errors.New("unknown format")

func unknownFormat(found string) error {
	return fmt.Errorf("%w: found %s. The formats are %s", ErrUnknownFormat, found, knownFiles())
}
