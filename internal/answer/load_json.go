package answer

import (
	"math"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/numfmt"
)

type soundnessJSON struct {
	Repeats  int    `json:"repeats"`
	Storms   int    `json:"storms"`
	Overload string `json:"overload,omitempty"`
}

func newSoundnessJSON(l *engine.Load) *soundnessJSON {
	if l == nil {
		return nil
	}
	return &soundnessJSON{len(l.Runs), l.Storms(), l.Overload}
}

type loadJSON struct {
	*soundnessJSON
	IdealCalls int           `json:"ideal_calls"`
	Incident   *jsonInterval `json:"incident"`
	Runs       []loadRunJSON `json:"runs"`
	Timeline   timelineJSON  `json:"timeline"`
}

type loadRunJSON struct {
	Run       int        `json:"run"`
	Success   float64    `json:"success"`
	Calls     float64    `json:"calls"`
	Storm     bool       `json:"storm"`
	Recovered *bool      `json:"recovered"`
	Recovery  doc.Number `json:"recovery_seconds"`
	Strain    string     `json:"strain,omitempty"`
}

type timelineJSON struct {
	Repeat  int          `json:"of_run"`
	Step    float64      `json:"step_seconds"`
	Moments []momentJSON `json:"moments"`
}

type momentJSON struct {
	From        float64 `json:"from_seconds"`
	Sent        int     `json:"sent"`
	Accepted    int     `json:"accepted"`
	Running     float64 `json:"running"`
	Waiting     float64 `json:"waiting"`
	Succeeded   int     `json:"succeeded"`
	SilentWrong int     `json:"silent_wrong"`
	GivenUp     int     `json:"given_up"`
	CircuitOpen float64 `json:"circuit_open"`
}

func newLoadJSON(l *engine.Load) *loadJSON {
	if l == nil {
		return nil
	}
	load := &loadJSON{soundnessJSON: newSoundnessJSON(l), IdealCalls: l.IdealCalls, Timeline: newTimelineJSON(l, TypicalRun(l))}
	if l.DownUntil > l.DownFrom {
		load.Incident = &jsonInterval{doc.Number(numfmt.Tidy(l.DownFrom)), doc.Number(numfmt.Tidy(l.DownUntil))}
	}
	for i, run := range l.Runs {
		one := loadRunJSON{Run: i + 1, Success: run.Success, Calls: run.Calls, Storm: run.Storm, Recovery: doc.Number(run.Recovery), Strain: run.Strain}
		if !math.IsNaN(run.Recovery) {
			one.Recovered = new(!math.IsInf(run.Recovery, 1))
		}
		load.Runs = append(load.Runs, one)
	}
	return load
}

func newTimelineJSON(l *engine.Load, index int) timelineJSON {
	run, rounded := l.Runs[index], func(level float64) float64 { return math.Round(level*1e4) / 1e4 }
	timeline := timelineJSON{Repeat: index + 1, Step: run.Step}
	for i, m := range run.Timeline {
		timeline.Moments = append(timeline.Moments, momentJSON{
			numfmt.Tidy(float64(i) * run.Step), m.Sent, m.Accepted, rounded(m.Running), rounded(m.Waiting),
			m.Succeeded, m.SilentlyWrong, m.GaveUp, rounded(m.CircuitOpen),
		})
	}
	return timeline
}
