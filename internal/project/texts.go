package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/ingest"
	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/numfmt"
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

// A Field is a member of an object, with a value for each item if it is a list. Any other text is one field with no name.
type Field struct {
	Name   string
	Values []string
	// Outline has a part for each value of a list.
	Outline runs.Outline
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

// longestText is the most bytes that are kept of a value, and the most of an object that is laid out as fields.
const longestText = 60 << 10

func fieldsOf(written string) (fields []Field) {
	value := lazyjson.Value(strings.TrimSpace(written))
	switch {
	case len(value) == 0:
		return nil
	case !value.IsObject() && !value.IsList() || len(value) > 4*longestText || !jsontext.Value(value).IsValid(jsonstream.Lenient):
		return []Field{{Values: []string{shown(written)}}}
	case value.IsList():
		return []Field{fieldOf(lazyjson.Member{Value: value})}
	}
	for _, m := range withSecretsMasked(value.Object()) {
		fields = append(fields, fieldOf(m))
	}
	return fields
}

func fieldOf(m lazyjson.Member) Field {
	f := Field{Name: text.OneLine(mask.Name(m.Name)), Outline: runs.OutlineOf(m.Value)}
	f.Outline.Name = m.Name
	for item := range m.Value.Items() {
		if item.IsSet() { // as in its outline
			f.Values = append(f.Values, plainly(item))
		}
	}
	if f.Values == nil {
		f.Values = []string{plainly(m.Value)}
	}
	return f
}

// withSecretsMasked masks the members that are named as secrets, and the value in a pair such as {"name": "DB_PASSWORD", "value": …}.
func withSecretsMasked(o lazyjson.Object) lazyjson.Object {
	for i, m := range o {
		name := m.Name
		if strings.EqualFold(name, "value") {
			name = o.Text("name", "key", "Name", "Key")
		}
		if masked, isSecret := mask.IfSecret(name, m.Value.Written()); isSecret {
			o[i].Value = lazyjson.Value(strconv.Quote(masked))
		}
	}
	return o
}

// plainly writes a value with no quotes or escapes.
func plainly(v lazyjson.Value) string {
	var parts []string
	for _, m := range withSecretsMasked(v.Object()) {
		parts = append(parts, text.OneLine(mask.Name(m.Name))+": "+plainly(m.Value))
	}
	for item := range v.Items() {
		parts = append(parts, plainly(item))
	}
	switch {
	case v.IsObject():
		return "{" + strings.Join(parts, ", ") + "}"
	case v.IsList():
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return shown(cmp.Or(v.Text(), string(v)))
}

// shown masks a text, and keeps its line ends. Of a long one it keeps both ends, cut between words so that no secret is cut in two.
func shown(written string) string {
	written = ansi.Strip(written)
	if len(written) > longestText {
		start, end := written[:longestText/2], written[len(written)-longestText/2:]
		start = start[:strings.LastIndexAny(start, " \n")+1]
		_, end, _ = strings.Cut(end, "\n")
		written = start + "\n… " + numfmt.Count(len(written)-len(start)-len(end)) + " bytes are left out …\n" + end
	}
	lines := strings.Split(mask.Text(strings.TrimRight(written, "\r\n")), "\n")
	for i, line := range lines {
		lines[i] = text.Clean(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "  "))
	}
	return strings.Join(lines, "\n")
}
