// Package budget hands the engine and the fit a share of their usual work, in a context.
// A smaller share gives wider intervals and a shorter search. It never changes an exact figure,
// nor the tasks that the settings ask for. The program uses the whole budget, and most tests a small one.
package budget

import "context"

type key struct{}

// With returns a context whose work is that share of the usual.
func With(ctx context.Context, share float64) context.Context {
	return context.WithValue(ctx, key{}, share)
}

// Share is 1 unless With has set it.
func Share(ctx context.Context) float64 {
	if share, isSet := ctx.Value(key{}).(float64); isSet {
		return share
	}
	return 1
}

// Scale returns the context's share of a count, but no less than floor, or than the count if that is lower.
func Scale(ctx context.Context, count, floor int) int {
	return max(int(float64(count)*Share(ctx)), min(count, floor))
}
