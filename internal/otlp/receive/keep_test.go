package receive

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/runs"
)

func TestSecretsAreNotStored(t *testing.T) {
	call := oneCall(func(span ptrace.Span) {
		span.SetName("execute_tool fetch https://kim:swordfish@shop.example")
		span.Status().SetMessage("refused Bearer swordfish by vault.corp.internal\nswordfish again")
		span.Attributes().PutStr("error.type", "wrong password swordfish")
		span.Attributes().PutStr("error.message", "api_key: swordfish")
		span.Attributes().PutStr(runs.AttrTask, "refund swordfish@example.com")
		event := span.Events().AppendEmpty()
		event.SetName("could not use swordfish")
		event.Attributes().PutStr("exception.message", "token swordfish")
	})
	query := oneCall(func(span ptrace.Span) {
		span.SetName("SELECT swordfish FROM cards")
		span.Status().SetMessage("no column swordfish")
		span.SetParentSpanID([8]byte{1})
		span.Attributes().Clear()
	})
	stored := map[bool]*endpoint{}
	for _, all := range []bool{false, true} {
		e := start(t, &Receiver{Keep: Keep{All: all}})
		e.accept("/v1/traces", call+query, "Content-Type", protobufType)
		if count := strings.Count(e.stored(), "swordfish"); count != map[bool]int{true: 10}[all] || strings.Contains(e.stored(), "corp") != all {
			t.Errorf("with All %v, it stores %s", all, e.stored())
		}
		stored[all] = e
	}
	for _, e := range stored {
		f := e.figures()
		got := f.Errors[0].Tool + ": " + f.Errors[0].Pattern
		if want := "fetch https://<user-" + lazyjson.Digest("kim:swordfish") + ">@shop.example: refused Bearer <secret> by <host>"; got != want {
			t.Errorf("it reads as %s, want %s", got, want)
		}
	}
}

func TestTheDigestOfArgumentsNeedsTheKey(t *testing.T) {
	digestWith := func(dataDir string) string {
		key := must(KeyIn(dataDir))
		e := start(t, &Receiver{Keep: Keep{Key: key}})
		e.accept("/v1/traces", export(spanWith("gen_ai.tool.call.arguments", "1234")))
		if strings.Contains(e.stored(), lazyjson.Digest("1234")) || strings.Contains(e.stored(), string(key)) {
			t.Errorf("it stores %s", e.stored())
		}
		return regexp.MustCompile(`"stringValue":"(\w+)"`).FindStringSubmatch(e.stored())[1]
	}
	own := filepath.Join(t.TempDir(), "new")
	first, restarted, other := digestWith(own), digestWith(own), digestWith(t.TempDir())
	if first != restarted || first == other {
		t.Errorf("the digest is %s, after a restart %s, and with another key %s", first, restarted, other)
	}
	if mode := must(os.Stat(filepath.Join(own, "receive_key"))).Mode(); mode.Perm() != 0o600 {
		t.Errorf("the key's mode is %v", mode)
	}
}

func TestAnErrorInAResultOrALogOutlastsWhatIsDropped(t *testing.T) {
	e := start(t, &Receiver{})
	e.accept("/v1/traces", oneCall(func(span ptrace.Span) {
		span.Status().SetCode(ptrace.StatusCodeOk)
		span.Attributes().PutStr("output.value", `{"content": "closed\nswordfish", "status": "error"}`)
	}), "Content-Type", protobufType)
	const attribute = `{"key": %q, "value": {"stringValue": %q}}`
	e.accept("/v1/logs", fmt.Sprintf(`{"resourceLogs": [{"scopeLogs": [{"logRecords": [{"traceId": "01%030d", "attributes": [`+strings.Repeat(attribute+",", 3)+attribute+`]}]}]}]}`,
		0, "function_name", "hold", "success", "false", "error", "wrong password swordfish", "function_args", "swordfish"))
	var patterns []string
	for _, group := range e.figures().Errors {
		patterns = append(patterns, group.Pattern)
	}
	slices.Sort(patterns)
	if got := strings.Join(patterns, "; "); got != "closed; wrong password <secret>" || strings.Contains(e.stored(), "swordfish") {
		t.Errorf("the errors are %q, and it stores %s", got, e.stored())
	}
}
