package analysis

import (
	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// A LabelChange is that of a column which tells agents apart, such as the version or the model.
type LabelChange struct {
	Column string `json:"column"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// labelChanges looks at the runs nearest to the shift: half of the shorter side, since the shift's time is
// rough, and then an eighth, since versions may be many.
func labelChanges(set *runs.Set, before, after []timedRun) (changes []LabelChange) {
	const leastRuns, longest = 5, 60
	short := func(label string) string { return text.ShortenMiddle(text.Clean(label), longest) }
	shorter := min(len(before), len(after))
	for _, column := range set.Columns() {
		if !runs.IsAgentColumn(column) {
			continue
		}
		valueOf := set.Column(column)
		for _, near := range []int{shorter / 2, shorter / 8} {
			near = min(max(near, leastRuns), shorter)
			was, is := usualValue(before[len(before)-near:], valueOf), usualValue(after[:near], valueOf)
			if was != "" && is != "" && was != is {
				changes = append(changes, LabelChange{short(column), short(was), short(is)})
				break
			}
		}
	}
	return changes
}

// usualValue is that of three runs in four, or "".
func usualValue(all []timedRun, valueOf func(*runs.Run) string) string {
	counts := map[string]int{}
	for _, run := range all {
		value := valueOf(run.Run)
		counts[value]++
		if 4*counts[value] >= 3*len(all) {
			return value
		}
	}
	return ""
}
