package serve

import (
	"fmt"
	"sync"

	"github.com/agentodds/agentodds/internal/terminal"
	"github.com/agentodds/agentodds/tui"
)

// The room holds what the presenter shows. It never sends to a watcher: each
// takes the newest scene when it is ready, so a slow one holds up nobody.
type room struct {
	mu        sync.Mutex
	scene     *scene
	presenter *session
}

// A scene is the room at one moment. Only its cache of frames changes.
type scene struct {
	state     tui.State
	watchers  int
	presented bool
	replaced  chan struct{} // closed when there is a newer scene
	frames    sync.Map      // by viewpoint, of func() string
}

// A viewpoint is all that one watcher's frame differs from another's by.
type viewpoint struct {
	size  terminal.Size
	look  tui.Look
	guest bool
}

func newRoom(state tui.State) *room {
	return &room{scene: &scene{state: state, replaced: make(chan struct{})}}
}

func (r *room) now() *scene {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scene
}

// change replaces the scene. The edit runs under the room's lock.
func (r *room) change(edit func(next *scene)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.scene
	r.scene = &scene{state: old.state, watchers: old.watchers, replaced: make(chan struct{})}
	edit(r.scene)
	r.scene.presented = r.presenter != nil
	close(old.replaced)
}

// claim makes s the presenter, or returns the one that there is.
func (r *room) claim(s *session) (incumbent *session) {
	r.change(func(*scene) {
		incumbent = r.presenter
		if incumbent == nil {
			r.presenter = s
		}
	})
	return incumbent
}

func (r *room) release() { r.change(func(*scene) { r.presenter = nil }) }

func (sc *scene) badge() string { return fmt.Sprint(sc.watchers, " watching") }

// seenFrom keeps the messages, tasks and files of recorded runs from an anonymous audience.
func (sc *scene) seenFrom(from viewpoint) tui.State {
	if from.guest {
		return sc.state.ForAudience()
	}
	return sc.state
}

// frame draws the scene once for each viewpoint.
func (sc *scene) frame(from viewpoint) string {
	draw, _ := sc.frames.LoadOrStore(from, sync.OnceValue(func() string {
		badge := sc.badge()
		if !sc.presented {
			badge = "no presenter · " + badge
		}
		return tui.Draw(sc.seenFrom(from), from.look, from.size.Width, from.size.Height, badge, [2]string{"e", "explore"}, [2]string{"q", "quit"})
	}))
	return draw.(func() string)()
}
