// Package interop tests the product against others' software: a browser, a Markdown parser and the
// OpenTelemetry SDK. It is a module of its own, so that the product does not require them.
package interop
