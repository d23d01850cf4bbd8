package receive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/agentodds/agentodds/internal/text"
)

const protobufType, jsonType = "application/x-protobuf", "application/json"

// An encoding is that of a request, and so of its answer. It has no media type if it is neither of OTLP's.
type encoding struct{ mediaType string }

func encodingOf(request *http.Request) encoding {
	mediaType, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type")) // a bad one is none of the two
	if mediaType != protobufType && mediaType != jsonType {
		return encoding{}
	}
	return encoding{mediaType}
}

func (e encoding) isProtobuf() bool { return e.mediaType == protobufType }

// unpacked returns the body as it was before its Content-Encoding.
func unpacked(body []byte, request *http.Request) ([]byte, error) {
	switch packing := strings.ToLower(request.Header.Get("Content-Encoding")); packing {
	case "", "identity":
		return body, nil
	case "gzip":
		plain, err := gzip.NewReader(bytes.NewReader(body))
		if err != nil {
			return nil, refuse(http.StatusBadRequest, "the body is not gzip: %w", err)
		}
		return readLimited(plain)
	default:
		return nil, refuse(http.StatusUnsupportedMediaType, "the Content-Encoding must be gzip or none, not %q", text.Shorten(packing, 60))
	}
}

func readLimited(in io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(in, mostBodyBytes+1))
	switch {
	case len(body) > mostBodyBytes:
		return nil, tooLarge("is larger than the limit of %s MiB", fmt.Sprint(mostBodyBytes>>20))
	case errors.Is(err, errNoRoom):
		return nil, refusal{http.StatusServiceUnavailable, err}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusServiceUnavailable, "the body did not come within %v", longestRequest)
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "the body is damaged: %w", err)
	}
	return body, nil
}

// The answers are written by hand, since the packages that have their types bring all of gRPC.

// writeAcceptance writes an Export…ServiceResponse. Only spans are ever rejected.
func (e encoding) writeAcceptance(w http.ResponseWriter, b batch) {
	const partialSuccess, rejectedSpans, errorMessage = 1, 1, 2
	if b.reason == nil {
		e.write(w, http.StatusOK, nil, "{}")
		return
	}
	partial := protowire.AppendVarint(protowire.AppendTag(nil, rejectedSpans, protowire.VarintType), uint64(b.rejected))
	partial = appendField(partial, errorMessage, []byte(b.reason.Error()))
	var count string
	if b.rejected > 0 {
		count = fmt.Sprintf(`"rejectedSpans":"%d",`, b.rejected)
	}
	inJSON := fmt.Sprintf(`{"partialSuccess":{%s"errorMessage":%s}}`, count, quoted(b.reason.Error()))
	e.write(w, http.StatusOK, appendField(nil, partialSuccess, partial), inJSON)
}

// writeRefusal writes a google.rpc.Status.
func (e encoding) writeRefusal(w http.ResponseWriter, r refusal) {
	const message = 2
	switch r.status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "5")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", http.MethodPost)
	}
	words := text.Clean(r.Error())
	e.write(w, r.status, appendField(nil, message, []byte(words)), `{"message":`+quoted(words)+`}`)
}

func (e encoding) write(w http.ResponseWriter, status int, inProtobuf []byte, inJSON string) {
	mediaType, body := jsonType, []byte(inJSON)
	if e.isProtobuf() {
		mediaType, body = protobufType, inProtobuf
	}
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // a sender that has gone sends again
}

func appendField(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

func quoted(words string) string {
	written, _ := json.Marshal(words) // text always encodes
	return string(written)
}
