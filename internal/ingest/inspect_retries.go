package ingest

import "cmp"

// sampleKey is the same for a sample in an evaluation and in its retries, which keep the task's id.
type sampleKey struct{ taskID, task, model, sample string }

func (log *inspectLog) keyOf(sample *scoredRun) sampleKey {
	return sampleKey{taskID: log.taskID, task: sample.run.Task, model: log.model, sample: sample.run.Name}
}

// finishInspect adds the samples of all logs. A retry copies the samples that
// were done and makes the rest again, so only the latest of each counts.
func (r *reader) finishInspect() {
	latest := map[sampleKey]*inspectLog{}
	for _, log := range r.inspectLogs {
		for _, sample := range log.samples {
			if key := log.keyOf(sample); latest[key] == nil || compareAge(log, latest[key]) >= 0 {
				latest[key] = log
			}
		}
	}
	for _, log := range r.inspectLogs {
		for _, sample := range log.samples {
			if last := latest[log.keyOf(sample)]; log.taskID != "" && last != log {
				r.set.LeaveOut(sample.run, "replaced by a later log of the same evaluation")
			} else {
				r.addSample(sample)
			}
		}
	}
}

// compareAge puts the older log first. Within a second, a log that failed came before one that did not.
func compareAge(a, b *inspectLog) int {
	return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.source, b.source))
}

func (log *inspectLog) rank() int {
	if log.status == "success" {
		return 1
	}
	return 0
}
