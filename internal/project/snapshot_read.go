package project

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/analysis"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/scenarios"
)

// parseRecording reads what Recorded wrote. Anyone may have edited it, so all its text is made safe to show.
// It is masked as runs are, since an earlier release masked less, and its tasks must pair with those read today.
func (p *Project) parseRecording(data []byte) error {
	const mostValues = 1_500_000 // several times what is ever written; it bounds the memory
	if bytes.Count(data, []byte(",")) > mostValues {
		return errors.New("it has more than 1,500,000 values")
	}
	var written RecordedJSON
	cleaning := json.WithUnmarshalers(json.UnmarshalFromFunc(readClean))
	if err := json.Unmarshal(data, &written, cleaning, jsontext.AllowDuplicateNames(true)); err != nil {
		return describe(err)
	}
	switch count := len(written.Sets); {
	case count == 0 || count > runs.MostSets:
		return fmt.Errorf("it must have 1 to %d sets", runs.MostSets)
	case written.Open < 0 || written.Open >= count:
		return errors.New("open is not the place of a set, from 0")
	case len(written.Measured) != count-1:
		return errors.New("measured must have an entry for each set after the first")
	}
	var sets []*Set
	for i, s := range written.Sets {
		set, err := s.read()
		if err != nil {
			return fmt.Errorf("set %d: %w", i+1, err)
		}
		sets = append(sets, set)
	}
	p.open = written.Open
	if err := written.Replay.readInto(&p.Replay, len(sets)); err != nil {
		return err
	}
	// The verdicts are today's, whichever release saved the runs.
	if areWhole(sets) {
		p.recording = newRecording(sets)
		return nil
	}
	for i, r := range written.Measured {
		if r.Success == nil && (r.Score != nil || r.OnTheseTasks != nil) {
			return errors.New("measured has a score or a test of these tasks, and no success")
		}
		written.Measured[i].Decide()
	}
	p.recording = &recording{sets: sets, comparisons: written.Measured}
	return nil
}

func (written *replayJSON) readInto(r *Replay, sets int) error {
	if written == nil {
		return nil
	}
	*r = Replay{Policy: written.Policy, Baseline: written.Baseline}
	isSound := r.Policy.IsAmong(sets)
	for _, pin := range written.Pins {
		r.Pins = append(r.Pins, scenarios.PinOf(text.Shorten(pin.Name, scenarios.LongestTitle), pin.Policy))
		isSound = isSound && pin.Policy.IsAmong(sets)
	}
	switch {
	case !isSound:
		return errors.New("replay has a policy whose agent is no set, or whose tries or review are out of range")
	case len(r.Pins) > scenarios.MaxPins || r.Baseline < 0 || r.Baseline >= max(len(r.Pins), 1):
		return fmt.Errorf("replay must have at most %d pins, with its baseline among them", scenarios.MaxPins)
	}
	return nil
}

func readClean(dec *jsontext.Decoder, into *string) error {
	if dec.PeekKind() != '"' {
		return errors.ErrUnsupported
	}
	token, err := dec.ReadToken()
	if err == nil {
		*into = text.Clean(token.String())
	}
	switch place := dec.StackPointer(); {
	case place.LastToken() == "calls": // which are numbers, and may be longer than any name
	case place.LastToken() == "pattern", place.Parent().LastToken() == "messages":
		*into = mask.Secrets(*into)
	default:
		*into = mask.Name(*into)
	}
	return err
}

func describe(err error) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("the value at %s is of the wrong kind", text.Shorten(text.Clean(string(wrong.JSONPointer)), 100))
	}
	return err
}

func (s setJSON) read() (*Set, error) {
	switch {
	case s.Observed == nil || s.Observed.Runs < max(len(s.Runs), 1):
		return nil, errors.New("observed is missing, or counts fewer runs than are listed")
	case len(s.Messages) > runs.MostMessages+1:
		return nil, errors.New("there are too many messages")
	}
	set := &runs.Set{Name: s.Name, NameIsLabel: s.NameIsLabel, KeepClean: s.KeepClean, Unread: s.Observed.UnreadFiles, Patterns: s.Messages, Warnings: s.Warnings}
	if review := s.Observed.Review; review != nil {
		set.ReviewMark = &review.Mark
	}
	s.Observed.Faults = map[*runs.Run]analysis.Fault{}
	for i, written := range s.Runs {
		run, err := s.readRun(set, written)
		if err == nil {
			err = s.readFault(run, written.Fault)
		}
		if err != nil {
			return nil, fmt.Errorf("run %d: %w", i+1, err)
		}
		set.Runs = append(set.Runs, run)
	}
	for i, written := range s.Lost {
		run, err := s.readRun(set, written)
		if err != nil {
			return nil, fmt.Errorf("lost run %d: %w", i+1, err)
		}
		set.Lose(run, "")
	}
	fitted, err := scenarios.Parse("scenario", []byte(s.Scenario))
	if err != nil {
		return nil, err
	}
	stored := newSet(set, s.Observed, &model{})
	stored.setModel(fitted)
	return stored, nil
}

func (s setJSON) readRun(set *runs.Set, written runJSON) (*runs.Run, error) {
	outcome, detail := slices.Index(outcomeNames, written.Outcome), slices.Index(detailNames, written.Detail)
	if outcome < 0 || detail < 0 || written.File < 0 || written.File > len(s.Files) || written.Weight < 0 || written.Score < 0 || written.Score > 1 {
		return nil, errors.New("its outcome, score, detail, file or weight is not one that a run can have")
	}
	if written.Message < 0 || written.Message > len(s.Messages) {
		return nil, errors.New("its message is not among the set's")
	}
	run := &runs.Run{
		Source: named(s.Files, written.File), Name: written.Name, Task: written.Task, Currency: written.Currency, Message: runs.Message(written.Message),
		Outcome: runs.Outcome(outcome), Detail: runs.Detail(detail), Weight: cmp.Or(written.Weight, 1), Start: written.Start,
		Steps: written.Counts[0], CallCount: written.Counts[1], Errors: written.Counts[2], Hops: written.Counts[3], Reviews: written.Reviews,
		Score: written.Score, Trial: written.Trial,
	}
	if written.Review != nil {
		run.Review = runs.Review{Score: *written.Review, Given: true}
	}
	if written.First {
		run.Trial = 1
	}
	amounts := [...]*float64{runs.Money: &run.Cost, runs.Tokens: &run.Tokens, runs.Seconds: &run.Seconds}
	for m, amount := range [...]*float64{runs.Money: written.Cost, runs.Tokens: written.Tokens, runs.Seconds: written.Seconds} {
		if amount != nil {
			*amounts[m] = *amount
			run.Zeros[m] = true
		}
	}
	for word := range strings.FieldsSeq(written.Calls) {
		call, ok := s.readCall(set, word)
		if !ok {
			return nil, fmt.Errorf("%q is not a call", text.Shorten(word, 40))
		}
		run.Calls = append(run.Calls, call)
	}
	return run, nil
}

func (s setJSON) readFault(run *runs.Run, written faultJSON) error {
	o, fault := s.Observed, analysis.Fault{Call: written.Call - 1, Reference: analysis.NoCall}
	switch {
	case min(written.Difference, written.Check, written.Call) < 0,
		written.Difference > len(o.Differences), written.Check > len(o.FailedChecks), written.Call > len(run.Calls):
		return errors.New("its fault names a difference, a check or a call that is not there")
	case written.Difference > 0:
		fault.Cause = o.Differences[written.Difference-1].Cause()
	case written.Check > 0:
		fault.Cause = o.FailedChecks[written.Check-1].Cause()
	default:
		return nil
	}
	o.Faults[run] = fault
	return nil
}

func named(list []string, place int) string {
	if place == 0 {
		return ""
	}
	return list[place-1]
}

func (s setJSON) readCall(set *runs.Set, word string) (call runs.Call, ok bool) {
	var numbers []int
	for part := range strings.SplitSeq(word, ".") {
		n, err := strconv.ParseUint(part, 10, 31)
		if err != nil {
			return call, false
		}
		numbers = append(numbers, int(n))
	}
	if len(numbers) < 5 {
		return call, false
	}
	tool, step, kind, arguments, failure := numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]
	if tool > len(s.Tools) || kind > int(runs.Restart) || failure > len(s.Messages)+1 {
		return call, false
	}
	numbers = append(numbers, 0, 0) // the last two may be left out
	return runs.Call{
		Tool: set.Intern(named(s.Tools, tool)), Step: uint32(step), Kind: runs.Kind(kind), Arguments: runs.Arguments(arguments),
		Failed: failure > 0, Message: runs.Message(max(failure-1, 0)), Joined: numbers[5] == 1, Branch: uint8(min(numbers[6], math.MaxUint8)),
	}, true
}
