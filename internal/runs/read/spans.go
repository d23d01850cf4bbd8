package read

func isOTLPMember(m member) bool {
	return m.isArray("resourceSpans") || m.isArray("resource_spans") || m.isArray("batches") && !m.inRow()
}

// otlpReader hands spans to the collector, which makes runs of them once all
// files are read.
type otlpReader struct{ *jsonFile }

func newOTLPReader(f *jsonFile) objectReader { return otlpReader{f} }

func (r otlpReader) read(string) error { return r.spans.ReadResourceSpans(r.stream, r.source) }

func (otlpReader) finish(keptValues) error { return nil }
