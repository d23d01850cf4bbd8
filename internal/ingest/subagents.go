package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentodds/agentodds/internal/ingest/transcript"
	"github.com/agentodds/agentodds/internal/lazyjson"
	"github.com/agentodds/agentodds/internal/text"
)

// Agents keep each sub-agent's log in a file of its own. Claude Code has them under SESSION/subagents, and once had them
// beside the session. The Gemini CLI has a folder named after the session, and Codex a rollout in the folder of its day.

const subAgentFolder = string(filepath.Separator) + "subagents" + string(filepath.Separator)

// identityAt adds what a log's path tells of its parent.
func identityAt(path string, said transcript.Identity) transcript.Identity {
	if before, _, found := strings.Cut(path, subAgentFolder); found && before != "" && (said.IsSubAgent || said.ID == "") {
		said.IsSubAgent = true
		said.Parent = cmp.Or(said.Parent, filepath.Base(before))
	}
	if said.IsSubAgent {
		said.Parent = cmp.Or(said.Parent, filepath.Base(filepath.Dir(path)))
	}
	return said
}

// subAgentsOf finds those of the logs that were named one by one.
func (l lister) subAgentsOf(inputs []input) []input {
	return l.subAgentsBeside(slices.DeleteFunc(slices.Clone(inputs), func(in input) bool { return in.within != "" }))
}

// subAgentsBeside looks where agents keep them, and reads no more of other logs than their first lines.
func (l lister) subAgentsBeside(logs []input) (found []input) {
	var ids []string
	places := map[place]bool{}
	for _, in := range logs {
		if in.info == nil || !in.info.Mode().IsRegular() {
			continue
		}
		id := l.identityOf(in.path).ID
		if id == "" {
			continue
		}
		ids = append(ids, id)
		for _, p := range placesOfSubAgents(in.path, id) {
			places[p] = true
		}
	}
	children := map[string][]input{}
	for _, p := range slices.SortedFunc(maps.Keys(places), place.compare) {
		for _, in := range p.logs() {
			if said := identityAt(in.path, l.identityOf(in.path)); said.IsSubAgent {
				children[said.Parent] = append(children[said.Parent], in)
			}
		}
	}
	for i := 0; i < len(ids); i++ {
		for _, in := range children[ids[i]] {
			found = append(found, in)
			ids = append(ids, l.identityOf(in.path).ID)
		}
		delete(children, ids[i])
	}
	return found
}

// A place is the logs in a folder, or also below it, whose names start alike.
type place struct {
	folder, prefix string
	isDeep         bool
}

func (p place) compare(other place) int {
	return cmp.Or(strings.Compare(p.folder, other.folder), strings.Compare(p.prefix, other.prefix))
}

var dayFolder = regexp.MustCompile(`\d{4}[/\\]\d\d[/\\]\d\d$`)

func placesOfSubAgents(path, id string) []place {
	folder := filepath.Dir(path)
	rollouts := place{folder, "rollout-", false}
	if whole, _ := filepath.Abs(folder); dayFolder.MatchString(whole) {
		rollouts = place{filepath.Join(folder, "..", "..", ".."), "rollout-", true}
	}
	places := []place{rollouts, {folder, "agent-", false}, {filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents"), "", true}}
	if filepath.IsLocal(id) {
		places = append(places, place{filepath.Join(folder, id), "", false})
	}
	return places
}

// logs is empty where there is no such folder.
func (p place) logs() (found []input) {
	entries, _ := os.ReadDir(p.folder)
	for _, entry := range entries {
		path := filepath.Join(p.folder, entry.Name())
		if entry.IsDir() && p.isDeep {
			found = append(found, place{path, p.prefix, true}.logs()...)
		}
		if !entry.Type().IsRegular() || !strings.HasPrefix(entry.Name(), p.prefix) || !strings.HasSuffix(path, ".jsonl") {
			continue
		}
		if info, err := entry.Info(); err == nil {
			in := fileInput(path, info)
			in.within = text.Clean(p.folder)
			found = append(found, in)
		}
	}
	return found
}

// identityOf reads the first lines of a file. It is empty if they are of no agent's log.
func (l lister) identityOf(path string) transcript.Identity {
	const mostLines, mostBytes = 20, 1 << 20
	said, known := l.identities[path]
	if known || !strings.HasSuffix(path, ".jsonl") {
		return said
	}
	file, err := os.Open(path)
	if err != nil {
		return said // it is opened again, to say so
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewReader(io.LimitReader(text.Decode(file), mostBytes))
	for i := 0; i < mostLines && err == nil; i++ {
		var line []byte
		line, err = lines.ReadBytes('\n')
		record := lazyjson.Value(bytes.TrimSpace(line)).Object()
		if f := formatOf(record); f != nil {
			if f.readLine != nil {
				said = f.readLine(record, transcript.Options{}).Identity
			}
			break
		}
	}
	if err == nil { // a file that ended may be about to grow
		l.identities[path] = said
	}
	return said
}
