package doc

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
