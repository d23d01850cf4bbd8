package serve

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gossh "golang.org/x/crypto/ssh"

	"github.com/agentodds/agentodds/internal/text"
)

// A keyring says who gets in. It reads its files anew each time, so a key that
// is removed stops working at once.
type keyring struct {
	file   string // or, if that is empty:
	sshDir string
}

func (k keyring) files() []string {
	if k.file != "" {
		return []string{k.file}
	}
	files := []string{filepath.Join(k.sshDir, "authorized_keys")}
	entries, _ := os.ReadDir(k.sshDir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".pub" {
			files = append(files, filepath.Join(k.sshDir, entry.Name()))
		}
	}
	return files
}

// read returns the fingerprints that are let in, and why any line or file is not.
func (k keyring) read() (allowed map[string]bool, skipped []error) {
	allowed = map[string]bool{}
	for _, file := range k.files() {
		data, err := os.ReadFile(file)
		if err != nil && (k.file != "" || !errors.Is(err, fs.ErrNotExist)) {
			skipped = append(skipped, err)
		}
		data, _ = io.ReadAll(text.Decode(bytes.NewReader(data)))
		for i, line := range strings.Split(string(data), "\n") {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' {
				continue
			}
			key, err := parseKeyLine(line)
			if err == nil && k.file == "" && filepath.Ext(file) == ".pub" {
				err = checkIsOwn(key, strings.TrimSuffix(file, ".pub"))
			}
			if err != nil {
				skipped = append(skipped, fmt.Errorf("%s:%d: %w", file, i+1, err))
			} else {
				allowed[gossh.FingerprintSHA256(key)] = true
			}
		}
	}
	return allowed, skipped
}

func (k keyring) allows(key gossh.PublicKey) bool {
	allowed, _ := k.read()
	return allowed[gossh.FingerprintSHA256(key)]
}

func parseKeyLine(line string) (gossh.PublicKey, error) {
	key, _, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return nil, errors.New("not a public key in OpenSSH's one-line form")
	}
	if _, isCertificate := key.(*gossh.Certificate); isCertificate {
		return nil, errors.New("certificates are not checked here, so it grants nothing")
	}
	return key, checkOptions(options)
}

// checkIsOwn tells the owner's public key from a colleague's that was saved in the same folder.
func checkIsOwn(key gossh.PublicKey, privateFile string) error {
	data, _ := os.ReadFile(privateFile) // what cannot be read is no private key
	block, _ := pem.Decode(data)
	isOwn := block != nil && strings.HasSuffix(block.Type, "PRIVATE KEY")
	// OpenSSH's form has the public key in the clear, even under a passphrase or for a hardware key.
	if isOwn && block.Type == "OPENSSH PRIVATE KEY" {
		isOwn = bytes.Contains(block.Bytes, key.Marshal())
	}
	if !isOwn {
		return errors.New("its private key is not beside it, so it grants nothing; to let it in, add it to authorized_keys")
	}
	return nil
}

// honoured are the options that hold here whether or not they are given, since
// nothing is forwarded and no program is run.
var honoured = []string{
	"no-agent-forwarding", "no-port-forwarding", "no-user-rc", "no-x11-forwarding",
	"agent-forwarding", "port-forwarding", "user-rc", "x11-forwarding",
	"permitopen=", "permitlisten=", "tunnel=",
}

// checkOptions reads options as OpenSSH does: in any case, and with a later one
// overriding an earlier. It fails if they leave a limit that is not enforced here.
func checkOptions(options []string) error {
	forbidsTerminal := "" // the option that does
	for _, option := range options {
		switch name := strings.ToLower(strings.SplitAfter(option, "=")[0]); {
		case name == "restrict", name == "no-pty":
			forbidsTerminal = name
		case name == "pty":
			forbidsTerminal = ""
		case !slices.Contains(honoured, name):
			return fmt.Errorf("the option %q is not enforced here, so the line grants nothing", strings.TrimSuffix(name, "="))
		}
	}
	if forbidsTerminal != "" {
		return fmt.Errorf("the option %q forbids a terminal, so the line grants nothing; put pty after it to allow one", forbidsTerminal)
	}
	return nil
}

func newHostKey() ([]byte, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := gossh.MarshalPrivateKey(private, "agentodds")
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(block), nil
}
