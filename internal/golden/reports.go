package golden

// Reports have each kind of report, and each kind of chart. An @ stands for this package's testdata.
var Reports = []struct{ Name, CommandLine string }{
	{"run-named", "run @named.toml"},
	{"run-load", "run @load.toml"},
	{"run-what-if", "run @recorded.csv --where version=old --recall 90%"},
	{"compare", "compare @rungs.toml @named.toml @limited.toml"},
	{"compare-runs", "compare @recorded.csv --by version --check"},
	{"sweep", "sweep @rungs.toml --vary recall=90%:50%:20%"},
	{"sweep-choice", "sweep @limited.toml --vary budget=unset,14"},
	{"sweep-two", "sweep @rungs.toml --vary restarts=0,2 --vary recall=50%,90%"},
	{"advise", "advise @rungs.toml --target 91%"},
	{"fit", "fit @timed.csv --where version=v1"},
	{"fit-sets", "fit @recorded.csv --by version"},
	{"tour", "tour @tour.toml"},
}
