package lazyjson

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentodds/agentodds/internal/jsonstream"
)

// Digest names a value without showing it. It is the same however the JSON is laid out and its keys are ordered.
func (v Value) Digest() string {
	canonical := jsontext.Value(v).Clone()
	_ = canonical.Canonicalize(jsonstream.Lenient, jsontext.CanonicalizeRawInts(false)) // if it has no such form, it goes as written
	return Digest(string(canonical))
}

// Digest names a text without showing it.
func Digest(text string) string {
	const bytes = 6 // so that a million tasks are unlikely to share a name
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytes])
}
