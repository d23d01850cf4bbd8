package ingest

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/numfmt"
	"github.com/agentodds/agentodds/internal/runs"
)

// tau2Folders joins the files of τ²-bench's result folders, in which results.json
// may be only an index to a file for each run under simulations/.
type tau2Folders struct {
	indexes []*tau2Index
	// apart are the runs that came in files of their own.
	apart []tau2Run
	// discarded are the runs that the benchmark threw away and made again.
	discarded []*runs.Run
}

type tau2Index struct {
	source  string
	setting tau2Setting
	listed  int
}

func isDiscardedPath(path string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "hallucination_discarded")
}

// isTau2Artifacts reports whether a folder holds the logs and audio of one simulation, and so no runs.
func isTau2Artifacts(folder string) bool {
	task := filepath.Dir(folder)
	return strings.HasPrefix(filepath.Base(folder), "sim_") && strings.HasPrefix(filepath.Base(task), "task_") &&
		filepath.Base(filepath.Dir(task)) == "artifacts"
}

// finishTau2 adds the runs that had to wait for other files.
func (r *reader) finishTau2() {
	byFolder, found := map[string]*tau2Index{}, map[*tau2Index]int{}
	for _, index := range r.tau2.indexes {
		byFolder[filepath.Join(filepath.Dir(index.source), "simulations")] = index
	}
	for _, run := range r.tau2.apart {
		var setting tau2Setting
		if index := byFolder[filepath.Dir(run.Source)]; index != nil {
			found[index]++
			setting = index.setting
		}
		r.addTau2(tau2Run{run.Copy(), run.ending}, setting)
	}
	for _, index := range r.tau2.indexes {
		if found[index] != index.listed {
			r.set.Warn("%s is an index of %s, and the files read from simulations/ beside it hold %s. Name the whole folder.",
				index.source, numfmt.Plural(index.listed, "run", "runs"), numfmt.Count(found[index]))
		}
	}
	askedFor := len(r.set.Runs) == 0
	for _, run := range r.tau2.discarded {
		if askedFor {
			r.set.Add(run)
		} else {
			r.set.LeaveOut(run, "τ²-bench discarded it and made another")
		}
	}
}
