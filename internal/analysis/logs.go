package analysis

import (
	"cmp"
	"slices"

	"github.com/agentodds/agentodds/internal/runs"
	"github.com/agentodds/agentodds/internal/text"
)

// Caching tells the tokens that were read from a cache from the fresh ones, in the runs that record any of the first.
type Caching struct {
	Runs   int     `json:"runs"`
	Cached float64 `json:"cached_tokens"`
	Fresh  float64 `json:"fresh_tokens"`
}

// TimeUse says where the time went, in the logs that time their calls. Time with a person's turn is in none of it.
type TimeUse struct {
	Runs int `json:"runs"`
	// Seconds is the sum of Tools and Elsewhere, which is mostly the model's. It leaves out the long waits.
	Seconds   float64    `json:"seconds"`
	Tools     []ToolTime `json:"tools"` // the longest first
	Elsewhere float64    `json:"outside_tools"`
	LongWaits int        `json:"long_waits"`
	Waited    float64    `json:"long_wait_seconds"`
}

// ToolTime is the time that runs waited for one tool.
type ToolTime struct {
	Tool    string  `json:"tool"`
	Seconds float64 `json:"seconds"`
	// Waited is its part of the long waits.
	Waited float64 `json:"long_wait_seconds"`
}

func cachingOf(set *runs.Set) *Caching {
	var c Caching
	for _, run := range set.Runs {
		if run.Log != nil && run.Log.CachedTokens > 0 {
			c.Runs++
			c.Cached += run.Log.CachedTokens
			c.Fresh += run.Tokens - run.Log.CachedTokens
		}
	}
	if c.Runs == 0 {
		return nil
	}
	return &c
}

func timeUseOf(set *runs.Set) *TimeUse {
	var t TimeUse
	byTool := map[runs.Name]ToolTime{}
	for _, run := range set.Runs {
		if run.Log == nil || !slices.ContainsFunc(run.Calls, func(call runs.Call) bool { return call.Seconds > 0 }) || run.Log.Seconds == 0 {
			continue
		}
		t.Runs++
		t.Seconds += run.Log.Seconds - run.Log.Waited
		t.LongWaits += run.Log.Waits
		t.Waited += run.Log.Waited
		for _, call := range run.Calls {
			tool := byTool[call.Tool]
			switch {
			case call.Seconds == 0:
				continue
			case call.Seconds > runs.LongWait:
				tool.Waited += float64(call.Seconds)
			default:
				tool.Seconds += float64(call.Seconds)
			}
			byTool[call.Tool] = tool
		}
	}
	if t.Seconds <= 0 {
		return nil
	}
	t.Tools = []ToolTime{}
	for name, tool := range byTool {
		tool.Tool = text.Clean(set.Text(name))
		t.Tools = append(t.Tools, tool)
	}
	slices.SortFunc(t.Tools, func(a, b ToolTime) int { return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Tool, b.Tool)) })
	t.Elsewhere = t.Seconds
	for _, tool := range t.Tools {
		t.Elsewhere = max(t.Elsewhere-tool.Seconds, 0)
	}
	return &t
}
