package ingest

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

type scalar = jsonstream.Scalar

// errorValue is whether a value of any type tells of an error, and in what words.
type errorValue struct {
	failed bool
	said   string
}

func (e *errorValue) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == 'n' {
		return dec.SkipValue()
	}
	value, err := dec.ReadValue()
	e.failed = vocab.IsError(strings.Trim(string(value), `"`))
	if e.failed && value.Kind() != 't' {
		e.said = lazyjson.Value(value).Written()
	}
	return err
}

// arguments are a call's, as an object or as JSON in a string.
type arguments runs.Arguments

func (a *arguments) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	if value.Kind() != 'n' {
		*a = arguments(runs.ArgumentsOf(lazyjson.Value(value).Written()))
	}
	return err
}
