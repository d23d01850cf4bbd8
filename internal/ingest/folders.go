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
		var record callRecord
		step := folder
		if folder != "" {
			step = stepFolder(folder, in.name)
			record = recordIn(step, in.name)
		}
		switch {
		case in.within == "":
		case isByProduct(in), isEarlierOutput(in.name, named), isInCopilotSession(in.name, named), folder == "" && trials.jobs[filepath.Dir(in.name)] && isJobSetting(in.name):
			continue
		case folder == "", isTrialFile(in.name) && filepath.Dir(in.name) == folder:
		case record == noRecord, record < trials.best[step]:
			continue
		default:
			in.logsOnly = record == possibleLog
		}
		if step != folder {
			in.stepOf = folder
		}
		in.conversation = conversationOf(in.name)
		kept = append(kept, in)
	}
	sortPieces(kept)
	return kept
}

// trials are the folders of Harbor's and Terminal-Bench's trials.
type trials struct {
	// jobs are the folders above them, up to two levels.
	folders, jobs map[string]bool
	// best is the best record of calls in each trial, or in each of its steps.
	best map[string]callRecord
}

func trialsAmong(inputs []input) trials {
	t := trials{map[string]bool{}, map[string]bool{}, map[string]callRecord{}}
	for _, in := range inputs {
		if folder := filepath.Dir(in.name); in.within != "" && isTrialFile(in.name) && describesTrial(in) {
			t.folders[folder] = true
			t.jobs[filepath.Dir(folder)] = true
			t.jobs[filepath.Dir(filepath.Dir(folder))] = true
		}
	}
	for _, in := range inputs {
		if folder := t.folderOf(in.name); folder != "" {
			step := stepFolder(folder, in.name)
			t.best[step] = max(t.best[step], recordIn(step, in.name))
		}
	}
	return t
}

// folderOf is the folder of the trial that a file is part of, or "".
func (t trials) folderOf(name string) string {
	return benchmark.FolderAbove(name, func(folder string) bool { return t.folders[folder] })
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

// A callRecord is a kind of file in which a trial may have its calls, the worst first.
type callRecord uint8

const (
	noRecord callRecord = iota
	possibleLog
	ownTrajectory
)

// recordIn tells the kind of a file by its path within its trial, or its step. An episode's files hold all the messages so far.
func recordIn(step, name string) callRecord {
	parts := partsWithin(step, name)
	base := parts[len(parts)-1]
	isEpisode := func(part string) bool { return strings.HasPrefix(part, "episode-") }
	switch {
	case isTrajectory(name):
		return ownTrajectory
	case strings.Contains(base, "trajectory") && strings.HasSuffix(base, ".json"),
		(parts[0] == "agent" || parts[0] == "agent-logs") && !slices.ContainsFunc(parts, isEpisode):
		return possibleLog
	}
	return noRecord
}

// stepFolder is that of the trial's step which a file is of, or else the trial's own.
func stepFolder(trial, name string) string {
	if parts := partsWithin(trial, name); len(parts) > 2 && parts[0] == "steps" {
		return filepath.Join(trial, parts[0], parts[1])
	}
	return trial
}

func partsWithin(folder, name string) []string {
	relative, _ := filepath.Rel(folder, name) // it is empty for a file that is not within
	return strings.Split(filepath.ToSlash(relative), "/")
}

// sideFile matches what agents keep beside their logs: indexes, notes, and summaries of workflows; and the output that
// `measure` keeps beside its table.
var sideFile = regexp.MustCompile(`(?:^|/)(?:workflows/wf_[^/]*\.json|subagents/(?:.*/)?journal\.jsonl|[^/]*\.jsonl\.record|` +
	`sessions-index\.json|session_index\.jsonl|memory/[^/]*\.md|[^/]*\.(?i:csv)\.output/[^/]*\.log|\.codex/history\.jsonl|\.gemini/tmp/[^/]*/logs\.json)$`)

func isByProduct(in input) bool {
	parts := strings.Split(filepath.ToSlash(in.relativeName()), "/")
	base := parts[len(parts)-1]
	return sideFile.MatchString(filepath.ToSlash(in.name)) || slices.Contains(parts, "tool-results") || slices.Contains(parts, "llm_completions") ||
		slices.Contains([]string{".diff", ".patch", ".sh", ".py"}, filepath.Ext(base)) ||
		slices.Contains([]string{"test_output.txt", "run_instance.log", "job.log", "run.log", "tsconfig.json", "jsconfig.json"}, base) || strings.HasSuffix(base, ".meta.json")
}

// isEarlierOutput is true of OpenHands' rounds of attempts, from which its output.jsonl is put together.
func isEarlierOutput(name string, named map[string]bool) bool {
	return strings.HasPrefix(filepath.Base(name), "output.critic_attempt_") && named[filepath.Join(filepath.Dir(name), "output.jsonl")]
}

// isInCopilotSession is true of all that lies with a session's events, among it the files that the agent wrote.
func isInCopilotSession(name string, named map[string]bool) bool {
	const events = "events.jsonl"
	isSession := func(folder string) bool {
		return named[filepath.Join(folder, events)] && named[filepath.Join(folder, "workspace.yaml")]
	}
	return filepath.Base(name) != events && benchmark.FolderAbove(name, isSession) != ""
}

var eventFile = regexp.MustCompile(`(^|/)events/(\d+|event-\d+-[^/]*)\.json$`)

// conversationOf is the folder of the conversation that a file is a piece of, or "". OpenHands keeps a file for each
// event, and Harbor one for each stretch of a trajectory.
func conversationOf(name string) string {
	if eventFile.MatchString(filepath.ToSlash(name)) || isTrajectory(name) {
		return filepath.Dir(filepath.Dir(name))
	}
	return ""
}

// sortPieces puts 2.json before 10.json, and a trajectory before its continuations.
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
