package harness

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	tables "github.com/agentodds/agentodds/internal/ingest/table"
	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/mask"
	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

var header = strings.Fields("agent task trial outcome error seconds cost tokens score review start order output measurement")

const (
	agentColumn = iota
	taskColumn
	trialColumn
	outcomeColumn
	errorColumn
	secondsColumn
	costColumn
	tokensColumn
	scoreColumn
	reviewColumn
	startColumn
	orderColumn
	outputColumn
	stampColumn
)

// outcomeWords are by runs.Outcome, and are words that the reader of tables knows.
var outcomeWords = []string{runs.NoOutcome: "", runs.Succeeded: "pass", runs.Failed: "fail", runs.GivenUp: "given_up"}

// A stamp says what a row measures. It has the seed, and digests of the rest, since a command may hold a secret.
type stamp []string

// wholeStamp matches the end of a row that was written whole.
var wholeStamp = regexp.MustCompile(`-\w{8}-\w{8}-[\w.µ]+s"?\s*$`)

var stampParts = []string{"another --seed", "another command", "other tasks", "another --timeout"}

func (o Options) stampOf(agent int) stamp {
	digest := func(s string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(s))) }
	return stamp{strconv.FormatUint(uint64(o.Seed), 10), digest(o.Commands[agent]), digest(strings.Join(o.Tasks, "\n")), o.Timeout.String()}
}

func (t *table) rowOf(slot measure.Slot, pair measure.Pair) []string {
	run := pair.Runs[slot.Agent]
	number := func(x *float64) string {
		if x == nil {
			return ""
		}
		return numfmt.Plain(*x)
	}
	output, _ := filepath.Rel(filepath.Dir(t.Table), t.outputOf(slot))
	return []string{
		agentColumn:   t.AgentName(slot.Agent),
		taskColumn:    taskCell(t.TaskName(pair.Task)),
		trialColumn:   strconv.Itoa(pair.Trial),
		outcomeColumn: outcomeWords[run.Outcome],
		errorColumn:   text.Cell(run.Error),
		secondsColumn: numfmt.Fixed(run.Seconds, 4),
		costColumn:    number(run.Cost),
		tokensColumn:  number(run.Tokens),
		scoreColumn:   number(run.Score),
		reviewColumn:  number(run.Review),
		startColumn:   run.Start.UTC().Format(time.RFC3339),
		orderColumn:   strconv.Itoa(slot.Pair + 1),
		outputColumn:  text.Cell(output),
		stampColumn:   strings.Join(t.stamps[slot.Agent], "-"),
	}
}

// taskCell quotes a name such as NA or 1.0, which a table would give as none, or as another.
func taskCell(task string) string {
	if tables.Label(task) != task {
		return strconv.Quote(task)
	}
	return text.Cell(mask.Name(task))
}

// read loads the file's rows, and returns the measurement that they make.
func (t *table) read() (_ *measure.Measurement, err error) {
	t.rows, err = t.readRows()
	if err != nil {
		return nil, t.refusal(err)
	}
	if len(t.rows) > 0 && !t.HasSeed {
		written, _, _ := strings.Cut(t.rows[0][stampColumn], "-")
		seed, _ := strconv.ParseUint(written, 10, 32) // a bad one will not match its stamp
		t.Seed = uint32(seed)
	}
	for agent := range t.Agents {
		t.stamps = append(t.stamps, t.stampOf(agent))
	}
	m := &measure.Measurement{Plan: t.Plan}
	for i, row := range t.rows {
		if !slices.Contains([]string{"old", "new", "agent"}, row[agentColumn]) {
			return nil, t.refusal(fmt.Errorf("line %d is not a run as measure writes one", i+2))
		}
		agent, err := t.agentOf(row)
		if err != nil {
			return nil, t.refusal(err)
		}
		if err := restore(m, agent, row); err != nil {
			return nil, t.refusal(fmt.Errorf("line %d: %w", i+2, err))
		}
	}
	return m, nil
}

func (t *table) refusal(cause error) error {
	return fmt.Errorf("%s: %w. It is left as it is; name another file with -o", t.Table, cause)
}

// readRows drops a last row that was cut off. Its stamp comes last, and so tells.
func (t *table) readRows() ([][]string, error) {
	info, err := os.Stat(t.Table)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	data, err := os.ReadFile(t.Table)
	if err == nil {
		data, err = io.ReadAll(text.Decode(bytes.NewReader(data)))
	}
	if err != nil || len(data) == 0 {
		return nil, err
	}
	if first, _ := csv.NewReader(bytes.NewReader(data)).Read(); !slices.Equal(first, header) {
		return nil, errors.New("measure did not write it, or another program has changed its columns or separators")
	}
	if end := bytes.LastIndexByte(data, '\n') + 1; end > 0 && !wholeStamp.Match(data[end:]) {
		data = data[:end]
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		return nil, err
	}
	return rows[1:], nil
}

// agentOf refuses a row of another measurement.
func (t *table) agentOf(row []string) (int, error) {
	for agent, ours := range t.stamps {
		if row[agentColumn] != t.AgentName(agent) {
			continue
		}
		theirs := strings.Split(row[stampColumn], "-")
		for i, part := range ours {
			if i >= len(theirs) || theirs[i] != part {
				return 0, errors.New("its runs were made with " + stampParts[i])
			}
		}
		return agent, nil
	}
	return 0, errors.New("its runs were made with another number of commands")
}

func restore(m *measure.Measurement, agent int, row []string) (err error) {
	number := func(column int) *float64 {
		value, ok := vocab.ParseScore(row[column])
		if !ok && row[column] != "" {
			err = fmt.Errorf("its %s is not a number", header[column])
		}
		if !ok {
			return nil
		}
		return &value
	}
	run := measure.Run{Error: row[errorColumn], Seconds: *cmp.Or(number(secondsColumn), new(0.0))}
	run.Report = measure.Report{Cost: number(costColumn), Tokens: number(tokensColumn), Score: number(scoreColumn), Review: number(reviewColumn)}
	outcome := slices.Index(outcomeWords, row[outcomeColumn])
	order, _ := strconv.Atoi(row[orderColumn])
	switch {
	case err != nil:
		return err
	case outcome < 0:
		return errors.New("its outcome is not pass, fail, given_up or empty")
	case order < 1 || order > measure.MostRuns:
		return errors.New("its order is not a place in the measurement")
	case m.Pair(order - 1).Runs[agent].State == measure.Ended:
		return errors.New("it is a run that came before")
	}
	run.Outcome = runs.Outcome(outcome)
	m.End(measure.Slot{Pair: order - 1, Agent: agent}, run)
	return nil
}
