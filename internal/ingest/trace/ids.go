package trace

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash/maphash"
	"math/big"
	"strconv"
	"strings"

	"github.com/agentodds/agentodds/internal/jsonstream"
	"github.com/agentodds/agentodds/internal/lazyjson"
)

// traceName writes a trace id in hex, whether it came as hex or as base64.
func traceName(id string) string {
	if len(id) == base64.StdEncoding.EncodedLen(16) && strings.HasSuffix(id, "==") {
		if raw, err := base64.StdEncoding.DecodeString(id); err == nil {
			return hex.EncodeToString(raw)
		}
	}
	return strings.TrimPrefix(strings.ToLower(id), "0x")
}

// traceNameOf also takes the number that Python has for an id, which is too long for a row's number.
func traceNameOf(id lazyjson.Value) string {
	const fewestDigits, mostDigits = 20, 39
	if !id.IsString() && len(id) >= fewestDigits && len(id) <= mostDigits {
		if number, ok := new(big.Int).SetString(id.Text(), 10); ok {
			return fmt.Sprintf("%032x", number)
		}
	}
	return traceName(id.Text())
}

var idSeed = maphash.MakeSeed()

// spanKey packs a span id into a number; 0 is no span.
func spanKey(id string) uint64 {
	if len(id) == base64.StdEncoding.EncodedLen(8) {
		if raw, err := base64.StdEncoding.DecodeString(id); err == nil {
			id = hex.EncodeToString(raw)
		}
	}
	if id == "" {
		return 0
	}
	if key, err := strconv.ParseUint(strings.TrimPrefix(id, "0x"), 16, 64); err == nil {
		return key
	}
	return maphash.String(idSeed, id)
}

// callKey is the same for each try at one call: it packs the call's id or else
// its tool and arguments. It is 0 where the span has neither.
func (f *fields) callKey() uint32 {
	switch {
	case f.callID != "":
		return uint32(maphash.String(idSeed, f.callID)) | 1
	case f.arguments != 0:
		return uint32(maphash.String(idSeed, f.toolName())) ^ uint32(f.arguments) | 1
	}
	return 0
}

// nanoseconds reads a time of OTLP's, which some writers round to a float.
func nanoseconds(value string) uint64 {
	if n, err := strconv.ParseUint(value, 10, 64); err == nil {
		return n
	}
	return uint64(min(jsonstream.Scalar(value).Amount(), 1<<63))
}
