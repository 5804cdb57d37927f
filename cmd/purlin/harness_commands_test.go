package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/itchyny/gojq"
	"github.com/rogpeppe/go-internal/testscript"
)

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

// withSharedCommands returns the commands of testdata/README.md together with own.
func withSharedCommands(own map[string]scriptCommand) map[string]scriptCommand {
	commands := map[string]scriptCommand{
		"says":     scriptSays,
		"exits":    plainCommand("exits CODE PROGRAM [ARG...]", 2, scriptExits),
		"prints":   plainCommand("prints [LINE...]", 0, scriptPrints),
		"sql":      plainCommand("sql STATEMENT...", 1, scriptSQL),
		"query":    plainCommand("query SELECT [ROW...]", 1, scriptQuery),
		"json":     plainCommand("json FILE EXPRESSION WANT", 3, scriptJSON(false)),
		"jsonl":    plainCommand("jsonl FILE EXPRESSION WANT", 3, scriptJSON(true)),
		"copydir":  plainCommand("copydir FROM TO", 2, scriptCopyDir),
		"unescape": plainCommand("unescape FILE", 1, scriptUnescape),
	}
	maps.Copy(commands, own)
	return commands
}

// plainCommand makes a command that cannot be negated and takes at least required arguments.
func plainCommand(usage string, required int, run func(*testscript.TestScript, []string)) scriptCommand {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < required {
			ts.Fatalf("usage: %s", usage)
		}
		run(ts, args)
	}
}

func scriptExits(ts *testscript.TestScript, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	ts.Check(checkExit(err, ts.ReadFile("stderr"), strings.Split(args[0], "|")...))
}

// checkExit reports whether a process ended with one of the wanted codes.
// A Go program that crashes exits 2, as purlin does for a wrong project, so the code alone is not enough.
func checkExit(outcome error, stderr string, wanted ...string) error {
	code := 0
	var exit *exec.ExitError
	if errors.As(outcome, &exit) {
		code = exit.ExitCode()
	} else if outcome != nil {
		return outcome
	}
	if regexp.MustCompile(`(?m)^(panic: |fatal error: |goroutine \d+ )`).MatchString(stderr) {
		return errors.New("the program crashed")
	}
	if !slices.Contains(wanted, strconv.Itoa(code)) {
		return fmt.Errorf("exit code %d, want %s", code, strings.Join(wanted, " or "))
	}
	return nil
}

func scriptSays(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: [!] says PATTERN")
	}
	pattern, err := regexp.Compile("(?im)" + args[0])
	ts.Check(err)
	switch found := pattern.MatchString(ts.ReadFile("stdout") + ts.ReadFile("stderr")); {
	case found && negated:
		ts.Fatalf("the output matches %#q", args[0])
	case !found && !negated:
		ts.Fatalf("the output does not match %#q", args[0])
	}
}

func scriptPrints(ts *testscript.TestScript, args []string) {
	wantLines(ts, args, ts.ReadFile("stdout"))
}

func wantLines(ts *testscript.TestScript, want []string, got string) {
	if diff := cmp.Diff(argumentLines(ts, want), trimmedLines(got)); diff != "" {
		ts.Fatalf("lines differ (-want +got):\n%s", diff)
	}
}

func scriptSQL(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec(sqlClient, "exec", strings.Join(argumentLines(ts, args), "\n")))
}

func scriptQuery(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec(sqlClient, "query", argumentText(ts, args[0])))
	scriptPrints(ts, args[1:])
}

// scriptJSON makes the command that reads a file as one document, or as an array with an item for each line.
func scriptJSON(byLine bool) func(*testscript.TestScript, []string) {
	return func(ts *testscript.TestScript, args []string) {
		document := ts.ReadFile(args[0])
		if byLine {
			document = "[" + strings.Join(trimmedLines(document), ",") + "]"
		}
		ts.Check(checkJSON(document, args[1], argumentText(ts, args[2])))
	}
}

// checkJSON reports whether a jq expression over document gives exactly one value, equal to want.
func checkJSON(document, expression, want string) error {
	var input, wanted, got any
	query, err := gojq.Parse("[" + expression + "] | tojson")
	if err := errors.Join(err, json.Unmarshal([]byte(document), &input), json.Unmarshal([]byte(want), &wanted)); err != nil {
		return err
	}
	result, _ := query.Run(input).Next()
	text, ok := result.(string)
	if !ok {
		return fmt.Errorf("%s: %v", expression, result)
	}
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		return err
	}
	if diff := cmp.Diff([]any{wanted}, got); diff != "" {
		return fmt.Errorf("values differ (-want +got):\n%s", diff)
	}
	return nil
}

func scriptCopyDir(ts *testscript.TestScript, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

func scriptUnescape(ts *testscript.TestScript, args []string) {
	escaped := strings.NewReplacer("\n", "", `"`, `\"`).Replace(ts.ReadFile(args[0]))
	data, err := strconv.Unquote(`"` + escaped + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(data), 0o644))
}

// argumentText returns the argument, or for @FILE what the file holds.
func argumentText(ts *testscript.TestScript, arg string) string {
	if name, ok := strings.CutPrefix(arg, "@"); ok {
		return ts.ReadFile(name)
	}
	return arg + "\n"
}

func argumentLines(ts *testscript.TestScript, args []string) []string {
	var lines []string
	for _, arg := range args {
		lines = append(lines, trimmedLines(argumentText(ts, arg))...)
	}
	return lines
}

// trimmedLines splits text into lines without their trailing spaces, which an archive cannot show.
func trimmedLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, " \r\n"))
	}
	return lines
}
