package ingest

import (
	"archive/zip"
	"testing"
)

func TestEachFormatIsKnownByItsName(t *testing.T) {
	inputs := map[string][]string{
		"τ-bench":        {fixture(t, "tau.json")},
		"τ²-bench":       {fixture(t, "tau2.json"), simulation("a", "user_stop", 1)},
		"Inspect":        {fixture(t, "inspect.json"), evalLog(zip.Deflate)},
		"OTLP":           {fixture(t, "otlp.jsonl")},
		"message list":   {fixture(t, "chat.jsonl"), fixture(t, "responses.jsonl"), fixture(t, "blocks.json")},
		"Claude Code":    {fixture(t, "claude-code.jsonl"), fixture(t, "claude-stream.jsonl")},
		"Codex CLI":      {fixture(t, "codex.jsonl"), fixture(t, "codex-scripts.jsonl")},
		"codex exec":     {fixture(t, "codex-exec.jsonl")},
		"Gemini CLI":     {fixture(t, "gemini.jsonl"), fixture(t, "gemini-stream.jsonl")},
		"Copilot CLI":    {fixture(t, "copilot.jsonl")},
		"OpenCode":       {fixture(t, "opencode.json"), fixture(t, "opencode-events.jsonl")},
		"pi":             {fixture(t, "pi.jsonl")},
		"SWE-agent":      {fixture(t, "swe-agent.traj")},
		"DeepEval":       {fixture(t, "deepeval.json")},
		"ATIF":           {fixture(t, "atif.json")},
		"mini-swe-agent": {fixture(t, "mini-swe-agent.json")},
		"OpenHands":      {fixture(t, "openhands.json"), fixture(t, "openhands.jsonl")},
		"span list":      {fixture(t, "spans.jsonl"), fixture(t, "console.json")},
		"Jaeger":         {fixture(t, "jaeger.json")},
		"MLflow":         {fixture(t, "mlflow.json")},
		"Langfuse":       {fixture(t, "langfuse.json")},
		"LangSmith":      {fixture(t, "langsmith.jsonl")},
		"Harbor":         {fixture(t, "harbor.json")},
		"Terminal-Bench": {fixture(t, "terminal-bench.json")},
		"SWE-bench":      {fixture(t, "swe-bench.json")},
		"promptfoo":      {fixture(t, "promptfoo.json")},
		tableName:        {fixture(t, "attempts.jsonl"), fixture(t, "runs.csv")},
	}
	for _, format := range formats {
		if inputs[format.name] == nil {
			t.Errorf("%s has no fixture here", format.name)
		}
	}
	for name, all := range inputs {
		for _, input := range all {
			set, err := fromText(t, input, Options{})
			if err != nil || set.Sources[0].Format != name {
				t.Errorf("a %s file gives %+v, %v", name, set, err)
			}
		}
	}
}

func TestKeptValuesMayFollowTheMemberThatTellsTheFormat(t *testing.T) {
	checkReads(t, `{"traj": [], "reward": 1, "task_id": "a"} {"reward": 0, "traj": []}`, Options{}, "a ok\n wrong\n")
	checkReads(t, `{"simulations": [{"task_id": "a"}], "info": {"environment_info": {"domain_name": "shop"}}}`, Options{}, "shop/a ?\n")
}

func TestADatasetThatIsOnlyANameMarksAnInspectLogOnlyBesideSamples(t *testing.T) {
	const log = `{"eval": {"task": "t", "dataset": "sums"}, "task": "x", "samples": [{"id": 1, "scores": {"s": {"value": "C"}}}]}`
	checkReads(t, log+log, Options{}, "t/1 ok\nt/1 ok\n")
	checkReads(t, `{"task": "a", "eval": {"dataset": "sums"}, "success": true}`, Options{}, "a ok\n")
}
