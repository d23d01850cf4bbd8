package tui

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agentodds/agentodds/engine"
	"github.com/agentodds/agentodds/internal/answer"
	"github.com/agentodds/agentodds/internal/doc"
	"github.com/agentodds/agentodds/internal/project"
	"github.com/agentodds/agentodds/internal/render"
	"github.com/agentodds/agentodds/tui/internal/scene"
	"github.com/agentodds/agentodds/tui/internal/view"
)

// A reportJob is the open view, expressed as the command that would write its report.
type reportJob struct {
	draft    scene.Draft
	project  project.Project // the draft's, with its models
	request  engine.Request
	plot     *engine.Plot
	compares bool
	replays  bool
	stem     string // of the files' names
}

// saveReport saves a snapshot beside the report, so that the report can name a command that makes it again.
func (m *Model) saveReport() tea.Cmd {
	switch {
	case m.options.Save == nil:
		m.complain(errNoSaving)
		return nil
	case m.saving >= mostSavingAtOnce:
		m.complain(errors.New("earlier reports are still being worked out; try again when they are saved"))
		return nil
	}
	m.submit() // keys in one burst may have changed the view
	job, failed := m.newReportJob(), m.markSnapshotSaved()
	onScreen := m.resultToReport()
	m.say("Working out the report. You can go on meanwhile.")
	return m.whileSaving(func() func() tea.Cmd {
		var snapshot, html []byte
		err := job.fit(m.ctx)
		if err == nil {
			snapshot, html, err = job.build(m.engineCtx, onScreen)
		}
		if err == nil {
			_, err = m.options.Save(job.stem+".json", snapshot)
		}
		if err != nil {
			return m.savedNotice("", err, failed)
		}
		return m.store(job.stem+".html", html, "", failed)
	})
}

// resultToReport is the one on screen, or nil if that is not final, or is of one slide of a talk.
func (m *Model) resultToReport() *engine.Result {
	r := m.state.scene.Result
	if !m.resultIsFinal() || r.Progress.Stage != "" || m.isTalk() || !m.next.Project.HasModel() {
		return nil
	}
	if r.Advise && (r.Advice == nil || r.Advice.Search == nil) {
		return nil
	}
	return r
}

func (m *Model) newReportJob() reportJob {
	d, title := m.ownWork(), m.state.views.Current().About().Title
	job := reportJob{draft: d, request: m.asked.request}
	if m.isTalk() { // the report of a talk compares all its slides
		job.request, title = m.request(d), view.CompareTitle
	}
	job.plot = job.request.Plot
	job.request.Plot = nil
	job.request.Profiled = nil
	job.compares = title == view.CompareTitle
	job.replays = m.onRuns() && (m.isTalk() || title == view.ReplayTitle || job.compares && d.AsProject().ComparesPolicies())
	if job.replays {
		job.draft.Replay.Policy = d.AsProject().Policy()
	}
	// No two reports share a second, so that each names its own snapshot.
	m.lastReport = max(time.Now().Unix(), m.lastReport+1)
	job.stem = m.fileStem() + "-report" + time.Unix(m.lastReport, 0).Format(stampLayout) + "-" + strings.ToLower(title)
	return job
}

func (job *reportJob) fit(ctx context.Context) error {
	d, err := withModels(ctx, job.draft)
	job.project = d.AsProject()
	if !d.Settings.Equal(d.Project.Settings) {
		job.project.Description = ""
	}
	job.project.Settings, job.request.Settings = d.Settings, d.Settings
	return err
}

// build renders the snapshot and the report. It evaluates the request if r is nil.
func (job reportJob) build(ctx context.Context, r *engine.Result) (snapshot, html []byte, err error) {
	if r == nil {
		r, err = engine.Evaluate(ctx, job.request, nil)
	}
	if err != nil {
		return nil, nil, err
	}
	d, command, err := job.document(ctx, r)
	if err != nil {
		return nil, nil, err
	}
	command = slices.Insert(command, 1, job.stem+".json")
	d.Origin = doc.Origin{Command: append(command, "--format", "html"), Needs: "It reads the snapshot that was saved beside this report."}
	var b bytes.Buffer
	err = render.Write(&b, render.HTML, d)
	return render.Indented(answer.Snapshot(job.project, r)), b.Bytes(), err
}

// document also returns the command line that writes the same document.
func (job reportJob) document(ctx context.Context, r *engine.Result) (doc.Document, []string, error) {
	comparison := answer.Compared{Subject: job.project.Name, Measured: job.project.Comparisons(), Ranking: answer.RankingOf(job.project)}
	if len(r.Baselines) > 0 {
		comparison.Models = answer.WithBaselines(r, job.project.Baseline)
	}
	switch {
	case job.replays:
		all := job.project.Replays()
		if all.Now.Err != nil {
			return doc.Document{}, nil, all.Now.Err
		}
		return answer.Replay(all, nil), []string{"replay"}, nil
	case job.plot != nil:
		table, err := answer.Swept(ctx, r.Settings, *job.plot)
		if err != nil {
			return doc.Document{}, nil, err
		}
		return answer.Sweep(job.project.Scenario, r, table), sweepCommand(*job.plot), nil
	case job.request.Advise:
		return answer.Advice(job.project, r), adviseCommand(r), nil
	case job.compares && len(comparison.Measured)+len(comparison.Models.Rows) > 0:
		return answer.Compare(comparison), []string{"compare"}, nil
	}
	return answer.Run(job.project, r), []string{"run"}, nil
}

func sweepCommand(p engine.Plot) []string {
	command := []string{"sweep", "--figure", p.Figure.String()}
	for _, axis := range p.Axes {
		command = append(command, "--vary", fmt.Sprintf("%s=%s", axis.Key, answer.TypedValues(axis)))
	}
	return command
}

func adviseCommand(r *engine.Result) []string {
	command := []string{"advise"}
	var kept []string
	for _, k := range r.Keep {
		kept = append(kept, k.String())
	}
	if kept != nil {
		command = append(command, "--keep", strings.Join(kept, ","))
	}
	return command
}
