version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nilerr, unconvert, unparam, wastedassign]
  settings:
    depguard:
      # The two answers check each other only while neither knows the other.
      rules:
        simulation:
          files: ["**/engine/internal/task/*.go", "**/engine/internal/sim/*.go", "**/engine/internal/clock/*.go", "!$test"]
          deny: [{pkg: github.com/agentodds/agentodds/engine/internal/exact}]
        closed-form:
          files: ["**/engine/internal/exact/*.go"]
          deny:
            - {pkg: github.com/agentodds/agentodds/engine/internal/task}
            - {pkg: github.com/agentodds/agentodds/engine/internal/sim}
    errcheck:
      # Failed writes to a terminal or a report surface when its buffer is flushed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
