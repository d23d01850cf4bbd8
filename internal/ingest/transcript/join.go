package transcript

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Join makes one log of each run, and changes none of those that it is given. A sub-agent's joins its parent's. So does
// a log that resumes another, or is the next step of a trial. A fork is a run of its own, without what it repeats.
func Join(logs []*Log) []*Log {
	logs = withoutEchoes(logs)
	roots := rootsOf(logs)
	j := joiner{byRandomID: map[string]*thread{}, byID: map[string]*thread{}, byTrial: map[string]*thread{}}
	threads := map[*Log]*thread{}
	for _, l := range slices.SortedStableFunc(slices.Values(logs), originalsFirst) {
		if roots[l] == nil {
			threads[l] = j.add(l)
		}
	}
	for _, l := range logs {
		if root := roots[l]; root != nil {
			threads[root].addSubAgent(l)
		}
	}
	var joined []*Log
	for _, l := range logs {
		if t := threads[l]; t != nil && t.first == l && !t.isEmpty() {
			joined = append(joined, &t.Log)
		}
	}
	return joined
}

// withoutEchoes drops what an agent printed of a session whose own log is there too.
func withoutEchoes(logs []*Log) []*Log {
	hasOwnLog := map[string]bool{}
	for _, l := range logs {
		hasOwnLog[l.ID] = hasOwnLog[l.ID] || !l.isEcho && isRandom(l.ID)
	}
	return slices.DeleteFunc(slices.Clone(logs), func(l *Log) bool { return l.isEcho && hasOwnLog[l.ID] })
}

// isEmpty is true of a session that was opened and closed, and of a sub-agent's side file.
func (l *Log) isEmpty() bool {
	return (l.isSession || l.IsSubAgent) && len(l.turns) == 0 && l.total == spending{} && !l.stopped
}

// originalsFirst puts a log before its copies, which start at the same time and are longer.
func originalsFirst(a, b *Log) int {
	isFork := func(l *Log) int { return min(len(l.forkOf), 1) }
	length := func(l *Log) int {
		if l.StepOf != "" { // steps with no times keep their order
			return 0
		}
		return len(l.turns)
	}
	return cmp.Or(isFork(a)-isFork(b), cmp.Compare(a.start, b.start), length(a)-length(b))
}

// rootsOf gives each sub-agent the highest log above it that is there.
func rootsOf(logs []*Log) map[*Log]*Log {
	named := map[string][]*Log{}
	for _, l := range logs {
		if l.ID != "" {
			named[l.ID] = append(named[l.ID], l)
		}
		if stem, _, _ := strings.Cut(filepath.Base(l.Run.Source), ".json"); stem != l.ID && !l.IsSubAgent {
			named[stem] = append(named[stem], l)
		}
	}
	parents := map[*Log]*Log{}
	for _, l := range logs {
		if l.IsSubAgent {
			parents[l] = nearest(named[l.Parent], l)
		}
	}
	roots := map[*Log]*Log{}
	for l, root := range parents {
		for range len(parents) { // which ends a cycle
			if parents[root] == nil {
				roots[l] = root
				break
			}
			root = parents[root]
		}
	}
	return roots
}

// nearest is the other log whose path starts most like this one's, or nil.
func nearest(others []*Log, l *Log) (found *Log) {
	most := -1
	for _, other := range others {
		a, b, shared := other.Run.Source, l.Run.Source, 0
		for shared < min(len(a), len(b)) && a[shared] == b[shared] {
			shared++
		}
		if shared > most && other != l {
			found, most = other, shared
		}
	}
	return found
}

// A joiner finds the earlier run that a log belongs to, or branches from.
type joiner struct{ byRandomID, byID, byTrial map[string]*thread }

// add returns the run that has the log's own turns.
func (j joiner) add(l *Log) *thread {
	source, sameRun := j.byID[l.forkOf], j.byTrial[l.StepOf]
	for id := range l.randomIDs {
		source = cmp.Or(j.byRandomID[id], source)
	}
	if same := j.byID[l.ID]; same != nil && l.isSession && isRandom(l.ID) {
		source, sameRun = same, same
	}
	var t *thread
	switch {
	case source != nil:
		t = source.addCopy(l, source == sameRun)
	case sameRun != nil:
		t = sameRun
		t.addNext(l)
	default:
		t = newThread(l)
	}
	for id := range l.randomIDs {
		j.byRandomID[id] = cmp.Or(j.byRandomID[id], t)
	}
	if l.ID != "" {
		j.byID[l.ID] = t
	}
	if l.StepOf != "" {
		j.byTrial[l.StepOf] = t
	}
	return t
}

// randomIDs yields those of its replies and calls that no other run has by chance.
func (l *Log) randomIDs(yield func(string) bool) {
	for _, t := range l.turns {
		if isRandom(t.id) && !yield(t.id) {
			return
		}
		for _, c := range t.calls {
			if isRandom(c.id) && !yield(c.id) {
				return
			}
		}
	}
}

// isRandom is false of short ids, and of those that end in a counter, such as "functions.read_file:2".
func isRandom(id string) bool {
	const shortest, shortestEnd = 20, 12
	return len(id) >= shortest && !strings.ContainsAny(id[len(id)-shortestEnd:], idSeparators)
}

const idSeparators = "_-:."
