package ingest

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestReactStyleCallsAreText(t *testing.T) {
	checkReads(t, `{"task_id": 1, "reward": 0, "traj": [
		{"role": "user", "content": "API output: is what your site shows me."},
		{"role": "assistant", "content": "Thought:\nMy Action: look.\nAction:\n{\"arguments\": {\"name\": \"Ada\"}, \"name\": \"find\"}"},
		{"role": "user", "content": "API output: Error: nobody"},
		{"role": "assistant", "content": "Action:\n{\"name\": \"respond\", \"arguments\": {}}"},
		{"role": "user", "content": "Error on my side, sorry."},
		{"role": "assistant", "content": "Action: {\"name\": \"find\"}"},
		{"role": "user", "content": "API output: card 7"},
		{"role": "assistant", "content": "Action: {\"name\": \"fly\"}"},
		{"role": "user", "content": "API output: Unknown action fly"}]}`, Options{}, "1 gave-up find0! +find0 fly1!\n")
}

func TestAbortedTauRunsGaveUp(t *testing.T) {
	for info, want := range map[string]string{
		`{"reward_info": {"reward": 0}}`: "wrong", `{}`: "wrong", `{"error": null}`: "wrong",
		`{"reward_info": null}`: "gave-up", `{"error": "context too long"}`: "gave-up",
	} {
		checkReads(t, `{"task_id": 1, "reward": 0, "traj": [], "info": `+info+`}`, Options{}, "1 "+want+"\n")
	}
	for ending, want := range map[string]string{
		"user_stop": "wrong", "agent_stop": "wrong", "max_steps": "gave-up", "too_many_errors": "gave-up", "agent_error": "gave-up",
	} {
		checkReads(t, results(simulation("a", ending, 0)), Options{}, "shop/a "+want+"\n")
	}
	checkReads(t, results(simulation("a", "max_steps", 1)), Options{}, "shop/a ok\n")
}

func simulation(task, ending string, reward int) string {
	return fmt.Sprintf(`{"task_id": %q, "termination_reason": %q, "reward_info": {"reward": %d}, "messages": [], "trial": 0}`, task, ending, reward)
}

const shopInfo = `"info": {"environment_info": {"domain_name": "shop"}}`

func results(simulations string) string {
	return `{` + shopInfo + `, "simulations": [` + simulations + `]}`
}

func TestATau2ErrorMayBeOnlyInTheText(t *testing.T) {
	for result, want := range map[string]string{
		`"error": false, "content": "Error: no such card"`:      "get0!",
		`"error": false, "content": "Error calling the bank"`:   "get0!",
		`"error": true, "content": "no such card"`:              "get0!",
		`"error": false, "content": "Error Codes, 2nd edition"`: "get0",
		`"error": false, "content": "Error rate: 0%"`:           "get0",
		`"error": {}, "content": "done"`:                        "get0",
	} {
		checkReads(t, results(`{"task_id": "a", "messages": [{"role": "assistant", "tool_calls": [{"id": 1, "name": "get"}]},
			{"role": "tool", "id": 1, `+result+`}]}`), Options{}, "shop/a ? "+want+"\n")
	}
}

func TestVoiceRunsHaveTicks(t *testing.T) {
	checkReads(t, results(`{"task_id": "a", "messages": null, "ticks": [
		{"agent_chunk": {"cost": 0.5}, "agent_tool_calls": [{"id": 1, "name": "get"}, {"id": 2, "name": "get"}]},
		{"agent_chunk": null, "user_tool_calls": [{"id": 3, "name": "dial"}], "agent_tool_results": [{"id": 2, "error": false}]},
		{"agent_tool_results": [{"id": 1, "error": true}], "user_tool_results": [{"id": 3, "error": true}]},
		{"agent_tool_calls": [{"id": 4, "name": "get"}], "agent_tool_results": [{"id": 4, "error": false}]}]}`),
		Options{}, "shop/a ? get0! get1 +get0 0t $0.5\n")
}

func TestTau2Folders(t *testing.T) {
	folder := folderOf(t,
		"results.json", `{`+shopInfo+`, "simulation_index": [{"task_id": "a", "reward": 1}, {"task_id": "b", "reward": 0}]}`,
		"simulations/1.json", simulation("a", "user_stop", 1),
		"simulations/2.json", simulation("b", "max_steps", 0),
		"artifacts/task_a/sim_1/sim_status.json", `{"status": "used"}`,
		"hallucination_discarded/results.json", results(simulation("a", "user_stop", 0)))
	checkFolder(t, "shop/a ok\nshop/b gave-up\nleft out hallucination_discarded/results.json: task a, trial 0\n", folder)
	checkFolder(t, "shop/a wrong\n", folder, "hallucination_discarded")
	checkWarns(t, checkFolder(t, "shop/a ok\n", folder, "results.json", "simulations/1.json"), "an index of 2 runs")
	if _, err := Read(t.Context(), []string{filepath.Join(folder, "results.json")}, Options{}); err == nil {
		t.Error("an index alone gives runs")
	}
}

func TestARowWithMessagesIsNoSimulation(t *testing.T) {
	checkReads(t, `{"task_id": "a", "termination_reason": "done", "messages": [], "success": true}`, Options{}, "a ok\n")
}
