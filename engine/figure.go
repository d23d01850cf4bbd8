package engine

import (
	"slices"

	"github.com/agentodds/agentodds/internal/numfmt"
)

// Figure names one number that the model yields. Store a figure by its name.
type Figure int

// The figures. docs/model.md defines each. A new one goes last, and
// [AllFigures] gives their order.
const (
	Success Figure = iota
	SilentWrong
	GivenUp
	NoRecovery
	Attempts
	Cost
	Seconds
	RecoveryCost
	ZeroRecovery
	ReportedSuccess
	CostPerSuccess
	CostMultiple
	TotalCost
	Duplicates
	OrphanedWrites
	Undos
	UncountedRetries
	AttemptsMedian
	AttemptsP95
	AttemptsP99
	CostMedian
	CostP95
	CostP99
	SecondsMedian
	SecondsP95
	SecondsP99
	Calls
	RefusedCalls

	// Recoveries is the mean number of retries, fallbacks, replans and restarts in a task.
	// It is not among AllFigures, which give the columns of CSV.
	Recoveries

	figureCount
)

type figureRow struct {
	figure        Figure
	name, title   string
	measure       measure
	onlySimulated bool
}

// measure is what a figure is counted in.
type measure int

const (
	aShare measure = iota
	anAmount
	aCost
	aTime
)

const simulatedOnly, eitherWay = true, false

// figureTable is by figure, and figureOrder is the order of these rows.
var figureTable, figureOrder = indexFigures([]figureRow{
	{Success, "success", "Success", aShare, eitherWay},
	{SilentWrong, "silent_wrong", "Silently wrong", aShare, eitherWay},
	{GivenUp, "given_up", "Given up", aShare, eitherWay},
	{NoRecovery, "no_recovery", "With no recovery", aShare, eitherWay},
	{Attempts, "attempts", "Attempts", anAmount, eitherWay},
	{Cost, "cost", "Cost", aCost, eitherWay},
	{Seconds, "seconds", "Seconds", aTime, eitherWay},
	{RecoveryCost, "recovery_cost_per_success", "Recovery cost", aCost, eitherWay},
	{ZeroRecovery, "zero_recovery", "Used no recovery", aShare, eitherWay},
	{ReportedSuccess, "reported_success", "Reported success", aShare, eitherWay},
	{CostPerSuccess, "cost_per_success", "Cost per success", aCost, eitherWay},
	{CostMultiple, "cost_multiple", "Times ideal cost", anAmount, eitherWay},
	{TotalCost, "total_expected_cost", "Cost with losses", aCost, eitherWay},
	{Duplicates, "duplicates", "Duplicates", anAmount, simulatedOnly},
	{OrphanedWrites, "orphaned_writes", "Orphaned writes", anAmount, simulatedOnly},
	{Undos, "undos", "Undos", anAmount, simulatedOnly},
	{UncountedRetries, "uncounted_retries", "Uncounted retries", anAmount, simulatedOnly},
	{AttemptsMedian, "attempts_median", "Attempts, median", anAmount, simulatedOnly},
	{AttemptsP95, "attempts_p95", "Attempts, p95", anAmount, simulatedOnly},
	{AttemptsP99, "attempts_p99", "Attempts, p99", anAmount, simulatedOnly},
	{CostMedian, "cost_median", "Cost, median", aCost, simulatedOnly},
	{CostP95, "cost_p95", "Cost, p95", aCost, simulatedOnly},
	{CostP99, "cost_p99", "Cost, p99", aCost, simulatedOnly},
	{SecondsMedian, "seconds_median", "Seconds, median", aTime, simulatedOnly},
	{SecondsP95, "seconds_p95", "Seconds, p95", aTime, simulatedOnly},
	{SecondsP99, "seconds_p99", "Seconds, p99", aTime, simulatedOnly},
	{Calls, "calls", "Calls", anAmount, simulatedOnly},
	{RefusedCalls, "refused_calls", "Refused calls", anAmount, simulatedOnly},
	{Recoveries, "recoveries", "Recoveries", anAmount, eitherWay},
})

func indexFigures(rows []figureRow) (table [figureCount]figureRow, order []Figure) {
	for _, row := range rows {
		table[row.figure] = row
		if row.figure != Recoveries {
			order = append(order, row.figure)
		}
	}
	return table, order
}

// AllFigures returns every figure.
func AllFigures() []Figure { return slices.Clone(figureOrder) }

// ParseFigure finds a figure by name, as ParseKey finds a key.
func ParseFigure(name string) (Figure, error) { return byName("figure", name, figureOrder) }

// String returns the figure's name in JSON and CSV.
func (f Figure) String() string { return figureTable[f].name }

// Title returns the figure's name on screen.
func (f Figure) Title() string { return figureTable[f].title }

// IsShare reports whether the figure is a share of tasks.
func (f Figure) IsShare() bool { return figureTable[f].measure == aShare }

// IsCost reports whether the figure is in the settings' unit.
func (f Figure) IsCost() bool { return figureTable[f].measure == aCost }

// IsTime reports whether the figure is in seconds.
func (f Figure) IsTime() bool { return figureTable[f].measure == aTime }

// SimulatedOnly reports whether the closed form lacks the figure.
func (f Figure) SimulatedOnly() bool { return figureTable[f].onlySimulated }

// Format writes a value of the figure for people.
func (f Figure) Format(value float64) string {
	if f.IsShare() {
		return numfmt.Percent(value)
	}
	return numfmt.Amount(value)
}
