// Package serve offers the dashboard over SSH: one for each user, and a room in
// which watchers follow a presenter.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"
	gossh "golang.org/x/crypto/ssh"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/parallel"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/safefile"
	"github.com/agentodds/agentodds/tui"
)

// The user names that lead to the room.
const (
	presenterName = "present"
	watcherName   = "watch"
)

// Config is what the owner chooses.
type Config struct {
	Project        project.Project
	AuthorizedKeys string // if empty, the keys in SSHDir are used
	SSHDir         string
	Data           string
	Library        string
	Audience       bool // anyone may watch
	Log            *slog.Logger
}

// Server is an SSH server that runs nothing but the dashboard and its commands.
type Server struct {
	Config
	Fingerprint string // of the host key

	base                 context.Context // has the values of the context of New, and never ends
	limits               limits
	keys                 keyring
	ssh                  *ssh.Server
	lobby                lobby
	seats                seats
	room                 *room
	reading, readingRuns readLock
	queue                *parallel.Queue
	stores               sync.Mutex // one write at a time keeps the quotas true
	wrap                 func(tea.Model) tea.Model

	mu       sync.Mutex
	sessions map[*session]bool
	stopping bool
	running  sync.WaitGroup
}

// New checks the configuration, and makes the data folder and the host key if
// they are new.
func New(ctx context.Context, config Config) (*Server, error) {
	s := &Server{
		Config: config, base: context.WithoutCancel(ctx), limits: defaultLimits, keys: keyring{config.AuthorizedKeys, config.SSHDir},
		reading: make(readLock, 1), readingRuns: make(readLock, 1), queue: parallel.NewQueue(),
		sessions: map[*session]bool{}, wrap: func(m tea.Model) tea.Model { return m },
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(s.Data, usersFolder), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	clearStale(s.Data)
	key, err := safefile.ReadOrCreate(filepath.Join(s.Data, "host_key"), newHostKey)
	if err != nil {
		return nil, fmt.Errorf("cannot use the host key: %w", err)
	}
	s.ssh, err = wish.NewServer(wish.WithHostKeyPEM(key), s.configure)
	if err != nil {
		return nil, fmt.Errorf("cannot use the host key in %s: %w", s.Data, err)
	}
	s.Fingerprint = gossh.FingerprintSHA256(s.ssh.HostSigners[0].PublicKey())
	state, err := tui.Still(ctx, s.Project)
	s.room = &room{scene: &scene{state: state, replaced: make(chan struct{})}}
	return s, err
}

func (s *Server) check() error {
	allowed, skipped := s.keys.read()
	for _, err := range skipped {
		s.Log.Warn("key skipped", "reason", err)
	}
	if len(allowed) == 0 {
		file := s.keys.files()[0]
		return fmt.Errorf("no usable public key in %s, so nobody could get in; add one with `cat KEY.pub >> %s` (ssh-keygen makes one), or name a file with --authorized-keys", file, file)
	}
	if s.Library != "" {
		if _, err := os.ReadDir(s.Library); err != nil {
			return fmt.Errorf("cannot read the library: %w", err)
		}
	}
	if s.Project.Settings.Get(engine.TaskCount) > float64(s.limits.tasks) {
		return fmt.Errorf("tasks must be at most %s on a server", numfmt.Count(s.limits.tasks))
	}
	return nil
}

// connectionKey finds a connection in its context, which is the only thing
// that the SSH library hands from the one callback to the other.
type connectionKey struct{}

func (s *Server) configure(srv *ssh.Server) error {
	srv.ConnCallback = func(ctx ssh.Context, conn net.Conn) net.Conn {
		c := s.lobby.admit(conn)
		ctx.SetValue(connectionKey{}, c)
		return c
	}
	srv.PublicKeyHandler = func(_ ssh.Context, key ssh.PublicKey) bool { return s.keys.allows(key) }
	srv.ServerConfigCallback = func(ssh.Context) *gossh.ServerConfig {
		return &gossh.ServerConfig{
			MaxAuthTries: 20, // an agent may offer many keys
			NoClientAuth: s.Audience,
			NoClientAuthCallback: func(meta gossh.ConnMetadata) (*gossh.Permissions, error) {
				if meta.User() != watcherName {
					return nil, errors.New("a key is needed")
				}
				return &gossh.Permissions{}, nil
			},
		}
	}
	srv.ConnectionFailedCallback = func(conn net.Conn, err error) {
		s.Log.Info("sign-in failed", "from", conn.RemoteAddr().String(), "reason", err)
	}
	// With no other handlers, forwarding and subsystems are refused.
	srv.ChannelHandlers = map[string]ssh.ChannelHandler{"session": s.openChannel}
	srv.RequestHandlers = map[string]ssh.RequestHandler{}
	return nil
}

// Serve runs until ctx ends, and then restores every client's terminal.
func (s *Server) Serve(ctx context.Context, listener net.Listener) (err error) {
	s.lobby.most = s.limits.waiting
	s.lobby.timeout = s.limits.handshake
	failed := make(chan error, 1)
	go func() { failed <- s.ssh.Serve(listener) }()
	recheck := time.NewTicker(s.limits.recheck)
	defer recheck.Stop()
	for ctx.Err() == nil && err == nil {
		select {
		case <-ctx.Done():
		case err = <-failed:
		case <-recheck.C:
			s.endRevoked()
		}
	}
	_ = listener.Close()
	s.stop()
	return err
}

func (s *Server) endRevoked() {
	allowed, _ := s.keys.read()
	s.mu.Lock()
	defer s.mu.Unlock()
	for session := range s.sessions {
		if session.key != "" && !allowed[session.key] {
			session.end(errRevoked)
		}
	}
}

var (
	errRevoked  = errors.New("your key is no longer authorised")
	errStopping = errors.New("the server is shutting down")
)

func (s *Server) stop() {
	s.Log.Info("shutting down")
	s.lobby.dropAll()
	s.mu.Lock()
	s.stopping = true
	for session := range s.sessions {
		session.end(errStopping)
	}
	s.mu.Unlock()
	s.running.Wait()
	// Clients hang up once they have their last bytes; closing first could lose those.
	brief, cancel := context.WithTimeout(context.Background(), s.limits.grace/3)
	defer cancel()
	_ = s.ssh.Shutdown(brief)
	_ = s.ssh.Close()
	s.lobby.dropAll()
}

// track lets the server end a session, and wait for it.
func (s *Server) track(session *session) (done func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopping {
		return nil, errStopping
	}
	s.sessions[session] = true
	s.running.Add(1)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.sessions, session)
		s.running.Done()
	}, nil
}
