package cli

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/agentodds/agentodds/engine"
)

const runsWithSecrets, snapshotWithSecrets = "testdata/secrets.csv", "testdata/format1/secrets-snapshot.json"

func checkHasNoSecret(t *testing.T, line string) {
	t.Helper()
	stdout, stderr, status := ranWith(t, "", line)
	for _, secret := range []string{"swordfish", "marlin", "kim@", "lee@", "corp.internal"} {
		if status != 0 || strings.Contains(strings.ReplaceAll(stdout+stderr, `\`, ""), secret) {
			t.Errorf("%s exits %d, or shows %s", line, status, secret)
		}
	}
}

func TestNoSecretReachesAnyOutput(t *testing.T) {
	for _, format := range []string{"text", "json", "csv", "markdown", "html"} {
		for _, command := range []string{"fit " + runsWithSecrets, "fit --all " + runsWithSecrets, "run " + snapshotWithSecrets, "compare " + snapshotWithSecrets + " " + runsWithSecrets} {
			checkHasNoSecret(t, command+" --format "+format)
		}
	}
	checkHasNoSecret(t, "run --no-text --format json "+runsWithSecrets)
	checkHasNoSecret(t, "fit --format html --where task=https://kim:swordfish@shop.example/a "+runsWithSecrets)
	checkHas(t, outputWith(t, "", "fit --all "+runsWithSecrets), "refused Bearer <secret> by <host>", "wrong password <secret>", "2 of 4 runs succeed")
}

func TestAnAddressInAPathIsMasked(t *testing.T) {
	inFolderOf(t, "kim@example.com/lee@example.com.csv", "task,outcome\na,pass\n")
	checkHasNoSecret(t, "fit kim@example.com --format markdown")
	checkHasNoSecret(t, "compare kim@example.com ./kim@example.com")
}

func TestASnapshotKeepsTheWordsOfItsMessages(t *testing.T) {
	inFolderOf(t, "runs.csv", "task,tool,error,outcome\na,pay,the token is expired,fail\nb,pay,password is required,fail\n")
	saveSnapshot(t, "runs.csv")
	if again := outputWith(t, "", "run saved.json --format json"); strings.Contains(again, "secret-") {
		t.Error("a message was masked as a name")
	}
	checkHas(t, outputWith(t, "", "run saved.json"), `"the token is expired"`, `"password is required"`)
}

func TestAStoredWarningIsMasked(t *testing.T) {
	inFolderOf(t, "old.toml", `warnings = ['Names such as "kim@example.com" count as different tasks.']`)
	checkHas(t, outputWith(t, "", "run old.toml"), `Names such as "<email-`)
	checkHasNoSecret(t, "run old.toml --format json")
}

func TestMaskedTasksStillPair(t *testing.T) {
	type paired struct {
		Measured []struct {
			PairedTasks int `json:"paired_tasks"`
		}
	}
	for _, first := range []string{runsWithSecrets, snapshotWithSecrets} {
		output := outputWith(t, "", "compare --check --format json "+first+" "+runsWithSecrets)
		if got := decoded[paired](t, output).Measured[0].PairedTasks; got != 4 {
			t.Errorf("%d tasks pair with those of %s", got, first)
		}
	}
	checkHas(t, outputWith(t, "", "fit --where task=https://kim:marlin@shop.example/a "+runsWithSecrets), "1 of 1 run succeeds")
}

func TestAFileThatCannotBeReadFailsEveryCheck(t *testing.T) {
	good := trialsOf(100, 1, "success", func(int, int) string { return "true" })
	inFolderOf(t, "old.csv", good, "new/a.csv", good, "new/notes.md", "# Notes", "new/b.json", "{oops}\n{}")
	const sentence = "Runs may be missing, since new/b.json could not be read."
	checkHas(t, outputWith(t, "", "fit new"), "100 of 100 runs succeed", "Runs may be missing")
	checkGate(t, "old.csv new --check", false, sentence)
	saveSnapshot(t, "new")
	checks := []string{"fit new --slo-success 50% --check", "run new --slo-success 50% --check", "compare new old.csv --check"}
	for _, line := range append(checks, "run saved.json --slo-success 50% --check", "compare old.csv saved.json --check") {
		if _, stderr, status := ranWith(t, "", line); status != 1 || !strings.Contains(stderr, sentence) {
			t.Errorf("%s exits %d: %s", line, status, stderr)
		}
	}
	if err := os.Remove("new/b.json"); err != nil {
		t.Fatal(err)
	}
	for _, line := range checks {
		outputWith(t, "", line)
	}
}

func TestAnInterruptDoesNotWaitForAFit(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := withProgress(ctx, Streams{}, func(func(engine.Progress)) (bool, error) {
		interrupt()
		<-t.Context().Done() // as a fit that cannot be stopped
		return true, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
