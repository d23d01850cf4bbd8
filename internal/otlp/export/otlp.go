package export

import "strconv"

// The types below are OTLP/JSON as its specification has it: ids in hex, enums
// as integers, and 64-bit integers as strings.

type request struct {
	ResourceSpans [1]resourceSpans `json:"resourceSpans"`
}

type resourceSpans struct {
	Resource struct {
		Attributes []attribute `json:"attributes"`
	} `json:"resource"`
	ScopeSpans [1]scopeSpans `json:"scopeSpans"`
}

type scopeSpans struct {
	Scope struct {
		Name string `json:"name"`
	} `json:"scope"`
	Spans []span `json:"spans"`
}

type span struct {
	TraceID    string      `json:"traceId"`
	SpanID     string      `json:"spanId"`
	ParentID   string      `json:"parentSpanId,omitzero"`
	Name       string      `json:"name"`
	Kind       int         `json:"kind"`
	Start      int64       `json:"startTimeUnixNano,string"`
	End        int64       `json:"endTimeUnixNano,string"`
	Attributes []attribute `json:"attributes"`
	Status     status      `json:"status,omitzero"`
}

type status struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

const (
	kindInternal = 1
	statusError  = 2
)

type attribute struct {
	Key   string `json:"key"`
	Value struct {
		String string   `json:"stringValue,omitzero"`
		Int    string   `json:"intValue,omitzero"`
		Double *float64 `json:"doubleValue,omitzero"`
	} `json:"value"`
}

func stringAttribute(key, value string) attribute {
	a := attribute{Key: key}
	a.Value.String = value
	return a
}

func intAttribute(key string, value int) attribute {
	a := attribute{Key: key}
	a.Value.Int = strconv.Itoa(value)
	return a
}

func doubleAttribute(key string, value float64) attribute {
	a := attribute{Key: key}
	a.Value.Double = &value
	return a
}

// fail marks the span as an error of one type.
func (s *span) fail(errorType, message string) {
	s.Status = status{Code: statusError, Message: message}
	s.Attributes = append(s.Attributes, stringAttribute("error.type", errorType))
}
