package ingest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/text"
)

// scores lists a sample's scores in the log's order. A score with several parts
// gives one for each, named SCORER.PART.
type scores []score

type score struct {
	name  string
	value scalar
}

func (s *scores) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	stream := jsonstream.Over(dec)
	take := func(name string) error {
		value, err := stream.Scalar()
		*s = append(*s, score{name: name, value: value})
		return err
	}
	return stream.Members(func(scorer string) error {
		return stream.Members(func(member string) error {
			switch {
			case member != "value":
				return dec.SkipValue()
			case dec.PeekKind() == '{':
				return stream.Members(func(part string) error { return take(scorer + "." + part) })
			}
			return take(scorer)
		})
	})
}

// judge gives each sample of a log its outcome.
func (r *reader) judge(log *inspectLog) error {
	scorer, err := r.chooseScorer(log)
	if err != nil {
		return err
	}
	for _, sample := range log.samples {
		if i := slices.IndexFunc(sample.scores, func(s score) bool { return s.name == scorer }); i >= 0 {
			grade, err := r.options.Judge.Grade(r.numeric(sample.scores[i].value))
			if err != nil {
				return fmt.Errorf("%s: %w", text.Clean(sample.run.Name), err)
			}
			grade.GiveTo(sample.run)
		}
		if i := slices.IndexFunc(sample.scores, func(s score) bool { return s.name == r.options.Judge.ReviewName }); i >= 0 {
			sample.run.Review = vocab.Review(r.numeric(sample.scores[i].value))
		}
		if sample.crashed || sample.limited {
			sample.run.Abort()
		}
		sample.scores = nil
	}
	return nil
}

// numeric turns Inspect's "P" (partly right) into 0.5, so that --pass-mark can accept it.
func (r *reader) numeric(value scalar) string {
	if value == "P" && len(r.options.Judge.Success) == 0 {
		return "0.5"
	}
	return string(value)
}

// chooseScorer takes the scorer that the user named, or else the log's main one.
func (r *reader) chooseScorer(log *inspectLog) (string, error) {
	const mostScorers, mostQuoted = 1000, 20
	var names, quoted []string
	for _, sample := range log.samples {
		for _, s := range sample.scores {
			if s.name == r.options.Scorer {
				return s.name, nil
			}
			if len(names) < mostScorers && s.name != r.options.Judge.ReviewName && !slices.Contains(names, s.name) {
				names = append(names, s.name)
			}
		}
	}
	for _, name := range names[:min(len(names), mostQuoted)] {
		quoted = append(quoted, vocab.Quote(name))
	}
	switch {
	case len(names) == 0:
		return "", nil
	case r.options.Scorer != "":
		return "", fmt.Errorf("--scorer: the log has no scorer %s, only %s", vocab.Quote(r.options.Scorer), text.List(quoted, "and"))
	}
	chosen := log.mainScorer(names)
	if len(names) > 1 {
		r.set.Warn("%s has the scorers %s. The outcome is that of %s; choose another with --scorer.",
			log.source, text.List(quoted, "and"), vocab.Quote(chosen))
	}
	return chosen, nil
}

// mainScorer returns the first of the names that is of the header's first
// scorer. A sample may list its scores in another order.
func (log *inspectLog) mainScorer(names []string) string {
	for _, scorer := range log.scorers {
		short := path.Base(scorer) // the header names the package too
		for _, name := range names {
			if name == scorer || name == short || strings.HasPrefix(name, short+".") {
				return name
			}
		}
	}
	return names[0]
}
