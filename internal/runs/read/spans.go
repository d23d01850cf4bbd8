package read

func isOTLPMember(m member) bool {
	return m.isArray("resourceSpans") || m.isArray("resource_spans") || m.isArray("batches") && !m.inRow() || isLogs(m.path) && m.kind == '['
}

func isLogs(path string) bool { return path == "resourceLogs" || path == "resource_logs" }

// otlpReader hands spans to the collector, which makes runs of them once all
// files are read.
type otlpReader struct{ *jsonFile }

func newOTLPReader(f *jsonFile) objectReader { return otlpReader{f} }

func (r otlpReader) read(path string) error {
	if isLogs(path) {
		return r.spans.ReadResourceLogs(r.stream)
	}
	return r.spans.ReadResourceSpans(r.stream, r.source)
}

func (otlpReader) finish(keptValues) error { return nil }
