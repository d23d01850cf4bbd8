//go:build unix

package main

import (
	"bufio"
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/creack/pty"
	gossh "golang.org/x/crypto/ssh"

	"github.com/agentodds/agentodds/internal/termtest"
)

// binary is the program, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	runtime.KeepAlive(main) // links the program in, so that a change to it is a change to the tests, and no cached result stands
	dir := must(os.MkdirTemp("", "agentodds"))
	binary = filepath.Join(dir, "agentodds")
	_ = os.Setenv("XDG_DATA_HOME", dir) // the tester's own keys stay as they are
	status := 1
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		fmt.Printf("%s%v\n", out, err)
	} else {
		status = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A program runs in a real pseudo-terminal.
type program struct {
	*termtest.Screen
	cmd *exec.Cmd
	pty *os.File
	t   testing.TB
}

func inTerminal(t testing.TB, dir string, width, height int, out io.Writer, argv ...string) (*exec.Cmd, *os.File) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TERM=xterm-256color", "NO_COLOR=", "CI=true", "PS1=prompt> ",
		"TMUX=", "STY=", "DISPLAY=", "WAYLAND_DISPLAY=") // the tester's clipboards stay as they are
	f := must(pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
	go func() { _, _ = io.Copy(out, f) }()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = f.Close()
	})
	return cmd, f
}

func launch(t testing.TB, dir string, argv ...string) *program {
	p := &program{Screen: termtest.New(t, 120, 40), t: t}
	p.cmd, p.pty = inTerminal(t, dir, 120, 40, p.Screen, argv...)
	return p
}

// press types keys, and waits for the texts.
func (p *program) press(keys string, texts ...string) *program {
	p.t.Helper()
	must(p.pty.WriteString(keys))
	p.WaitFor(texts...)
	return p
}

// A server is `agentodds serve` on loopback, and the one key that it lets in.
type server struct {
	cmd     *exec.Cmd
	address string
	dir     string
	key     gossh.Signer
	args    []string
}

func newServer(t testing.TB, args ...string) *server {
	_, private, _ := ed25519.GenerateKey(nil)
	s := &server{dir: t.TempDir(), args: args, key: must(gossh.NewSignerFromKey(private))}
	for name, data := range map[string][]byte{
		"id": pem.EncodeToMemory(must(gossh.MarshalPrivateKey(private, ""))), "id.pub": gossh.MarshalAuthorizedKey(s.key.PublicKey()),
	} {
		if err := os.WriteFile(filepath.Join(s.dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s.start(t)
	return s
}

func (s *server) start(t testing.TB) {
	cmd := exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--data", "data", "--authorized-keys", "id.pub")
	cmd.Args = append(cmd.Args, s.args...)
	cmd.Dir = s.dir
	out := bufio.NewReader(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	s.cmd, s.address = cmd, strings.TrimSuffix(strings.Fields(must(out.ReadString('\n')))[2], ",")
}

func (s *server) session(t testing.TB, user string) *gossh.Session {
	hostKey := must(gossh.ParsePrivateKey(must(os.ReadFile(filepath.Join(s.dir, "data", "host_key")))))
	client := must(gossh.Dial("tcp", s.address, &gossh.ClientConfig{
		User: user, Auth: []gossh.AuthMethod{gossh.PublicKeys(s.key)}, HostKeyCallback: gossh.FixedHostKey(hostKey.PublicKey()),
	}))
	t.Cleanup(func() { _ = client.Close() })
	return must(client.NewSession())
}

// openSSH is a command line that uses the server's key and none of the user's files.
func (s *server) openSSH(words ...string) []string {
	_, port, _ := net.SplitHostPort(s.address)
	return append([]string{"ssh", "-F", "none", "-i", filepath.Join(s.dir, "id"), "-p", port, "-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none",
		"-o", "UserKnownHostsFile=" + filepath.Join(s.dir, "known"), "-o", "StrictHostKeyChecking=accept-new"}, words...)
}

// shell opens a dashboard of 120×40, and returns its keyboard.
func (s *server) shell(t testing.TB, user string, out io.Writer) io.Writer {
	session := s.session(t, user)
	session.Stdout = out
	keys := must(session.StdinPipe())
	if session.RequestPty("xterm-256color", 40, 120, nil) != nil || session.Shell() != nil {
		t.Fatal("no shell")
	}
	return keys
}
