package ingest

import (
	"archive/zip"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// evalHeader is that of a finished log, or else the start of its journal.
func evalHeader(a *archive) *zip.File {
	return cmp.Or(a.named["header.json"], a.named["_journal/start.json"])
}

func (r *reader) readEval(a *archive, source string) error {
	header := evalHeader(a)
	samples := slices.DeleteFunc(slices.Clone(a.entries), func(entry *zip.File) bool {
		return !strings.HasPrefix(entry.Name, "samples/") || !strings.HasSuffix(entry.Name, ".json")
	})
	for _, entry := range append(samples, header) {
		if entry.UncompressedSize64 > jsonstream.MaxRecord {
			return fmt.Errorf("%s: %w", text.Clean(entry.Name), jsonstream.ErrTooLarge)
		}
	}
	if err := r.budget.spend(declaredSize(append(samples, header))); err != nil {
		return err
	}
	log := &inspectLog{source: source}
	readHeader := func() error {
		value, err := r.stream.ReadValue()
		log.inspectHeader = inspectHeaderOf(lazyjson.Value(value).Object())
		return err
	}
	if err := r.readEntry(header, readHeader); err != nil {
		return err
	}
	for _, entry := range samples {
		addSample := func() error {
			sample, err := readSample(r.stream, r.options)
			if err == nil {
				sample.entry = source + "/" + text.Clean(entry.Name)
				r.addToLog(log, sample)
			}
			return err
		}
		if err := r.readEntry(entry, addSample); err != nil {
			return err
		}
	}
	r.set.Sources = append(r.set.Sources, runs.Source{Name: source, Format: inspectName})
	return r.addLog(log)
}

// readEntry gives the stream one file of an archive, and calls read.
func (r *reader) readEntry(entry *zip.File, read func() error) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	in, err := entry.Open()
	if err == nil {
		defer func() { _ = in.Close() }()
		r.stream.Open(in)
		err = r.stream.Values(read)
		if err != nil {
			err = r.stream.Explain(err)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", text.Clean(entry.Name), err)
	}
	return nil
}
