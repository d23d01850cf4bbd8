package serve

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"
)

func (r *rig) silentConnection() net.Conn {
	conn := must(net.Dial("tcp", r.address))
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	r.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// claimant offers a public key whose private half it does not have.
type claimant struct {
	gossh.Signer
	claimed gossh.PublicKey
}

func (c claimant) PublicKey() gossh.PublicKey { return c.claimed }

func TestOnlyProvedKeysGetIn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, user := range []string{"a", "present", "watch"} {
		for _, keys := range [][]gossh.Signer{nil, {newKey()}, {claimant{newKey(), r.first.PublicKey()}}} {
			_, err := r.dial(user, keys...)
			refused(t, err, "handshake failed")
		}
	}
	if out := must(r.as("a", newKey(), r.first).run("", "")); !strings.Contains(out, "81.1%") {
		t.Errorf("without a terminal it printed %q", out)
	}
}

func TestWhichLinesGrantAccess(t *testing.T) {
	t.Parallel()
	key := newKey()
	for options, want := range map[string]bool{
		"": true, "no-port-forwarding,no-X11-forwarding ": true, "restrict,pty ": true, "\ufeff": true,
		`command="true" `: false, `from="127.0.0.1" `: false, "restrict ": false, "no-pty ": false,
		"cert-authority ": false, `expiry-time="20200101" `: false, "# ": false,
		"pty,restrict ": false, "RESTRICT,PTY ": true, "Restrict ": false, "restrict,pty,restrict ": false, "pty,restrict,Pty ": true,
		"no-pty,pty ": true, "pty,NO-PTY ": false, "restrict,pty,no-pty ": false, "restrict,port-forwarding ": false,
		`restrict,pty,Command="true" `: false, `restrict,pty="no" `: false, `no-user-rc="x" `: false, "permitopen ": false,
		`PermitOpen="a:1",permitlisten="2",tunnel="0" `: true, `restrict,permitopen="a,pty,b:1" `: false,
		"verify-required ": false, `principals="a" `: false, `environment="A=b" `: false, "unheard-of ": false,
	} {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, "authorized_keys"), options+strings.TrimSpace(line(key))+" a comment\r\n")
		if got := (keyring{sshDir: dir}).allows(key.PublicKey()); got != want {
			t.Errorf("%q: let in is %v", options, got)
		}
	}
}

func TestRemovingAKeyTakesEffect(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *Server) { s.limits.recheck = 20 * time.Millisecond })
	c := r.as("a", r.first)
	w := c.dashboard()
	writeFile(t, r.AuthorizedKeys, line(r.second))
	refused(t, w.session.Wait(), "status 2")
	_, err := c.run("snapshots", "")
	refused(t, err, "no longer authorised")
	_, err = r.dial("a", r.first)
	refused(t, err, "handshake failed")
}

func TestStartingUp(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	if again := must(New(t.Context(), r.Config)); again.Fingerprint != r.Fingerprint {
		t.Error("the host key changed")
	}
	if mode := must(os.Stat(filepath.Join(r.Data, "host_key"))).Mode().Perm(); mode != 0o600 {
		t.Errorf("the host key's mode is %o", mode)
	}
	_, err := New(t.Context(), Config{SSHDir: t.TempDir(), Log: slog.New(slog.DiscardHandler)})
	refused(t, err, "add one with")
}

func TestTheAudienceCanOnlyWatch(t *testing.T) {
	t.Parallel()
	r := newRig(t, withAudience)
	for _, user := range []string{"a", "present"} {
		_, err := r.dial(user, newKey())
		refused(t, err, "handshake failed")
	}
	for _, keys := range [][]gossh.Signer{nil, {newKey()}} {
		c := r.as("watch", keys...)
		c.dashboard().press("e", "your copy").press("s", "saving is off")
		_, err := c.run("load", "steps = 3")
		refused(t, err, "can only watch")
	}
	if stored := must(os.ReadDir(filepath.Join(r.Data, usersFolder))); len(stored) > 0 {
		t.Errorf("the audience stored %v", stored)
	}
}

func TestThereIsNothingElse(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	c := r.as("a", r.first)
	_, err := c.run("ls", "")
	refused(t, err, "there is no shell")
	_, err = c.Dial("tcp", r.address)
	refused(t, err, "unsupported channel type")
	_, err = c.Listen("tcp", "127.0.0.1:0")
	refused(t, err, "denied")
	refused(t, must(c.NewSession()).RequestSubsystem("sftp"), "failed")
	_, err = r.as("present", r.first).run("", "")
	refused(t, err, "needs a terminal")
}

func TestLimits(t *testing.T) {
	t.Parallel()
	r := newRig(t, withAudience, func(s *Server) {
		s.limits.watchers, s.limits.explorers, s.limits.private, s.limits.privateByKey, s.limits.waiting = 2, 1, 2, 1, 8
	})
	r.as("watch").dashboard().press("e", "your copy").press("/tasks\r\r1e6\r", "at most 100,000 tasks")
	r.as("watch").dashboard().press("e", "limit of 1 private copies")
	r.as("watch").open("xterm", 100, 24).WaitFor("limit of 2 watchers")
	r.as("a", r.first).dashboard()
	r.as("a", r.first).open("xterm", 200, 24).WaitFor("limit of 1 sessions for the key")

	oldest := r.silentConnection()
	must(oldest.Read(make([]byte, 1))) // the server has taken it in
	for range 2 * r.limits.waiting {
		must(r.silentConnection().Read(make([]byte, 1)))
	}
	if _, err := io.ReadAll(oldest); os.IsTimeout(err) {
		t.Error("a full lobby must drop its oldest")
	}
	presenter := r.as("present", r.second)
	presenter.dashboard().WaitFor("1 watching · 1 stepped out")

	var err error
	for range r.limits.channels {
		_, err = presenter.NewSession()
	}
	if rejected, ok := errors.AsType[*gossh.OpenChannelError](err); !ok || !strings.Contains(rejected.Message, "limit of 4") {
		t.Errorf("the fifth channel: %v", err)
	}
}

func TestOnlyTheOwnersKeyPairsGetIn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pair := func(name string, passphrase []byte) gossh.Signer {
		_, private, _ := ed25519.GenerateKey(nil)
		block := must(gossh.MarshalPrivateKey(private, ""))
		if passphrase != nil {
			block = must(gossh.MarshalPrivateKeyWithPassphrase(private, "", passphrase))
		}
		key := must(gossh.NewSignerFromKey(private))
		writeFile(t, filepath.Join(dir, name), string(pem.EncodeToMemory(block)))
		writeFile(t, filepath.Join(dir, name+".pub"), line(key))
		return key
	}
	own, locked, listed := pair("id", nil), pair("locked", []byte("open")), newKey()
	saved, appended, besideANote := newKey(), newKey(), newKey()
	for name, content := range map[string]string{
		"authorized_keys": line(listed), "colleague.pub": line(saved), "id.pub": line(own) + line(appended), "guest.pub": line(besideANote), "guest": "a note",
	} {
		writeFile(t, filepath.Join(dir, name), content)
	}
	allowed, skipped := keyring{sshDir: dir}.read()
	for i, key := range []gossh.Signer{own, locked, listed, saved, appended, besideANote} {
		if got := allowed[gossh.FingerprintSHA256(key.PublicKey())]; got != (i < 3) {
			t.Errorf("key %d: let in is %v", i, got)
		}
	}
	refused(t, errors.Join(skipped...), "colleague.pub:1: its private key is not beside it")
	if !(keyring{file: filepath.Join(dir, "colleague.pub")}).allows(saved.PublicKey()) {
		t.Error("a file that is named grants nothing")
	}
}
