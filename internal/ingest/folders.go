package ingest

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/benchmark"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/text"
)

// Harnesses and agents keep much beside their records: settings, patches, the output of
// tests, and the same calls again. Where the user names a folder, those are passed over.

// selectFiles picks the files to read, and puts those of each conversation in order.
func selectFiles(inputs []input) []input {
	trials := trialsAmong(inputs)
	named := map[string]bool{}
	for _, in := range inputs {
		named[filepath.Clean(in.name)] = true
	}
	var kept []input
	for _, in := range inputs {
		folder := trials.folderOf(in.name)
		switch {
		case in.within == "":
		case isByProduct(in), isEarlierOutput(in.name, named), folder == "" && trials.jobs[filepath.Dir(in.name)] && isJobSetting(in.name):
			continue
		case folder == "", isTrialFile(in.name) && filepath.Dir(in.name) == folder, isTrajectory(in.name):
		case trials.hasTrajectory[folder], !mayBeAgentLog(strings.TrimPrefix(in.name, folder)):
			continue
		default:
			in.logsOnly = true
		}
		kept = append(kept, in)
	}
	markConversations(kept, named)
	sortPieces(kept)
	return kept
}

// trials are the folders of Harbor's and Terminal-Bench's trials.
type trials struct {
	// hasTrajectory has an entry for each trial's folder.
	hasTrajectory map[string]bool
	// jobs are the folders above them, up to two levels.
	jobs map[string]bool
}

func trialsAmong(inputs []input) trials {
	t := trials{map[string]bool{}, map[string]bool{}}
	for _, in := range inputs {
		if folder := filepath.Dir(in.name); in.within != "" && isTrialFile(in.name) && describesTrial(in) {
			t.hasTrajectory[folder] = false
			t.jobs[filepath.Dir(folder)] = true
			t.jobs[filepath.Dir(filepath.Dir(folder))] = true
		}
	}
	for _, in := range inputs {
		if folder := t.folderOf(in.name); folder != "" && isTrajectory(in.name) {
			t.hasTrajectory[folder] = true
		}
	}
	return t
}

// folderOf is the folder of the trial that a file is part of, or "".
func (t trials) folderOf(name string) string {
	return benchmark.FolderAbove(name, func(folder string) bool {
		_, isTrial := t.hasTrajectory[folder]
		return isTrial
	})
}

func isTrialFile(name string) bool {
	return slices.Contains([]string{"result.json", "results.json", "config.json"}, filepath.Base(name))
}

func describesTrial(in input) bool {
	const headBytes = 4 << 20
	file, err := in.open()
	if err != nil {
		return false // it is opened again, to say so
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(text.Decode(file), headBytes))
	return benchmark.IsTrial(lazyjson.Value(bytes.TrimSpace(head)).Object())
}

func isJobSetting(name string) bool {
	return slices.Contains([]string{"config.json", "lock.json", "run_metadata.json", "tb.lock"}, filepath.Base(name))
}

// isTrajectory is true of a trial's own, and of those that continue it.
func isTrajectory(name string) bool {
	matches, _ := filepath.Match("trajectory*.json", filepath.Base(name)) // the pattern is sound
	return matches && filepath.Base(filepath.Dir(name)) == "agent"
}

// mayBeAgentLog is given a path within a trial. An episode's files hold all the messages so far.
func mayBeAgentLog(path string) bool {
	parts := strings.Split(strings.TrimPrefix(filepath.ToSlash(path), "/"), "/")
	isEpisode := func(part string) bool { return strings.HasPrefix(part, "episode-") }
	return (parts[0] == "agent" || parts[0] == "agent-logs") && !slices.ContainsFunc(parts, isEpisode)
}

func isByProduct(in input) bool {
	parts := strings.Split(filepath.ToSlash(in.relativeName()), "/")
	base := parts[len(parts)-1]
	return slices.Contains(parts, "tool-results") || slices.Contains(parts, "llm_completions") ||
		slices.Contains([]string{".diff", ".patch", ".sh", ".py"}, filepath.Ext(base)) ||
		slices.Contains([]string{"test_output.txt", "run_instance.log", "job.log", "run.log", "tsconfig.json", "jsconfig.json"}, base) || strings.HasSuffix(base, ".meta.json")
}

// isEarlierOutput is true of OpenHands' rounds of attempts, from which its output.jsonl is put together.
func isEarlierOutput(name string, named map[string]bool) bool {
	return strings.HasPrefix(filepath.Base(name), "output.critic_attempt_") && named[filepath.Join(filepath.Dir(name), "output.jsonl")]
}

var eventFile = regexp.MustCompile(`(^|/)events/(\d+|event-\d+-[^/]*)\.json$`)

// markConversations finds the files that are pieces of one. OpenHands keeps a file for each
// event, Harbor one for each stretch of a trajectory, and Claude Code one for each sub-agent.
func markConversations(inputs []input, named map[string]bool) {
	const logEnding = ".jsonl"
	ofLog := map[string]string{}
	for i, in := range inputs {
		folder := filepath.Dir(filepath.Dir(in.name))
		isSubAgent := filepath.Base(filepath.Dir(in.name)) == "subagents" && named[folder+logEnding]
		if isSubAgent {
			ofLog[folder+logEnding] = folder
		}
		if isSubAgent || eventFile.MatchString(filepath.ToSlash(in.name)) || isTrajectory(in.name) {
			inputs[i].conversation = folder
		}
	}
	for i, in := range inputs {
		inputs[i].conversation = cmp.Or(in.conversation, ofLog[filepath.Clean(in.name)])
	}
}

// sortPieces puts 2.json before 10.json, and a log before its continuations and sub-agents.
func sortPieces(inputs []input) {
	for start := 0; start < len(inputs); {
		folder, end := inputs[start].conversation, start+1
		for folder != "" && end < len(inputs) && inputs[end].conversation == folder {
			end++
		}
		slices.SortStableFunc(inputs[start:end], func(a, b input) int {
			return cmp.Or(len(a.name)-len(b.name), strings.Compare(a.name, b.name))
		})
		start = end
	}
}
