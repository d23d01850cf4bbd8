package serve

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"
	gossh "golang.org/x/crypto/ssh"

	"github.com/agentodds/agentodds/internal/budget"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/study"
	"github.com/agentodds/agentodds/internal/termtest"
	"github.com/agentodds/agentodds/scenarios"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() gossh.Signer {
	_, private, _ := ed25519.GenerateKey(nil)
	return must(gossh.NewSignerFromKey(private))
}

func line(key gossh.Signer) string { return string(gossh.MarshalAuthorizedKey(key.PublicKey())) }

// A rig is a server on loopback that lets two keys in.
type rig struct {
	*Server
	t             testing.TB
	address       string
	first, second gossh.Signer
	logged        *lockedBuffer
	stop          func()
}

type lockedBuffer struct {
	mu sync.Mutex
	b  bytes.Buffer
}

func (l *lockedBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.Write(p)
}

func (l *lockedBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.String()
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func newRig(t testing.TB, adjust ...func(*Server)) *rig {
	return startRig(t, t.TempDir(), newKey(), newKey(), adjust...)
}

func startRig(t testing.TB, data string, first, second gossh.Signer, adjust ...func(*Server)) *rig {
	r := &rig{t: t, first: first, second: second, logged: &lockedBuffer{}}
	keys := filepath.Join(t.TempDir(), "keys")
	writeFile(t, keys, line(r.first)+line(r.second))
	ctx, cancel := context.WithCancel(budget.With(context.Background(), study.SmallBudget))
	r.Server = must(New(ctx, Config{
		Project: project.Of(must(scenarios.Builtin(scenarios.Default))), AuthorizedKeys: keys, Data: data, Library: t.TempDir(),
		Log: slog.New(slog.NewTextHandler(r.logged, nil)),
	}))
	for _, f := range adjust {
		f(r.Server)
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r.address = listener.Addr().String()
	served := make(chan error)
	go func() { served <- r.Serve(ctx, listener) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(r.stop)
	return r
}

func withAudience(s *Server) { s.Audience = true }

// A link is a client's end of a connection, which can stop reading.
type link struct {
	net.Conn
	frozen sync.RWMutex
}

func (l *link) Read(p []byte) (int, error) {
	n, err := l.Conn.Read(p)
	l.frozen.RLock()
	defer l.frozen.RUnlock()
	return n, err
}

type client struct {
	*gossh.Client
	link *link
	t    testing.TB
}

func (r *rig) dial(user string, keys ...gossh.Signer) (*client, error) {
	l := &link{Conn: must(net.Dial("tcp", r.address))}
	conn, channels, requests, err := gossh.NewClientConn(l, r.address, &gossh.ClientConfig{
		User: user, Auth: []gossh.AuthMethod{gossh.PublicKeys(keys...), gossh.Password("guess")},
		HostKeyCallback: func(_ string, _ net.Addr, key gossh.PublicKey) error {
			if gossh.FingerprintSHA256(key) != r.Fingerprint {
				return errors.New("the host key is not the one announced")
			}
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	c := &client{gossh.NewClient(conn, channels, requests), l, r.t}
	r.t.Cleanup(func() { _ = c.Close() })
	return c, nil
}

func (r *rig) as(user string, keys ...gossh.Signer) *client { return must(r.dial(user, keys...)) }

// run gives a command's output, or its error text.
func (c *client) run(command, input string) (string, error) {
	s := must(c.NewSession())
	defer func() { _ = s.Close() }()
	var stdout, stderr bytes.Buffer
	s.Stdin, s.Stdout, s.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := s.Run(command); err != nil {
		return stdout.String(), errors.New(stderr.String() + err.Error())
	}
	return stdout.String(), nil
}

type window struct {
	*termtest.Screen
	*client
	session *gossh.Session
	keys    io.Writer
}

func (c *client) shell(term string, width, height int, out io.Writer) (*gossh.Session, io.Writer) {
	s := must(c.NewSession())
	s.Stdout, s.Stderr = out, out
	keys := must(s.StdinPipe())
	if err := errors.Join(s.RequestPty(term, height, width, nil), s.Shell()); err != nil {
		c.t.Fatal(err)
	}
	return s, keys
}

func (c *client) open(term string, width, height int) *window {
	w := &window{Screen: termtest.New(c.t, width, height), client: c}
	w.session, w.keys = c.shell(term, width, height, w.Screen)
	return w
}

func (c *client) dashboard() *window { return c.dashboardOn("xterm-256color", 100, 30) }

// dashboardOn waits for the first frame. A key that comes before it counts, but
// has no earlier figures for its change to be measured from.
func (c *client) dashboardOn(term string, width, height int) *window {
	w := c.open(term, width, height)
	w.WaitFor("Compare")
	return w
}

// press types keys, and waits for the texts.
func (w *window) press(keys string, texts ...string) *window {
	w.t.Helper()
	must(io.WriteString(w.keys, keys))
	w.WaitFor(texts...)
	return w
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}
