package benchmark

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/vocab"
	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// A joiner matches verdicts, which are runs with an outcome and no calls, to the runs that have the calls.
type joiner struct {
	set                 *runs.Set
	verdicts, withCalls []*runs.Run
	// fromHarness holds the verdicts that came from a harness and not from a table.
	fromHarness map[*runs.Run]bool
	// removed holds the runs that leave the set, and joined those that were given a verdict.
	removed, joined    map[*runs.Run]bool
	overruled, unclear int
}

func join(set *runs.Set, entries []*Entry) bool {
	j := &joiner{set: set, fromHarness: map[*runs.Run]bool{}, removed: map[*runs.Run]bool{}, joined: map[*runs.Run]bool{}}
	hasCalls := func(run *runs.Run) bool { return run.Detail >= runs.ToolCalls }
	if !slices.ContainsFunc(set.Runs, hasCalls) || len(set.Sources) < 2 {
		return false
	}
	for _, run := range set.Runs {
		if hasCalls(run) {
			j.withCalls = append(j.withCalls, run)
		} else {
			j.verdicts = append(j.verdicts, run)
		}
	}
	if len(j.verdicts) == 0 {
		return false
	}
	for _, e := range entries {
		j.fromHarness[e.run] = true
	}
	j.byFolder(entries)
	for _, w := range j.matchRules() {
		j.joinBy(w)
	}
	set.Runs = slices.DeleteFunc(set.Runs, func(run *runs.Run) bool { return j.removed[run] })
	j.warn()
	return len(j.joined) > 0
}

func (j *joiner) give(verdict, run *runs.Run) {
	if verdict.Outcome != runs.NoOutcome && run.Outcome != runs.NoOutcome && (verdict.Outcome == runs.Succeeded) != (run.Outcome == runs.Succeeded) {
		j.overruled++
	}
	if verdict.Task == run.ID || stemOf(verdict.Task) == fileStem(run) { // a column called "id" is taken for the task
		verdict.Task = cmp.Or(run.Task, verdict.Task)
	}
	j.set.Join(run, verdict)
	j.removed[verdict] = true
	j.joined[run] = true
}

func (j *joiner) leaveOut(run *runs.Run, reason string) {
	j.set.LeaveOut(run, reason)
	j.removed[run] = true
}

// byFolder gives a trial's result to the log with the most calls in its folder, if the folder has only that
// result.
func (j *joiner) byFolder(entries []*Entry) {
	results := map[string][]*runs.Run{}
	for _, e := range entries {
		results[e.folder] = append(results[e.folder], e.run)
	}
	logs := map[string][]*runs.Run{}
	for _, run := range j.withCalls {
		if folder := FolderAbove(run.Source, func(folder string) bool { return results[folder] != nil }); folder != "" {
			logs[folder] = append(logs[folder], run)
		}
	}
	for _, e := range entries {
		found := logs[e.folder]
		if len(found) == 0 || len(results[e.folder]) > 1 {
			continue
		}
		longest := slices.MaxFunc(found, func(a, b *runs.Run) int { return len(a.Calls) - len(b.Calls) })
		longest.Name = e.run.Name
		longest.Tokens = max(longest.Tokens, e.run.Tokens) // a step may have no log
		longest.Cost = max(longest.Cost, e.run.Cost)
		j.give(e.run, longest)
		for _, other := range found {
			if other != longest {
				j.leaveOut(other, "another log of a trial that has been read")
			}
		}
	}
}

// FolderAbove is the nearest folder of a path that is wanted, or "".
func FolderAbove(path string, isWanted func(folder string) bool) string {
	for folder := filepath.Dir(path); ; folder = filepath.Dir(folder) {
		if isWanted(folder) {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

// A matchRule pairs a verdict with a run if they have the same key, other than "", and allows agrees.
type matchRule struct {
	ofVerdict, ofRun func(*runs.Run) string
	allows           func(verdict, run *runs.Run) bool
}

// matchRules lists the most reliable first.
func (j *joiner) matchRules() []matchRule {
	id := func(run *runs.Run) string { return cmp.Or(run.ID, run.Task) }
	idAsFile := func(run *runs.Run) string { return stemOf(id(run)) }
	ownID := func(run *runs.Run) string { return run.ID }
	firstID := func(run *runs.Run) string { return cmp.Or(run.Log, &runs.Log{}).FirstID }
	task := func(run *runs.Run) string { return run.Task }
	name := func(run *runs.Run) string {
		if run.Anonymous {
			return ""
		}
		return run.Name
	}
	// A run that has its own outcome, and a plain number for a name, may be another agent's.
	lacksOutcome := func(verdict, run *runs.Run) bool { return j.fromHarness[verdict] || run.Outcome == runs.NoOutcome }
	sameRun := func(verdict, run *runs.Run) bool {
		sameTask := verdict.ID == "" || verdict.Task == "" || run.Task == "" || verdict.Task == run.Task || strings.HasPrefix(run.Task, runs.InputTask)
		isUnique := verdict.ID != "" && !j.set.IsAskedFor(runs.FileColumn) || len(id(verdict)) >= shortestUniqueID
		return sameTask && (isUnique || lacksOutcome(verdict, run))
	}
	sameTask := func(verdict, run *runs.Run) bool {
		return lacksOutcome(verdict, run) && (verdict.Anonymous || run.Anonymous || j.fromHarness[verdict])
	}
	isNamedAfterFile := func(verdict, run *runs.Run) bool {
		return lacksOutcome(verdict, run) && strings.HasSuffix(filepath.ToSlash(id(verdict)), filepath.Base(run.Source))
	}
	return []matchRule{
		{name, name, lacksOutcome}, {id, ownID, sameRun}, {id, fileStem, lacksOutcome}, {idAsFile, fileStem, isNamedAfterFile},
		{id, firstID, lacksOutcome}, {ownID, task, lacksOutcome}, {task, task, sameTask},
	}
}

const shortestUniqueID = 16

func fileStem(run *runs.Run) string { return stemOf(run.Source) }

// stemOf is the name of a file, without endings such as ".traj.json".
func stemOf(path string) string {
	stem := filepath.Base(path)
	for _, ending := range []string{".gz", ".zst", ".jsonl", ".json", ".traj"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	return stem
}

func (j *joiner) joinBy(w matchRule) {
	key := func(of func(*runs.Run) string, run *runs.Run) string {
		return strings.TrimPrefix(strings.ToLower(of(run)), "0x")
	}
	withCalls, verdicts := map[string][]*runs.Run{}, map[string][]*runs.Run{}
	var keys []string
	for _, run := range j.withCalls {
		if k := key(w.ofRun, run); k != "" && !j.removed[run] && !j.joined[run] {
			withCalls[k] = append(withCalls[k], run)
		}
	}
	for _, verdict := range j.verdicts {
		k := key(w.ofVerdict, verdict)
		if withCalls[k] == nil || j.removed[verdict] {
			continue
		}
		if verdicts[k] == nil {
			keys = append(keys, k)
		}
		verdicts[k] = append(verdicts[k], verdict)
	}
	for _, k := range keys {
		j.pair(verdicts[k], withCalls[k], w)
	}
}

// pair joins each verdict and run that are nearer to each other, by their folders, than to any other.
func (j *joiner) pair(verdicts, withCalls []*runs.Run, w matchRule) {
	const mostPairs = 10_000 // a key that so many share tells no run from another
	if len(verdicts)*len(withCalls) > mostPairs {
		return
	}
	nearness := func(verdict, run *runs.Run) int {
		isNeighbour := verdict.Source == run.Source && (verdict.ID == "" || verdict.ID != run.ID)
		if isNeighbour || !w.allows(verdict, run) || j.differInLabels(verdict, run) {
			return -1
		}
		return sharedFolders(verdict.Source, run.Source)
	}
	var pairs [][2]*runs.Run
	for _, verdict := range verdicts {
		run := onlyNearest(withCalls, func(run *runs.Run) int { return nearness(verdict, run) })
		if run != nil && onlyNearest(verdicts, func(v *runs.Run) int { return nearness(v, run) }) == verdict {
			pairs = append(pairs, [2]*runs.Run{verdict, run})
		}
	}
	for _, pair := range pairs {
		j.give(pair[0], pair[1])
	}
	for _, verdict := range verdicts {
		mayBeIts := func(run *runs.Run) bool { return !j.joined[run] && nearness(verdict, run) >= 0 }
		if !j.removed[verdict] && slices.ContainsFunc(withCalls, mayBeIts) {
			j.leaveOut(verdict, "an outcome that cannot be matched to just one run")
			j.unclear++
		}
	}
}

// onlyNearest returns nil if every nearness is negative, or if the best is a tie.
func onlyNearest(all []*runs.Run, nearness func(*runs.Run) int) (nearest *runs.Run) {
	best := -1
	for _, run := range all {
		switch n := nearness(run); {
		case n > best:
			best = n
			nearest = run
		case n == best:
			nearest = nil
		}
	}
	return nearest
}

// sharedFolders counts the leading folders that two paths share. A folder named after the verdict's file counts
// too.
func sharedFolders(verdict, run string) (count int) {
	separator := string(filepath.Separator)
	a, b := strings.Split(filepath.Clean(verdict), separator), strings.Split(filepath.Dir(run), separator)
	for count < min(len(a), len(b)) && strings.TrimSuffix(a[count], filepath.Ext(verdict)) == b[count] {
		count++
	}
	return count
}

// differInLabels reports whether the two differ in a column that the user has named.
func (j *joiner) differInLabels(verdict, run *runs.Run) bool {
	for column, value := range j.set.Labels(verdict) {
		if !j.set.IsAskedFor(column) {
			continue
		}
		if other := j.set.Column(column)(run); other != "" && other != value {
			return true
		}
	}
	return false
}

func (j *joiner) warn() {
	unmatched := slices.DeleteFunc(slices.Clone(j.verdicts), func(v *runs.Run) bool { return j.removed[v] })
	waiting := slices.IndexFunc(j.withCalls, func(run *runs.Run) bool { return !j.removed[run] && !j.joined[run] && run.Outcome == runs.NoOutcome })
	switch {
	case len(unmatched) > 0 && waiting >= 0 && unmatched[0].ID == "" && unmatched[0].Task == "":
		j.set.Warn("%s no id, and each counts as a run of its own. To join them to their runs, name the column of ids with --column run=COLUMN.",
			numfmt.Plural(len(unmatched), "outcome has", "outcomes have"))
	case len(unmatched) > 0 && waiting >= 0:
		j.set.Warn("%s no run by its id, such as %s, and each counts as a run of its own. The runs have ids such as %s.",
			numfmt.Plural(len(unmatched), "outcome finds", "outcomes find"), vocab.Quote(idOf(unmatched[0])), vocab.Quote(idOf(j.withCalls[waiting])))
	case len(unmatched) > 0 && len(j.joined) > 0:
		j.set.Warn("%s joined to recorded calls. The other %s whose calls are not known.",
			numfmt.Plural(len(j.joined), "outcome is", "outcomes are"), numfmt.Plural(len(unmatched), "counts as a run", "count as runs"))
	}
	if j.unclear > 0 {
		j.set.Warn("%s not used, since several runs or outcomes share an id. Put each set of runs in a folder with its outcomes, or give each run its own id.",
			numfmt.Plural(j.unclear, "outcome is", "outcomes are"))
	}
	if j.overruled > 0 {
		j.set.Warn("The file of outcomes disagrees with what %s recorded, and is followed.", numfmt.Plural(j.overruled, "run", "runs"))
	}
}

func idOf(run *runs.Run) string { return cmp.Or(run.ID, run.Task, fileStem(run)) }
