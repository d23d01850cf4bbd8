package doc

import "slices"

// Timeline is rows of spans over one axis of time.
type Timeline struct {
	Title string
	Time  Axis // it has no Label where the times mean nothing but an order
	Rows  []TimelineRow
}

// TimelineRow is what one step, branch or group of steps does.
type TimelineRow struct {
	Label string
	Note  string // stands after the spans
	Spans []Span
}

// Span is a stretch of time, or a moment.
type Span struct {
	From, To float64
	Activity Activity
}

// Activity is what fills a span. Where spans meet, the later in this list is the one to show.
type Activity uint8

// The activities.
const (
	Waiting Activity = iota
	Queueing
	WithSlack
	OnCriticalPath
	Attempting
	Reviewing
	Saving
	Refused
	FalseAlarm
	FlaggedFailure
	FlaggedReview
	MissedFailure
	MissedReview
	Restarting
	Activities // how many there are
)

// String is the activity's name in a legend.
func (a Activity) String() string {
	return [...]string{
		"wait", "queue", "can slip", "critical", "attempt", "review", "checkpoint",
		"refused", "false alarm", "flagged", "review flags", "missed", "review misses", "restart",
	}[a]
}

// An ActivitySet says which activities occur.
type ActivitySet [Activities]bool

// List has them in their order.
func (occurs ActivitySet) List() (activities []Activity) {
	for activity := range Activities {
		if occurs[activity] {
			activities = append(activities, activity)
		}
	}
	return activities
}

// Legend lists the activities that occur.
func (t Timeline) Legend() []Activity {
	var occurs ActivitySet
	for _, row := range t.Rows {
		for _, span := range row.Spans {
			occurs[span.Activity] = true
		}
	}
	return occurs.List()
}

// A Railway lays a stream's stages out on tracks, so that those that run side by side are seen to.
type Railway struct {
	Stops  []Stop // from left to right
	Rails  []Rail
	Tracks int
}

// A Stop is a stage, or a gate: the start, a checkpoint or the end, which all tracks pass through.
type Stop struct {
	Stage int // for a gate, the stage before it, or -1
	Gate  bool
	Track int
}

// A Rail runs from one stop to a later one that waits for it.
type Rail struct{ From, To, Track int }

// Railway puts a chain on one track, and opens more where a rail must pass other stops.
func (s Stream) Railway() Railway {
	r := Railway{Stops: []Stop{{Stage: -1, Gate: true}}, Tracks: 1}
	stopOf := make([]int, len(s.Stages))
	gate := 0
	var loose []int // the stops that nothing waits for yet
	for i, stage := range s.Stages {
		var awaited []int
		for _, before := range stage.Awaits {
			awaited = append(awaited, stopOf[before])
		}
		if awaited == nil {
			awaited = []int{gate}
		}
		stopOf[i] = r.add(Stop{Stage: i}, awaited)
		loose = slices.DeleteFunc(loose, func(stop int) bool { return slices.Contains(awaited, stop) })
		loose = append(loose, stopOf[i])
		if stage.Checkpoint || i == len(s.Stages)-1 {
			gate = r.add(Stop{Stage: i, Gate: true}, loose)
			loose = nil
		}
	}
	return r
}

// add puts a stop on the topmost of the rails that lead to it, and returns its index.
func (r *Railway) add(stop Stop, awaited []int) int {
	to := len(r.Stops)
	var tracks []int
	for _, from := range slices.Compact(slices.Sorted(slices.Values(awaited))) {
		track := r.trackFrom(from)
		r.Rails = append(r.Rails, Rail{from, to, track})
		r.Tracks = max(r.Tracks, track+1)
		tracks = append(tracks, track)
	}
	if !stop.Gate {
		stop.Track = slices.Min(tracks)
	}
	r.Stops = append(r.Stops, stop)
	return to
}

// trackFrom finds a track that is clear from a stop onward: its own, if it can.
func (r *Railway) trackFrom(stop int) int {
	taken := make([]bool, r.Tracks+1)
	for _, rail := range r.Rails {
		taken[rail.Track] = taken[rail.Track] || rail.To > stop
	}
	if own := r.Stops[stop].Track; !taken[own] {
		return own
	}
	return slices.Index(taken, false)
}

// Until leaves out the spans that end after a time. The axis stays as it is.
func (t Timeline) Until(time float64) Timeline {
	t.Rows = slices.Clone(t.Rows)
	for i, row := range t.Rows {
		t.Rows[i].Spans = slices.DeleteFunc(slices.Clone(row.Spans), func(s Span) bool { return s.To > time+1e-9 })
	}
	return t
}
