package read

import (
	"archive/zip"
	"cmp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/runs/jsonstream"
)

// evalHeader is that of a finished log, or else the start of its journal.
func evalHeader(a *archive) *zip.File {
	return cmp.Or(a.named["header.json"], a.named["_journal/start.json"])
}

func isEvalArchive(a *archive) bool { return evalHeader(a) != nil }

func (r *reader) readEval(a *archive, source string) error {
	header := evalHeader(a)
	samples := slices.DeleteFunc(slices.Clone(a.entries), func(entry *zip.File) bool {
		return !strings.HasPrefix(entry.Name, "samples/") || !strings.HasSuffix(entry.Name, ".json")
	})
	if err := a.checkSizes(append(samples, header)); err != nil {
		return err
	}
	log := &inspectLog{source: source}
	if err := r.readEntry(header, func() error { return jsonstream.Decode(r.stream, &log.inspectHeader) }); err != nil {
		return err
	}
	for _, entry := range samples {
		if err := r.readEntry(entry, func() error { return r.readSample(log) }); err != nil {
			return err
		}
	}
	return r.addLog(log)
}
