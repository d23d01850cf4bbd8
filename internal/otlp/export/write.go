// Package export writes simulated tasks as OpenTelemetry traces, in OTLP/JSON Lines.
package export

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/runs"
)

// Options say how tasks become traces.
type Options struct {
	// Service names the service and the agent.
	Service string
	// KeepClean is the share of the tasks without a hop that are written.
	KeepClean float64
	// Start is when the first task begins, and Every the time from one start to the next.
	// Under load, Start is when the run begins, and each task starts as it arrives.
	Start time.Time
	Every time.Duration
	// Progress, if set, is told now and then how many tasks have been simulated.
	Progress func(tasks int)
}

// Counts say how many tasks were simulated, and how many written.
type Counts struct{ Simulated, Written int }

// Write writes a line for each task that is kept. The same settings and options
// give the same bytes.
func Write(ctx context.Context, out io.Writer, settings engine.Settings, options Options) (Counts, error) {
	w := newWriter(settings, options)
	buffered := bufio.NewWriterSize(out, 64<<10)
	encoder := jsontext.NewEncoder(buffered, jsontext.AllowInvalidUTF8(true))
	var counts Counts
	for task := range engine.Tasks(settings) {
		if err := ctx.Err(); err != nil {
			return counts, err
		}
		counts.Simulated++
		if counts.Simulated%100 == 0 && options.Progress != nil {
			options.Progress(counts.Simulated)
		}
		// Drawn for every task, so that a sample is a part of the whole file.
		id, draw := fmt.Sprintf("%016x%016x", w.random.Uint64(), w.random.Uint64()), w.random.Float64()
		if task.Hops == 0 && draw >= options.KeepClean {
			continue
		}
		line, err := w.request(task, id)
		if err == nil {
			err = json.MarshalEncode(encoder, line)
		}
		if err != nil {
			return counts, errors.Join(err, buffered.Flush())
		}
		counts.Written++
	}
	return counts, buffered.Flush()
}

type writer struct {
	Options
	random *rand.Rand
	// batch sets this simulation's task ids apart from any other's.
	batch string
	// By step: its name, and how many of its branches must pass.
	steps   []string
	quorums []int
}

// Keys after this one count only where they are set, so that a new key changes no ids.
const lastKeyAlwaysInIDs = engine.TaskSpread

// newWriter seeds the ids from all that makes one simulation differ from
// another, so that the traces of two never merge in a backend.
func newWriter(settings engine.Settings, options Options) *writer {
	w := &writer{Options: options, steps: stepNames(settings), quorums: quorums(settings)}
	identity := fmt.Append(nil, options.Service, options.Start.UnixNano(), options.Every, w.steps, settings.NamedSteps())
	for _, key := range engine.Keys() {
		switch value := settings.Get(key); {
		case key <= lastKeyAlwaysInIDs:
			identity = fmt.Append(identity, " ", value)
		case value != key.Info().Default:
			identity = fmt.Appendf(identity, " %s=%v", key, value)
		}
	}
	seed := sha256.Sum256(identity)
	w.random = rand.New(rand.NewChaCha8(seed))
	w.batch = fmt.Sprintf("%x", seed[:4])
	return w
}

func stepNames(settings engine.Settings) []string {
	names := make([]string, int(settings.Get(engine.Steps)))
	copy(names, settings.Labels())
	for i := range names {
		names[i] = cmp.Or(settings.StepAt(i).Name, names[i], fmt.Sprint("step-", i+1))
	}
	return names
}

func quorums(settings engine.Settings) []int {
	all := make([]int, int(settings.Get(engine.Steps)))
	for i := range all {
		quorum, own := settings.StepAt(i).Own[engine.Quorum]
		if !own {
			quorum = settings.Get(engine.Quorum)
		}
		if quorum == engine.Unset {
			quorum = engine.Quorum.Info().Max
		}
		all[i] = int(quorum)
	}
	return all
}

var errTooLate = errors.New("the simulated clock passes the year 2262, which a span's time cannot hold; " +
	"shorten the attempts, the waits or --every")

func (w *writer) request(task engine.Task, traceID string) (*request, error) {
	every := w.Every
	if task.Arrival > 0 {
		every = 0
	}
	offset := float64(task.Number-1)*float64(every) + task.Arrival*1e9
	if float64(w.Start.UnixNano())+offset+(task.Seconds+1)*1e9 >= math.MaxInt64 {
		return nil, errTooLate
	}
	start := w.Start.UnixNano() + int64(task.Number-1)*int64(every) + int64(task.Arrival*1e9)
	t := &tracer{writer: w, id: traceID, clock: clock{start: start}}
	var r request
	resource := &r.ResourceSpans[0]
	resource.Resource.Attributes = []attribute{stringAttribute("service.name", w.Service)}
	if w.KeepClean < 1 {
		resource.Resource.Attributes = append(resource.Resource.Attributes, doubleAttribute(runs.AttrKeepClean, w.KeepClean))
	}
	resource.ScopeSpans[0].Scope.Name = "agentodds"
	resource.ScopeSpans[0].Spans = t.trace(task)
	return &r, nil
}
