package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/internal/text"
	"github.com/agentodds/agentodds/tui"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// A session is one dashboard or one command.
type session struct {
	*Server
	client     ssh.Session
	connection *connection
	transport  *gossh.ServerConn
	resizes    <-chan terminal.Size

	key string // the fingerprint of the key that was proved; "" for a guest
	log *slog.Logger
	end context.CancelCauseFunc
}

// handle runs a session until it is done, or open ends.
func (s *session) handle(open context.Context) {
	if key := s.client.PublicKey(); key != nil {
		s.key = gossh.FingerprintSHA256(key)
	}
	s.log = s.Log.With("user", text.Shorten(s.client.User(), 40), "key", s.key, "from", s.client.RemoteAddr().String())
	ctx, end := context.WithCancelCause(open)
	s.end = end
	defer end(nil)
	// A client that does not take its last bytes is cut off.
	finished := make(chan struct{})
	defer close(finished)
	context.AfterFunc(ctx, func() {
		select {
		case <-finished:
		case <-time.After(s.limits.grace):
			_ = s.connection.Close()
		}
	})
	done, err := s.track(s)
	if err == nil {
		defer done()
		err = s.run(ctx)
	}
	if cause := context.Cause(ctx); cause != nil && !errors.Is(cause, context.Canceled) {
		err = cause
	}
	end(nil)
	_ = s.client.Exit(s.report(err))
}

// report tells the client and the log how the session ended, and returns its status.
func (s *session) report(err error) int {
	if err == nil {
		s.log.Info("session ended")
		return 0
	}
	if crash, ok := errors.AsType[*terminal.Panic](err); ok {
		s.log.Error("panic", "cause", crash.Cause, "stack", crash.Stack)
		err = errors.New("an internal error ended this session; the server's log has the details")
	} else {
		s.log.Info("session ended", "reason", err)
	}
	fmt.Fprintln(s.client.Stderr(), "agentodds:", text.Clean(err.Error()))
	if errors.Is(err, errStopping) {
		return 0
	}
	return 2
}

func (s *session) run(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &terminal.Panic{Cause: fmt.Sprint(cause), Stack: string(debug.Stack())}
		}
	}()
	user, command := s.client.User(), s.client.RawCommand()
	_, _, hasTerminal := s.client.Pty()
	switch guest := s.key == ""; {
	case guest && (user != watcherName || !s.Audience || command != ""):
		return errors.New("the audience can only watch")
	case !guest && !s.keys.allows(s.client.PublicKey()): // its connection may be older than the removal
		return errRevoked
	case command == "" && !hasTerminal && (user == presenterName || user == watcherName):
		return errors.New("this needs a terminal: use ssh -t")
	}
	s.log.Info("session began", "command", text.Shorten(command, 80))
	switch {
	case command == "" && user == presenterName:
		return s.present(ctx)
	case command == "" && user == watcherName:
		return s.watch(ctx)
	}
	return s.private(ctx, command == "" && hasTerminal)
}

func (s *session) private(ctx context.Context, dashboard bool) error {
	releaseOwn, err := s.seats.take("sessions for the key "+s.key, s.limits.privateByKey)
	if err != nil {
		return err
	}
	defer releaseOwn()
	release, err := s.seats.take("private sessions", s.limits.private)
	if err != nil {
		return err
	}
	defer release()
	if !dashboard {
		return s.command(ctx)
	}
	model := tui.New(s.options(ctx))
	defer model.Close()
	return s.show(ctx, model)
}

// options are what this user's dashboard may do.
func (s *session) options(ctx context.Context) tui.Options {

	options := tui.Options{Project: new(s.forUser(s.Project)), Look: s.look(), Files: s.files, MaxTasks: s.limits.guestTasks}
	if s.key == "" {
		options.Context = s.queue.Behind(ctx)
		options.MaxEvents = s.limits.guestEvents
		options.Refuse = s.limits.checkForGuest
	} else {
		options.Save, options.MaxTasks = s.save, s.limits.tasks
	}
	return options
}

// look goes by what the client says of itself. It never waits for an answer.
func (s *session) look() tui.Look {
	env := map[string]string{}
	for _, pair := range s.client.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	name := env["TERM"]
	return tui.Look{
		Profile: terminal.Profile(func(variable string) string { return env[variable] }),
		ASCII:   name == "dumb" || name == "ansi" || terminal.IsVT(name),
	}
}

// show runs a model on the client's terminal.
func (s *session) show(ctx context.Context, model tea.Model) error {
	defer s.connection.beginSession()()
	idle := time.AfterFunc(s.limits.idle, func() { s.end(fmt.Errorf("closed after %s with nothing happening", s.limits.idle)) })
	defer idle.Stop()
	client := activityReporter{s.client, func() { idle.Reset(s.limits.idle) }}
	pty, _, _ := s.client.Pty()
	size := terminal.Bounded(pty.Window.Width, pty.Window.Height)
	return terminal.Run(ctx, terminal.Terminal{In: client, Out: client, Name: pty.Term, Size: size, Resizes: s.resizes}, s.wrap(model))
}

// activityReporter reports each read and write.
type activityReporter struct {
	io.ReadWriter
	report func()
}

func (b activityReporter) Read(p []byte) (int, error) {
	n, err := b.ReadWriter.Read(p)
	if n > 0 {
		b.report()
	}
	return n, err
}

func (b activityReporter) Write(p []byte) (int, error) {
	b.report()
	return b.ReadWriter.Write(p)
}

// A channel screens a session's requests before the SSH library sees them. The
// library keeps every variable that it is sent, and blocks on a resize that
// nobody has read.
type channel struct {
	gossh.NewChannel
	resizes chan terminal.Size // holds the newest
	closed  context.CancelFunc
}

func (s *Server) openChannel(srv *ssh.Server, conn *gossh.ServerConn, request gossh.NewChannel, ctx ssh.Context) {
	c := ctx.Value(connectionKey{}).(*connection)
	defer c.countChannels(-1)
	if c.countChannels(1) > s.limits.channels {
		_ = request.Reject(gossh.ResourceShortage, fmt.Sprintf("the limit of %d sessions on one connection is reached", s.limits.channels))
		return
	}
	open, closed := context.WithCancel(s.base)
	defer closed()
	ch := &channel{request, make(chan terminal.Size, 1), closed}
	handler := func(client ssh.Session) {
		(&session{Server: s, client: client, connection: c, transport: conn, resizes: ch.resizes}).handle(open)
	}
	ssh.DefaultSessionHandler(&ssh.Server{Handler: handler, PtyHandler: srv.PtyHandler}, conn, ch, ctx)
}

func (c *channel) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	accepted, requests, err := c.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	passed := make(chan *gossh.Request)
	go func() {
		defer close(passed)
		defer c.closed()
		c.screen(requests, passed)
	}()
	return accepted, passed, nil
}

func (c *channel) screen(requests <-chan *gossh.Request, passed chan<- *gossh.Request) {
	const mostVariables, longestPayload = 64, 4096
	variables := 0
	for r := range requests {
		if r.Type == "env" {
			variables++
		}
		switch {
		case r.Type == "window-change":
			_ = r.Reply(c.resize(r.Payload), nil)
		case len(r.Payload) > longestPayload:
			_ = r.Reply(false, nil)
		case r.Type == "pty-req", r.Type == "shell", r.Type == "exec", r.Type == "env" && variables <= mostVariables:
			passed <- r
		default:
			_ = r.Reply(false, nil)
		}
	}
}

func (c *channel) resize(payload []byte) bool {
	var window struct{ Columns, Rows, Width, Height uint32 }
	if gossh.Unmarshal(payload, &window) != nil {
		return false
	}
	select {
	case <-c.resizes:
	default:
	}
	c.resizes <- terminal.Bounded(int(window.Columns), int(window.Rows))
	return true
}
