package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/internal/runs"
)

// patterns lists each failed call as its tool and its pattern.
func patterns(set *runs.Set) (all []string) {
	for _, run := range set.Runs {
		for _, call := range run.Calls {
			if call.Failed {
				all = append(all, set.Text(call.Tool)+": "+set.Pattern(call.Message))
			}
		}
	}
	return all
}

const failedSpan = `{"resourceSpans":[{"resource":{"attributes":[{"key":"service.version","value":{"stringValue":"%[2]s"}}]},"scopeSpans":[{"spans":[
{"traceId":"%032[1]d","spanId":"0000000000000001","name":"agent","attributes":[{"key":"gen_ai.operation.name","value":{"stringValue":"invoke_agent"}},
{"key":"gen_ai.request.model","value":{"stringValue":"small"}},{"key":"app.region","value":{"stringValue":"%[3]s"}}]},
{"traceId":"%032[1]d","spanId":"0000000000000002","parentSpanId":"0000000000000001","name":"t","status":{"code":2,"message":"order %[1]d is locked"},
"attributes":[{"key":"gen_ai.operation.name","value":{"stringValue":"execute_tool"}},{"key":"gen_ai.tool.name","value":{"stringValue":"pay"}}]}]}]}]}`

func spansOf(trace int, version, region string) string {
	return strings.ReplaceAll(fmt.Sprintf(failedSpan, trace, version, region), "\n", "") + "\n"
}

func TestEachFormatGivesItsErrorsMessages(t *testing.T) {
	for input, want := range map[string][]string{
		fixture(t, "tau.json"):     {"renew: no such card", "renew: overdue"},
		fixture(t, "inspect.json"): {"search: too slow"},
		spansOf(7, "1", "north"):   {"pay: order <n> is locked"},
		"run,tool,is_error,error_message\n1,pay,yes,card 12 declined\n1,pay,no,\n1,pay,yes,\n": {"pay: card <n> declined", "pay: "},
		`{"run": 1, "tool": "pay", "error": {"code": 7, "message": "no funds"}}`:               {"pay: no funds"},
	} {
		set, err := fromText(t, input, Options{})
		if err != nil || !slices.Equal(patterns(set), want) {
			t.Fatalf("%v: got %q, want %q", err, patterns(set), want)
		}
		set, err = fromText(t, input, Options{NoText: true})
		if err != nil || len(set.Patterns) > 0 || len(patterns(set)) != len(want) {
			t.Errorf("%v: with no text, got %q", err, patterns(set))
		}
	}
}

func TestPatternsAreBounded(t *testing.T) {
	var table strings.Builder
	table.WriteString("run,tool,error\n")
	for i := range runs.MostMessages + 50 {
		fmt.Fprintf(&table, "%d,pay,no word %c%c%c\n", i, 'a'+i%26, 'a'+i/26%26, 'a'+i/676)
	}
	set, err := fromText(t, table.String(), Options{})
	if all := patterns(set); err != nil || len(set.Patterns) != runs.MostMessages+1 || all[len(all)-1] != "pay: "+runs.OtherMessages {
		t.Errorf("%v: %d patterns", err, len(set.Patterns))
	}
}

// split gives each set as its name and its number of runs, and then any warnings; or else the error.
func split(t *testing.T, input, by string, where ...string) string {
	conditions, err := runs.ParseConditions(where)
	if err != nil {
		return err.Error()
	}
	sets, err := ReadSets(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader(input), By: by, Where: conditions})
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, set := range sets {
		words = append(words, fmt.Sprint(set.Name, ":", len(set.Runs)))
	}
	return strings.Join(append(words, sets[0].Warnings...), " ") + "."
}

func TestPickingAndSplitting(t *testing.T) {
	const table = "Model,Team Name,task,success\nsmall,red,a,1\nbig,red,a,1\nsmall,blue,b,0\nbig,red,b,1\nbig,\"x,y\",c,1\n"
	const attempts = "model,task,tool,error,outcome\na,t,find,,pass\nb,t,find,,fail\n"
	spans := spansOf(1, "1.0", "north") + spansOf(2, "2.0", "north") + spansOf(3, "2.0", "south")
	for _, c := range []struct{ got, want string }{
		{split(t, table, "model"), "small:2 big:3."},
		{split(t, table, "model", "model=big,small"), "big:3 small:2."},
		{split(t, table, "model", "team_name=red"), "small:1 big:2."},
		{split(t, table, "", "team name=x,y"), ":1."},
		{split(t, table, "task", "model=big", "task=a,c"), "a:1 c:1."},
		{split(t, table, ""), "several models (big and small), and are taken as one agent. Split them with --by Model"},
		{split(t, table, "mode"), `the nearest other column is "Model"`},
		{split(t, table, "", "model=huge"), "no run has model=huge; there is small and big"},
		{split(t, table, "", "model"), "--where takes COLUMN=VALUE"},
		{split(t, attempts, "model"), "a:1 b:1."},
		{split(t, attempts, ""), `if these are different agents, add --by "model"`},
		{split(t, spans, "service.version"), "1.0:1 2.0:2"},
		{split(t, spans, "model", "app.region=south"), "small:1"},
		{split(t, spans, ""), "--by service.version"},
		{split(t, fixture(t, "inspect.json"), "model"), "small-model:"},
		{split(t, fixture(t, "tau.json"), "trial"), "0:2 1:1"},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
