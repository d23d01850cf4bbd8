package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/scenarios"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// Model is one dashboard. Close it when its program has ended.
type Model struct {
	options Options
	state   State
	private private
	display display

	next       scene.Draft // the newest settings, which may not be on screen yet
	undo, redo []scene.Draft
	backstage  backstage
	dragging   *drag

	worker    *engine.Worker
	asked     question
	edits     int
	submitted []submission // still to be answered, and the one on screen
	answered  int

	frame *frame // on screen; nil once it must be drawn again

	// Only engineCtx has the queue priority that Options.Context may carry, since reading and fitting runs is shared between users.
	ctx, engineCtx       context.Context
	cancel, cancelEngine context.CancelFunc
	background           sync.WaitGroup
	firstCmd             tea.Cmd // for Init
	stopWatch            context.CancelFunc
	following            following
	quoting              quoting
	ticking              bool // a view.Tick is on its way
	isClockRunning       bool
	saving               int
	lastReport           int64             // its second, in Unix time
	saved                []engine.Settings // that files hold, or soon will
	savedPins            []scenarios.Pin   // likewise
	quitting             bool
	warned               warning // about unsaved work
}

// private is what only the dashboard's own user sees.
type private struct {
	status, problem notice // status lasts until the next key, problem until it is fixed
	prompt          *prompt
	picker          *picker
	opening         *opening
	badge           string
	hasNotes        bool // for a presenter
	talkBegan       time.Time
}

// A question identifies a request, so that the same one is not submitted twice.
type question struct {
	edits   int
	request engine.Request
	replay  replayNeed
}

type submission struct {
	serial int
	draft  scene.Draft
	// replay is nil unless the screen needs one. It is counted once, beside the keys' goroutine.
	replay func() *project.Replays
}

type reply struct {
	from    *Model
	result  *engine.Result
	serial  int
	replays *project.Replays
}

// New starts a dashboard, and its worker.
func New(options Options) *Model {
	m := &Model{options: options, stopWatch: func() {}}
	m.private = private{hasNotes: options.HasAudience, talkBegan: time.Now()}
	m.engineCtx, m.cancelEngine = context.WithCancel(cmp.Or(options.Context, context.Background()))
	m.ctx, m.cancel = context.WithCancel(budget.With(context.Background(), budget.Share(m.engineCtx)))
	m.worker = engine.NewWorker(m.engineCtx)
	m.display = display{Look: options.Look, width: 80, height: 24}
	if options.Resume != nil {
		m.state = options.Resume.clone()
		m.edit(m.state.scene.Draft)
		m.markSaved(m.next.Settings) // steps that someone else edited are not this user's to lose
		m.markPinsSaved(cmp.Or(m.state.offStage, &m.next).AllPins())
	} else {
		m.state = State{scene: scene.Scene{InModel: true, Contrast: options.Look.Theme == "contrast"}, views: view.NewSet()}
		opened := *cmp.Or(options.Project, new(project.Of(options.Scenario)))
		m.edit(m.draftOf(opened))
		m.state.scene.FocusOnEffective(opened.Settings)
		if opened.ExpectsRuns() {
			m.switchTo(openingView(m.state.views, opened))
		}
		if options.Tour != nil {
			m.firstCmd = m.startTour(options.Tour)
		}
	}
	m.state.scene.Private.IsOwn = true
	m.state.fitTo(m.display)
	m.submit()
	return m
}

// Close stops the dashboard's work, and waits for any file that is being written.
func (m *Model) Close() {
	m.cancel()
	m.cancelEngine()
	m.worker.Close()
	m.background.Wait()
}

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd {
	return tea.Batch(m.awaitReply, m.watch(m.options.Source), m.follow(), m.readTexts(), m.firstCmd)
}

func (m *Model) awaitReply() tea.Msg {
	result, serial, err := m.worker.Next()
	switch {
	case errors.Is(err, engine.ErrClosed):
		return nil
	case err != nil:
		panic(err) // the worker's own, raised where the program can catch it
	}
	return reply{from: m, result: result, serial: serial}
}

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case reply:
		if msg.from != m {
			return m, nil
		}
		if count := m.replayFor(msg); count != nil {
			return m, count
		}
		m.accept(msg)
		cmd = tea.Batch(m.awaitReply, m.finishFit())
	case tea.KeyMsg:
		cmd = m.typed(msg)
	case tea.MouseMsg:
		cmd = m.mouse(msg)
	case tea.WindowSizeMsg:
		m.display.width, m.display.height = msg.Width, msg.Height
		m.state.fitTo(m.display)
		m.frame = nil
	case terminal.Background:
		m.display.learn(msg)
	case terminal.Copied:
		m.say(string(msg))
	case terminal.Copy: // it came back, so no terminal took it
		m.complain(errors.New("nothing was copied: this program gives the dashboard no clipboard"))
	case Badge:
		m.private.badge = string(msg)
	case callback:
		if msg.to == m {
			cmd = msg.apply()
		}
	default:
		return m, nil
	}
	m.submit()
	if _, isAnswer := msg.(reply); isAnswer || !m.waiting() {
		m.frame = nil
		switch msg.(type) {
		case reply, tea.KeyMsg, tea.MouseMsg: // other messages leave the shared state as it is
			m.notifyChanged()
		}
	}
	return m, tea.Batch(cmd, m.follow(), m.play(), m.keepTime(), m.readTexts())
}

func (m *Model) notifyChanged() {
	if m.options.Changed != nil && m.state.scene.Result != nil {
		m.options.Changed(m.state.clone())
	}
}

// waiting reports whether the newest request has had no answer yet. The first
// answer is quick, so the old frame stays until it comes.
func (m *Model) waiting() bool {
	return m.asked.edits != m.edits || m.answered < m.submitted[len(m.submitted)-1].serial
}

// View implements tea.Model.
func (m *Model) View() string {
	if m.frame == nil {
		m.frame = screen{State: &m.state, private: &m.private, display: m.display}.draw()
	}
	return m.frame.text
}

func (m *Model) drawn() *frame {
	m.View()
	return m.frame
}

// edit makes a draft the newest, unless it is refused.
func (m *Model) edit(d scene.Draft) {
	if !m.refuses(d) {
		m.adopt(d)
	}
}

func (m *Model) adopt(d scene.Draft) {
	if limit := float64(m.options.MaxTasks); limit > 0 {
		d = m.withinLimit(d, limit)
	}
	before := m.next
	m.next = d
	m.edits++
	m.leaveModelViews(before)
}

// refuses reports whether Options.Refuse rejects the draft, and shows why.
func (m *Model) refuses(d scene.Draft) bool {
	if m.options.Refuse == nil {
		return false
	}
	err := d.Check(m.options.Refuse)
	if err != nil {
		m.complain(err)
	}
	return err != nil
}

// withinLimit lowers the number of tasks, and says so.
func (m *Model) withinLimit(d scene.Draft, limit float64) scene.Draft {
	lowered := func(s engine.Settings) engine.Settings {
		if s.Get(engine.TaskCount) > limit {
			s, _ = s.With(engine.TaskCount, limit)
			m.complain(fmt.Errorf("this server simulates at most %s tasks, so tasks is set to that", s.Format(engine.TaskCount)))
		}
		return s
	}
	d.Settings = lowered(d.Settings)
	d.Pins = slices.Clone(d.Pins)
	for i := range d.Pins {
		d.Pins[i].Settings = lowered(d.Pins[i].Settings)
	}
	return d
}

func (m *Model) request(d scene.Draft) engine.Request {
	request := d.Request()
	request.MaxEvents = m.options.MaxEvents
	return request
}

func (m *Model) submit() {
	request := m.request(m.next)
	request.Ahead = m.slidesAhead()
	if _, body, _ := m.display.measure(); m.state.hasSidebar(body) {
		request.Profiled = m.state.scene.Keys()
	}
	if asker, ok := m.state.views.Current().(view.Asker); ok {
		asker.Ask(&m.state.scene, m.next, &request)
	}
	q := question{m.edits, request, m.replayNeed()}
	if reflect.DeepEqual(q, m.asked) {
		return
	}
	m.asked = q
	m.submitted = append(m.submitted, submission{m.worker.Submit(request), m.next, q.replay.of(m.next)})
}

func (m *Model) accept(a reply) {
	i := slices.IndexFunc(m.submitted, func(s submission) bool { return s.serial == a.serial })
	m.submitted = m.submitted[i:]
	m.answered = a.serial
	s, d := &m.state.scene, m.submitted[0].draft
	if leftATour := s.OnStage() && !d.OnStage(); leftATour || d.Refits != s.Refits || !d.Project.HasModel() || !s.Project.HasModel() {
		s.Last = nil
	} else if s.Result != nil && !s.Settings.Equal(d.Settings) {
		s.Last = &scene.LastChange{What: describeMove(s.Draft, d), Figures: s.Result.Figures}
	}
	s.Draft = d
	s.Result = a.result
	s.Replays = a.replays
	if !a.result.LacksProfiles() {
		s.Profiled = a.result
	}
	m.state.recordRunNames()
}

// A callback is the message that applies the result of background work in Update.
type callback struct {
	to    *Model
	apply func() tea.Cmd
}

// inBackground runs work at once on a goroutine that Close waits for. What
// work returns is called in Update. A panic is raised again there.
func (m *Model) inBackground(work func() (apply func() tea.Cmd)) tea.Cmd {
	done := make(chan func() tea.Cmd, 1)
	m.background.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- func() tea.Cmd { panic(cause) }
			}
		}()
		done <- work()
	})
	return func() tea.Msg { return callback{m, <-done} }
}

// play sends the next tick to a view that is playing. Nothing ticks otherwise, so an idle dashboard does no work.
func (m *Model) play() tea.Cmd {
	if player, plays := m.state.views.Current().(view.Player); m.ticking || !plays || !player.IsPlaying() {
		return nil
	}
	m.ticking = true
	return tea.Tick(view.TickEvery, func(time.Time) tea.Msg {
		return callback{m, func() tea.Cmd {
			m.ticking = false
			if m.toView(view.Tick{}) && !m.waiting() {
				m.notifyChanged()
			}
			return nil
		}}
	})
}
