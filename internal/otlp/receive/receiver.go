// Package receive is an OTLP/HTTP endpoint that appends traces and evaluation logs to a file, as OTLP/JSON Lines.
package receive

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"mime"
	"net"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/net/netutil"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/agentodds/agentodds/internal/text"
)

// The limits. A body is held to its own both as it comes and unpacked.
const (
	mostBodyBytes   = 20 << 20
	largeBodyBytes  = 4 << 20
	mostConnections = 256
	mostLineBytes   = 32 << 20
	longestWait     = 5 * time.Second
	longestRequest  = 30 * time.Second
)

// A Receiver answers export requests. Set its fields before it serves.
type Receiver struct {
	File *File
	Keep Keep
	// Token, if set, must come with each request as its bearer token.
	Token string
	// Refused, if set, is told why a request was refused in whole or in part, on that request's goroutine.
	Refused func(error)
	// Dropped, if set, is told once of each attribute of a root span that is not stored, up to a limit.
	Dropped func(keys []string)

	mu             sync.Mutex
	dropped        droppedKeys
	spans, records atomic.Int64
	uploads        uploads
	decoding       chan struct{} // holds a value while a request is decoded, which takes many times its size
}

// Counts returns how many spans and log records have been appended.
func (r *Receiver) Counts() (spans, records int) { return int(r.spans.Load()), int(r.records.Load()) }

// Serve ends with ctx, once the requests under way have been answered.
func (r *Receiver) Serve(ctx context.Context, listener net.Listener) error {
	r.decoding = make(chan struct{}, 1)
	if r.Keep.Key == nil {
		r.Keep.Key = NewKey()
	}
	server := &http.Server{
		Handler: http.HandlerFunc(r.answer), ErrorLog: log.New(io.Discard, "", 0), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: longestWait, ReadTimeout: longestRequest, WriteTimeout: 2 * longestRequest, IdleTimeout: longestRequest,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, mostConnections)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer stop()
	if server.Shutdown(grace) != nil {
		return server.Close() // a sender that has had no answer sends again
	}
	return nil
}

// A refusal is an error with its HTTP status.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func (r *Receiver) answer(w http.ResponseWriter, request *http.Request) {
	e := encodingOf(request)
	b, err := r.take(w, request, e)
	if refused, is := errors.AsType[refusal](err); is {
		e.writeRefusal(w, refused)
	} else {
		e.writeAcceptance(w, b)
	}
	if err == nil {
		err = b.reason
	}
	if err != nil && r.Refused != nil {
		r.Refused(err)
	}
}

// take decodes and stores a request. Every error is a refusal.
func (r *Receiver) take(w http.ResponseWriter, request *http.Request, e encoding) (b batch, err error) {
	decode, err := r.route(request)
	if err != nil {
		return b, err
	}
	if e == "" {
		return b, refuse(http.StatusUnsupportedMediaType, "the Content-Type must be %s or %s", protobufType, jsonType)
	}
	upload := r.uploads.begin(w, request)
	defer upload.end()
	body, err := readLimited(upload)
	if err != nil || decode == nil {
		return b, err
	}
	wait := time.NewTimer(longestWait)
	defer wait.Stop()
	select {
	case r.decoding <- struct{}{}:
		defer func() { <-r.decoding }()
	case <-wait.C:
		return b, refuse(http.StatusTooManyRequests, "the receiver is busy with other requests")
	}
	body, err = unpacked(body, request)
	if err != nil {
		return b, err
	}
	if len(body) > largeBodyBytes {
		defer collectEagerly()()
	}
	b, err = decode(body, e)
	switch {
	case errors.As(err, new(refusal)):
		return b, err
	case err != nil:
		return b, refuse(http.StatusBadRequest, "the body is not OTLP in %s: %s", e, causeOf(err))
	}
	if err := r.File.Append(b.line); err != nil {
		return b, refuse(http.StatusServiceUnavailable, "nothing can be stored: %w", err)
	}
	r.spans.Add(int64(b.spans))
	r.records.Add(int64(b.records))
	r.tellDropped(b.dropped)
	return b, nil
}

// collectEagerly keeps the garbage of a large request from doubling its memory. One request at a time may call it.
func collectEagerly() (done func()) {
	const room = 64 << 20
	runtime.GC()
	var now runtime.MemStats
	runtime.ReadMemStats(&now)
	usual := debug.SetMemoryLimit(-1) // which only reads it
	debug.SetMemoryLimit(min(usual, int64(now.Sys-now.HeapIdle)+room))
	return func() {
		debug.SetMemoryLimit(usual)
		runtime.GC()
	}
}

func (r *Receiver) tellDropped(keys []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := len(r.dropped)
	for _, key := range keys {
		r.dropped.add(key)
	}
	if r.Dropped != nil && len(r.dropped) > known {
		r.Dropped(slices.Clone(r.dropped[known:]))
	}
}

// causeOf leaves out the piece of the body that a decoder may quote.
func causeOf(err error) string {
	words, _, _ := strings.Cut(err.Error(), ", error found in")
	if strings.Contains(words, "ID.UnmarshalJSON") {
		return "ids must be in hex, with 32 digits for a trace and 16 for a span"
	}
	return text.Shorten(text.Clean(words), 200)
}

// route gives no decoder for what is dropped.
func (r *Receiver) route(request *http.Request) (decode func([]byte, encoding) (batch, error), err error) {
	switch {
	case request.Method == "PRI": // how HTTP/2 opens
		return nil, refuse(http.StatusHTTPVersionNotSupported, "the sender speaks gRPC: give it OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf")
	case r.Token != "" && !r.hasToken(request):
		return nil, refuse(http.StatusUnauthorized, "the bearer token is missing or wrong")
	case r.Token == "" && request.Header.Get("Origin") != "":
		return nil, refuse(http.StatusForbidden, "a web page cannot send without a bearer token")
	case request.URL.Path == "/v1/traces":
		decode = r.Keep.traces
	case request.URL.Path == "/v1/logs":
		decode = r.Keep.logs
	case request.URL.Path == "/v1/metrics": // SDKs send it unasked
	default:
		return nil, refuse(http.StatusNotFound, "only /v1/traces and /v1/logs are received, not %q", text.Shorten(request.URL.Path, 60))
	}
	if request.Method != http.MethodPost {
		return nil, refuse(http.StatusMethodNotAllowed, "the method must be POST")
	}
	return decode, nil
}

func (r *Receiver) hasToken(request *http.Request) bool {
	scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(r.Token)) == 1
}

const protobufType, jsonType = "application/x-protobuf", "application/json"

// An encoding is the media type of a request, and so of its answer. It is "" if it is neither of OTLP's.
type encoding string

func encodingOf(request *http.Request) encoding {
	mediaType, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type")) // a bad one is none of the two
	if mediaType != protobufType && mediaType != jsonType {
		return ""
	}
	return encoding(mediaType)
}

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
	if e == protobufType {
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
