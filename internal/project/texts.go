package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A RunText is what a run's calls were given and gave back, as its files have it, with secrets masked.
// It is read for one user's screen, and is part of no Project.
type RunText struct {
	Run             *runs.Run
	Calls, Expected []CallText
	// Problem says why there is none, if so.
	Problem error
}

// A CallText is one call of it.
type CallText struct {
	Source            string
	Line              int
	Outline           runs.Outline // of its arguments
	Arguments, Result []Field
}

// An origin is the files that a set was read from.
type origin struct {
	paths    []string
	options  ingest.Options
	isStream bool
}

// Texts reads the files of some of the set's runs again. A snapshot's files are never read: anyone may have named them.
func (s *Set) Texts(ctx context.Context, wanted []*runs.Run) []RunText {
	var found map[*runs.Run]ingest.Quoted
	problem := s.whyNoTexts()
	if problem == nil {
		found, problem = ingest.Quote(ctx, s.origin.paths, s.origin.options, wanted)
	}
	texts := make([]RunText, len(wanted))
	for i, run := range wanted {
		texts[i].Run = run
		switch quoted, isFound := found[run]; {
		case isFound:
			texts[i].Calls, texts[i].Expected = callTexts(ctx, quoted.Calls), callTexts(ctx, quoted.Expected)
		case problem == nil:
			texts[i].Problem = fmt.Errorf("%s has changed since this run was read", filepath.Base(run.Source))
		case errors.Is(problem, ingest.ErrGone):
			texts[i].Problem = fmt.Errorf("%s is gone", run.Source)
		default:
			texts[i].Problem = problem
		}
	}
	return texts
}

// HasTexts reports whether the set has files that can be read again, and any arguments in them.
func (s *Set) HasTexts() bool {
	hasArguments := func(run *runs.Run) bool { return len(run.Calls) > 0 && run.Calls[0].Arguments != 0 }
	return s.whyNoTexts() == nil && slices.ContainsFunc(s.Runs, hasArguments)
}

func (s *Set) whyNoTexts() error {
	switch {
	case s.original != nil:
		return ErrNotForAudience
	case s.origin == nil:
		return errors.New("a snapshot has no arguments or results; open the file of the runs for them")
	case s.NoText:
		return errors.New("--no-text leaves out arguments and results")
	case s.origin.isStream:
		return errors.New("a pipe cannot be read twice; for arguments and results, open a file")
	}
	return nil
}

// ErrNotForAudience is why those who watch see no RunText.
var ErrNotForAudience = errors.New("arguments and results are not shown to those who watch")

func callTexts(ctx context.Context, excerpts []runs.Excerpt) (texts []CallText) {
	for _, e := range excerpts {
		if ctx.Err() != nil {
			break
		}
		arguments := lazyjson.Value(strings.TrimSpace(e.Arguments))
		texts = append(texts, CallText{
			Source: text.Clean(mask.Name(e.Source)), Line: e.Line, Outline: runs.OutlineOf(arguments), Arguments: fieldsOf(e.Arguments), Result: fieldsOf(e.Result),
		})
	}
	return texts
}
