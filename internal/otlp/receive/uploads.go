package receive

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

// What all the bodies that are arriving, or waiting to be decoded, may hold between them.
const (
	mostUploads     = mostConnections / 2
	mostUploadBytes = 2*mostBodyBytes + 8<<20
)

var errNoRoom = errors.New("the receiver needed the room for other requests")

// uploads makes room by cutting off the one that has been silent for longest, so stalled senders lock nobody out.
type uploads struct {
	mu    sync.Mutex
	held  map[*upload]bool
	bytes int
}

// An upload is a request's body. The mutex of its uploads guards the fields that change.
type upload struct {
	all   *uploads
	body  io.Reader
	reply *http.ResponseController

	bytes    int
	lastRead time.Time
	isWhole  bool
}

// begin registers a request's body. Call end once the request is answered.
func (all *uploads) begin(w http.ResponseWriter, request *http.Request) *upload {
	u := &upload{all: all, body: request.Body, reply: http.NewResponseController(w), lastRead: time.Now()}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.held == nil {
		all.held = map[*upload]bool{}
	}
	all.held[u] = true
	all.makeRoom()
	return u
}

func (u *upload) Read(p []byte) (int, error) {
	n, err := u.body.Read(p)
	all := u.all
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.held[u] {
		u.bytes += n
		all.bytes += n
		u.lastRead = time.Now()
		all.makeRoom()
		u.isWhole = err != nil
	}
	if !all.held[u] {
		return 0, errNoRoom
	}
	return n, err
}

func (u *upload) end() {
	u.all.mu.Lock()
	defer u.all.mu.Unlock()
	u.all.drop(u)
}

// makeRoom must be called for an upload that is still arriving, so that there is always one to cut off.
func (all *uploads) makeRoom() {
	for len(all.held) > mostUploads || all.bytes > mostUploadBytes {
		var quietest *upload
		for u := range all.held {
			if !u.isWhole && (quietest == nil || u.lastRead.Before(quietest.lastRead)) {
				quietest = u
			}
		}
		all.drop(quietest)
		_ = quietest.reply.SetReadDeadline(time.Now()) // if this fails, its connection has gone
	}
}

func (all *uploads) drop(u *upload) {
	if all.held[u] {
		all.bytes -= u.bytes
		delete(all.held, u)
	}
}
