package harness

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/measure"
)

var (
	reportKey = regexp.MustCompile(`\b(cost|tokens|score|review)\b`)
	colour    = regexp.MustCompile(`\x1b\[[\d;]*m`)
)

// readReport reads the JSON object that a run's output ends in, if any. The warning names what could not be read.
func readReport(output []byte) (report measure.Report, warning string) {
	output = bytes.TrimSpace(colour.ReplaceAll(output, nil))
	object := output[bytes.LastIndexAny(output, "\r\n")+1:]
	if string(object) == "}" { // it is indented over several lines
		object = output[bytes.LastIndex(output, []byte("\n{"))+1:]
	}
	object = bytes.TrimSpace(object)
	if !bytes.HasPrefix(object, []byte("{")) {
		return report, ""
	}
	var said struct {
		Cost, Tokens, Score, Review json.RawMessage

		CostUSD      json.RawMessage `json:"cost_usd"`
		TotalCostUSD json.RawMessage `json:"total_cost_usd"`
		TotalTokens  json.RawMessage `json:"total_tokens"`
	}
	if json.Unmarshal(object, &said) != nil {
		if reportKey.Match(object) {
			warning = "Some runs end in a line that is not valid JSON, so its figures are left out."
		}
		return report, warning
	}
	figure := func(key, takes string, parse func(string) (float64, bool), values ...json.RawMessage) *float64 {
		for _, raw := range values {
			written := strings.Trim(string(raw), `"`)
			if value, ok := parse(written); ok {
				return &value
			}
			if !vocab.Blank(written) {
				warning = "In the last line of some runs, " + key + " is not " + takes + ", so it is left out."
			}
		}
		return nil
	}
	report.Cost = figure("cost", "a number from 0 up", parseAmount, said.Cost, said.CostUSD, said.TotalCostUSD)
	report.Tokens = figure("tokens", "a number from 0 up", parseAmount, said.Tokens, said.TotalTokens)
	report.Score = figure("score", "a number", vocab.ParseScore, said.Score)
	report.Review = figure("review", "a verdict or a score", parseReview, said.Review)
	return report, warning
}

func parseAmount(written string) (float64, bool) {
	const most = 1e15
	amount, err := strconv.ParseFloat(strings.TrimPrefix(written, "$"), 64)
	return amount, err == nil && amount >= 0 && amount <= most
}

func parseReview(written string) (float64, bool) {
	review := vocab.Review(written)
	return review.Score, review.Given
}
