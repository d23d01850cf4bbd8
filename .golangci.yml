version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nilerr, unconvert, unparam, wastedassign]
  settings:
    depguard:
      rules:
        # Data goes one way: ingest, runs, analysis, fit, project, answer, doc, and then render or tui.
        engine:
          files: ["**/engine/**", "!$test"]
          deny:
            - {pkg: github.com/agentodds/agentodds/scenarios}
            - {pkg: github.com/agentodds/agentodds/internal/runs}
            - {pkg: github.com/agentodds/agentodds/internal/ingest}
            - {pkg: github.com/agentodds/agentodds/internal/analysis}
            - {pkg: github.com/agentodds/agentodds/internal/fit}
            - {pkg: github.com/agentodds/agentodds/internal/project}
            - {pkg: github.com/agentodds/agentodds/internal/doc}
            - {pkg: github.com/agentodds/agentodds/internal/answer}
            - {pkg: github.com/agentodds/agentodds/internal/render}
            - {pkg: github.com/agentodds/agentodds/tui}
        scenarios:
          files: ["**/scenarios/**", "!$test"]
          deny:
            - {pkg: github.com/agentodds/agentodds/internal/runs}
            - {pkg: github.com/agentodds/agentodds/internal/ingest}
            - {pkg: github.com/agentodds/agentodds/internal/analysis}
            - {pkg: github.com/agentodds/agentodds/internal/fit}
            - {pkg: github.com/agentodds/agentodds/internal/project}
            - {pkg: github.com/agentodds/agentodds/internal/doc}
            - {pkg: github.com/agentodds/agentodds/internal/answer}
            - {pkg: github.com/agentodds/agentodds/internal/render}
            - {pkg: github.com/agentodds/agentodds/tui}
        counting:
          files: ["**/internal/runs/**", "**/internal/ingest/**", "**/internal/analysis/**", "**/internal/replay/**", "**/internal/policy/**", "**/internal/measure/**", "!$test"]
          deny:
            - {pkg: github.com/agentodds/agentodds/engine}
            - {pkg: github.com/agentodds/agentodds/scenarios}
            - {pkg: github.com/agentodds/agentodds/internal/fit}
            - {pkg: github.com/agentodds/agentodds/internal/project}
            - {pkg: github.com/agentodds/agentodds/internal/doc}
            - {pkg: github.com/agentodds/agentodds/internal/answer}
            - {pkg: github.com/agentodds/agentodds/internal/render}
            - {pkg: github.com/agentodds/agentodds/tui}
        analysis:
          files: ["**/internal/runs/**", "**/internal/analysis/**", "**/internal/fit/**", "!$test"]
          deny:
            - {pkg: github.com/agentodds/agentodds/internal/ingest}
        project:
          files: ["**/internal/fit/**", "**/internal/project/**", "!$test"]
          deny:
            - {pkg: github.com/agentodds/agentodds/internal/doc}
            - {pkg: github.com/agentodds/agentodds/internal/answer}
            - {pkg: github.com/agentodds/agentodds/internal/render}
            - {pkg: github.com/agentodds/agentodds/tui}
        answer:
          files: ["**/internal/answer/**", "!$test"]
          deny:
            - {pkg: github.com/agentodds/agentodds/internal/ingest}
            - {pkg: github.com/agentodds/agentodds/internal/render}
            - {pkg: github.com/agentodds/agentodds/tui}
        media:
          files: ["**/internal/doc/**", "**/internal/render/**", "!$test"]
          deny:
            - {pkg: github.com/agentodds/agentodds/engine}
            - {pkg: github.com/agentodds/agentodds/scenarios}
            - {pkg: github.com/agentodds/agentodds/internal/runs}
            - {pkg: github.com/agentodds/agentodds/internal/analysis}
            - {pkg: github.com/agentodds/agentodds/internal/project}
            - {pkg: github.com/agentodds/agentodds/internal/answer}
            - {pkg: github.com/agentodds/agentodds/tui}
        dashboard:
          files: ["**/tui/**", "!$test"]
          deny:
            - {pkg: github.com/agentodds/agentodds/internal/cli}
            - {pkg: github.com/agentodds/agentodds/internal/serve}
        # Nothing but the command line can start a user's command.
        commands:
          files: ["$all", "!**/internal/cli/measure.go", "!$test"]
          deny: [{pkg: github.com/agentodds/agentodds/internal/measure/harness}]
        # The two answers check each other only while neither knows the other.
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
