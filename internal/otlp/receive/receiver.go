// Package receive is an OTLP/HTTP endpoint that appends traces and evaluation logs to a file, as OTLP/JSON Lines.
package receive

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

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

// take fails only with a refusal.
func (r *Receiver) take(w http.ResponseWriter, request *http.Request, e encoding) (b batch, err error) {
	decode, err := r.route(request)
	if err != nil {
		return b, err
	}
	if e.mediaType == "" {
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
		return b, refuse(http.StatusBadRequest, "the body is not OTLP in %s: %s", e.mediaType, causeOf(err))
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
