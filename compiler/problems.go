package compiler

import (
	"os"
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/project"
)

// report returns the errors. Warnings are given only when there are none, since many would follow from them.
func (l *loader) report() error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	if problems := diag.From(l.errs.Err(), diag.Position{}); problems != nil {
		l.quoteLines(problems)
		return problems
	}
	for _, warning := range diag.From(l.warnings.Err(), diag.Position{}) {
		l.errs.Add(l.invocation.Warn(warning))
	}
	return l.errs.Err()
}

// quoteLines gives problems the text of their lines, where they lack it.
func (l *loader) quoteLines(problems diag.List) {
	files := map[string][]string{}
	for _, problem := range problems {
		if problem.Source != "" || problem.Line == 0 {
			continue
		}
		if files[problem.File] == nil {
			text, _ := l.Workspace.Root.File(problem.File).Read() // built-in macros and inline queries have no file
			files[problem.File] = strings.Split(text, "\n")
		}
		if lines := files[problem.File]; problem.Line <= len(lines) {
			problem.Source = lines[problem.Line-1]
		}
	}
}

// fail records a node's error, if there is one.
func (l *loader) fail(d *draft, err error) {
	if err != nil {
		d.broken = true
		l.errs.AddAt(err, d.node.At)
	}
}

// failFile records the error of a file that could have defined names.
func (l *loader) failFile(file project.File, err error) {
	l.errs.AddAt(err, diag.Position{File: file.Shown})
	text, err := file.Read()
	if err != nil {
		data, _ := os.ReadFile(file.Abs) // names can be recognised in bytes that are not UTF-8
		text = string(data)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unread = append(l.unread, text)
}

// mayBeUnread reports whether a name that is not found occurs in a broken file.
func (l *loader) mayBeUnread(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.unread, func(text string) bool { return strings.Contains(text, name) })
}

func duplicate(what, name string, first, second diag.Position) *diag.Diagnostic {
	return diag.Errorf(second, "%s '%s' is already defined at %s", what, name, first).WithHint("rename or remove one of the two")
}
