package receive

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"

	"github.com/agentodds/agentodds/internal/safefile"
)

// A Key makes the digests of arguments. Without it, nobody can test a guess at what they were.
type Key []byte

// NewKey lasts as long as the process.
func NewKey() Key { return Key(rand.Text()) }

// KeyIn returns the key that is kept in a folder, and makes both the first time.
func KeyIn(dataDir string) (Key, error) {
	path := filepath.Join(dataDir, "receive_key")
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, err
	}
	key, err := safefile.ReadOrCreate(path, func() ([]byte, error) { return NewKey(), nil })
	if err == nil && len(key) < len(NewKey()) {
		return nil, errors.New(path + " is too short to be a key; delete it")
	}
	return key, err
}

func (k Key) digest(arguments string) string {
	const bytes = 8
	sum := hmac.New(sha256.New, k)
	sum.Write([]byte(arguments))
	return hex.EncodeToString(sum.Sum(nil)[:bytes])
}
