package ingest

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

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
