// Package harness runs the commands of a measurement, and keeps its table. Only the command line may import
// it, so that no file and no SSH user can start a command.
package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentodds/agentodds/internal/measure"
	"github.com/agentodds/agentodds/internal/text"
)

// Options say what to run, and where to keep it.
type Options struct {
	measure.Plan
	Commands []string // for the shell, by agent
	Timeout  time.Duration
	Jobs     int
	Table    string // its path
	// HasSeed says that the user chose the plan's seed. Otherwise a table that is carried on keeps its own.
	HasSeed bool
}

// A Harness carries out one measurement.
type Harness struct {
	// Earlier is how many runs the table had when it was opened.
	Earlier int
	// Warnings are complete once Run has returned.
	Warnings []string

	options Options
	table   *table
	// lock guards the measurement.
	lock        sync.Mutex
	measurement *measure.Measurement
	uncosted    [2]int // by agent: the runs since Open that reported no cost
}

// Open starts a measurement, or carries on the one in the table. It runs nothing yet.
func Open(options Options) (*Harness, error) {
	for _, command := range options.Commands {
		if err := checkSyntax(command); err != nil {
			return nil, err
		}
	}
	t, m, err := openTable(options)
	if err != nil {
		return nil, err
	}
	return &Harness{Earlier: m.Runs(), options: options, table: t, measurement: m}, nil
}

// Now is the measurement as it stands. Any goroutine may ask.
func (h *Harness) Now() *measure.Measurement {
	h.lock.Lock()
	defer h.lock.Unlock()
	return h.measurement.Copy()
}

// Run makes runs until the measurement ends, and closes the table. If ctx ends first, so do the commands, and Run returns nil.
func (h *Harness) Run(ctx context.Context) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	results := make(chan result)
	for running := 0; ; running-- {
		for ; running < h.options.Jobs && ctx.Err() == nil; running++ {
			next, ok := h.start()
			if !ok {
				break
			}
			go func() { results <- next.run(ctx) }()
		}
		if running == 0 {
			return cmp.Or(err, h.table.close())
		}
		err = cmp.Or(err, h.end(<-results))
		if err != nil {
			stop()
		}
	}
}

func (h *Harness) start() (job, bool) {
	h.lock.Lock()
	defer h.lock.Unlock()
	slot, ok := h.measurement.Start(time.Now())
	if !ok {
		return job{}, false
	}
	pair := h.measurement.Pair(slot.Pair)
	return job{
		Slot: slot, command: h.options.Commands[slot.Agent], task: h.options.Tasks[pair.Task], trial: pair.Trial,
		timeout: h.options.Timeout, output: h.table.outputOf(slot),
	}, true
}

func (h *Harness) end(r result) error {
	h.lock.Lock()
	defer h.lock.Unlock()
	if r.State != measure.Ended {
		h.measurement.Abandon(r.Slot)
		return r.err
	}
	h.measurement.End(r.Slot, r.Run)
	if r.unread != "" && !slices.ContainsFunc(h.Warnings, func(w string) bool { return strings.HasPrefix(w, r.unread) }) {
		h.Warnings = append(h.Warnings, r.unread+" See "+text.Clean(h.table.outputOf(r.Slot))+".")
	}
	return cmp.Or(h.table.add(r.Slot, *h.measurement.Pair(r.Pair)), r.err, h.checkCost(r))
}

// checkCost ends a measurement whose limit on cost has too little to go by: most of a command's runs give none.
func (h *Harness) checkCost(r result) error {
	const leastUncosted = 3
	if h.options.MaxCost == 0 || r.Cost != nil {
		return nil
	}
	h.uncosted[r.Agent]++
	if h.uncosted[r.Agent] < max(leastUncosted, h.measurement.Tallies[r.Agent].Cost.N+1) {
		return nil
	}
	return fmt.Errorf(`--max-cost cannot be kept, since %d runs of %s have given no cost: end its output with a line such as {"cost": 0.02}; see %s`,
		h.uncosted[r.Agent], quote(h.options.Commands[r.Agent]), h.table.outputOf(r.Slot))
}
