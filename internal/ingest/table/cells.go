package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numparse"
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// rowReader reads the values of one row, and keeps the first error.
type rowReader struct {
	*builder
	row
	err error
}

func (c *rowReader) fail(r role, err error) {
	if err != nil && c.err == nil {
		c.err = &cellError{role: r, error: fmt.Errorf("column %q: %w", c.name(r), err)}
	}
}

// cellError is a value that cannot be read.
type cellError struct {
	error
	role role
}

func (c *rowReader) text(r role) string { return plain(c.cell(c.cells, r)) }

func plain(cell string) string {
	for _, b := range []byte(cell) {
		if b >= utf8.RuneSelf {
			// One form for accents and wide letters, however they were typed.
			return strings.TrimSpace(norm.NFKC.String(text.AsUTF8(cell)))
		}
	}
	return cell
}

func (c *rowReader) label(r role) string { return Label(c.text(r)) }

// Label reads a cell that names something. A spreadsheet may write 7 as 7.0.
func Label(label string) string {
	switch label {
	case "-", "n/a", "N/A", "#N/A", "NA", "NaN", "nan", "null", "NULL", "None", "<nil>", "<NA>", "undefined", "(null)", `\N`:
		return ""
	}
	if whole, found := strings.CutSuffix(label, ".0"); found && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return label
}

func (c *rowReader) count(r role) int32 {
	if !c.has(r) {
		return 0
	}
	n, err := parseCount(c.text(r))
	c.fail(r, err)
	return n
}

// countsErrors is whether the row has a number or a list of errors.
func (c *rowReader) countsErrors() bool {
	cell := c.text(errorsRole)
	isObjectOfErrors := strings.HasPrefix(cell, "{") && vocab.IsError(cell)
	return (c.listsErrors || !vocab.Blank(cell)) && !isObjectOfErrors
}

func (c *rowReader) errorCount() int32 {
	if cell := c.text(errorsRole); strings.HasPrefix(cell, "[") || strings.HasPrefix(cell, "{") {
		return int32(vocab.CountErrors(cell))
	}
	return c.count(errorsRole)
}

func (c *rowReader) tokens() float64 {
	return cmp.Or(float64(c.count(tokensRole)), float64(c.count(inputRole))+float64(c.count(outputRole)))
}

func (c *rowReader) cost() float64 {
	x, err := parseAmount(c.text(costRole), c.style)
	c.fail(costRole, err)
	return x
}

func (c *rowReader) grade() vocab.Grade {
	grade, err := c.outcomes.get(c.text(outcomeRole), c.gradeOf)
	c.fail(outcomeRole, err)
	return grade
}

// gradeOf reads a cell of the column of outcomes. A whole number means what the column's name says.
func (b *builder) gradeOf(cell string) (vocab.Grade, error) {
	code, isCode := wholeNumber(cell)
	switch name := b.keyOf(outcomeRole); {
	case !isCode:
	case len(b.judge.Success) > 0:
		cell = Label(cell) // so that 1.0 is 1
	case exitCode.MatchString(name) && code == 0:
		return vocab.Grade{Outcome: runs.Succeeded}, nil
	case exitCode.MatchString(name):
		return vocab.Grade{Outcome: runs.Failed}, nil
	case name != "status" || b.judge.PassMark != nil:
	case code >= http.StatusOK:
		return vocab.Grade{}, fmt.Errorf("a status of %d says how a request went; if that is the run's outcome, add --success 200", code)
	default:
		return vocab.Grade{}, fmt.Errorf("a status of %s may be a success or a failure; name the one that is a success, as with --success 0 or --success 1", Label(cell))
	}
	return b.judge.Grade(cell)
}

// isFailedStatus reads a cell of the column that says whether an attempt went well.
func (b *builder) isFailedStatus(cell string) (bool, error) {
	code, isCode := wholeNumber(cell)
	switch name := b.keyOf(okRole); {
	case isCode && exitCode.MatchString(name):
		return code != 0, nil
	case isCode && (code == 0 || code == 1) && strings.HasPrefix(name, "status") && !b.isOKGiven:
		return false, fmt.Errorf("a status of %s may be a success or a failure; if 0 is a success, add --column error=%s, and if 1 is, --column ok=%[2]s", Label(cell), b.name(okRole))
	}
	return vocab.IsFailedStatus(cell)
}

func wholeNumber(cell string) (number int, isWhole bool) {
	number, err := strconv.Atoi(Label(cell))
	return number, err == nil
}

func (c *rowReader) key() runKey {
	return runKey{run: c.label(runRole), task: c.label(taskRole), trial: c.label(trialRole)}
}

func (c *rowReader) newRun(key runKey) *runs.Run {
	var parts []string
	for _, part := range [][2]string{{"task ", key.task}, {"run ", key.run}, {"trial ", key.trial}} {
		if part[1] != "" {
			parts = append(parts, part[0]+part[1])
		}
	}
	anonymous := key.run == "" && key.trial == ""
	if anonymous {
		parts = append(parts, "line "+strconv.Itoa(c.line))
	}
	run := &runs.Run{Source: c.source, Name: strings.Join(parts, ", "), Task: strings.Clone(key.task), Anonymous: anonymous, Currency: c.currency()}
	run.Trial = runs.TrialOf(key.trial)
	if start := strings.LastIndex(run.Name, key.run); key.run != "" {
		run.ID = run.Name[start : start+len(key.run)] // which takes no more room
	}
	c.addLabels(run)
	return run
}

// tool falls back on the step, if that has a name and not a number or an id.
func (c *rowReader) tool() string {
	if c.has(toolRole) {
		return c.label(toolRole)
	}
	if step := c.label(stepRole); !strings.ContainsFunc(step, unicode.IsDigit) {
		return step
	}
	return ""
}

func (c *rowReader) call() runs.Call {
	call := c.set.NewCall(c.tool(), c.label(argumentsRole), runs.OfWrites)
	call.Step = uint32(c.set.Intern(c.label(stepRole)))
	call.Tokens = float32(c.tokens())
	call.Cost = float32(c.cost())
	call.Number = uint16(min(c.count(attemptRole), math.MaxUint16-1))
	var err error
	call.Kind, err = vocab.Kind(c.text(recoveryRole))
	c.fail(recoveryRole, err)
	call.Failed, err = c.statuses.get(c.text(okRole), c.isFailedStatus)
	c.fail(okRole, err)
	isError, _ := c.errors.get(c.text(errorRole), func(cell string) (bool, error) { return vocab.IsError(cell), nil })
	call.Failed = call.Failed || isError
	c.set.Excerpts.Locate(call, c.source, c.line)
	c.set.Excerpts.Answer(call, c.label(messageRole))
	if call.Failed {
		call.Message = c.message(isError)
	}
	if isError && c.label(messageRole) == "" {
		c.set.Excerpts.Answer(call, c.text(errorRole))
	}
	return call
}

// message takes the words of a failure from the first column that has any.
func (c *rowReader) message(inErrorColumn bool) runs.Message {
	message := c.set.Message(c.label(messageRole))
	switch {
	case message != 0:
		return message
	case inErrorColumn:
		return c.set.Message(c.text(errorRole))
	}
	return c.set.Message(c.text(okRole))
}

// memo remembers what the few words of a column mean.
type memo[T any] map[string]T

func (m *memo[T]) get(cell string, parse func(string) (T, error)) (T, error) {
	const mostWords, longestWord = 100, 40
	value, known := (*m)[cell]
	if known {
		return value, nil
	}
	value, err := parse(cell)
	if *m == nil {
		*m = memo[T]{}
	}
	if err == nil && len(*m) < mostWords && len(cell) <= longestWord {
		(*m)[strings.Clone(cell)] = value
	}
	return value, err
}

var errAmbiguous = errors.New("and no other number tells which; add --decimal-mark point or --decimal-mark comma")

// parseAmount reads a number that is not negative, in the style of its file.
func parseAmount(cell string, style numparse.Style) (float64, error) {
	if x, ok := parsePlain(cell, style); ok || vocab.Blank(cell) {
		return x, nil
	}
	x, err := numparse.Cell(cell, style)
	if errors.Is(err, numparse.ErrAmbiguous) {
		digits := strings.ReplaceAll(numparse.Digits(cell), ",", ".")
		return 0, fmt.Errorf("%s may be %s or %s, %w", vocab.Quote(cell), digits, strings.ReplaceAll(digits, ".", ""), errAmbiguous)
	}
	if err != nil || !(x >= 0 && x < math.MaxFloat32) {
		return 0, fmt.Errorf("%s is not a number of 0 or more", vocab.Quote(cell))
	}
	return x, nil
}

// parsePlain is the quick way for the numbers that programs write.
func parsePlain(cell string, style numparse.Style) (float64, bool) {
	const longest = 30 // and so within range
	pointIsDecimal := style == numparse.DecimalPoint || style == numparse.Unstated
	for _, c := range []byte(cell) {
		if (c < '0' || c > '9') && (c != '.' || !pointIsDecimal) {
			return 0, false
		}
	}
	if cell == "" || len(cell) > longest {
		return 0, cell == ""
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil
}

func parseCount(cell string) (int32, error) {
	x, err := parseAmount(cell, numparse.Counted)
	if err != nil || x != math.Trunc(x) || x > math.MaxInt32 {
		return 0, fmt.Errorf("%s is not a whole number from 0 to 2,147,483,647", vocab.Quote(cell))
	}
	return int32(x), nil
}
