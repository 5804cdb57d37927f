package deploy

import (
	"fmt"
	"slices"
	"strings"

	"purlin/compiler/py"
)

// Plan is the changes of a project, in the order in which they are carried out.
type Plan struct {
	Changes   []*Change
	Unchecked []Unchecked
}

// Unchecked is a node whose columns cannot be known yet.
type Unchecked struct{ Name, Reason string }

// Pending returns the changes that have a stage.
func (p *Plan) Pending() []*Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c *Change) bool { return len(c.Stages) == 0 })
}

// Document returns plan.json.
func (p *Plan) Document(dep *Deployment) *py.Dict {
	stages, unchecked := py.NewList(), py.NewList()
	for _, change := range p.Changes {
		for _, stage := range change.Stages {
			fields := py.DictOf("node", change.Name, "unique_id", change.ID, "relation", dep.shown(change.Object), "stage", string(stage.Action))
			for _, field := range [][2]string{{"column", stage.Column}, {"key", stage.Key}, {"note", stage.Note}, {"waits_for", change.WaitsFor}} {
				if field[1] != "" {
					fields.Set(field[0], field[1])
				}
			}
			fields.Update(py.DictOf("was", stage.Was, "is", stage.Is, "loses_data", stage.Loss != "", "sql", py.ListOf(stage.SQL)))
			stages.Items = append(stages.Items, fields)
		}
	}
	for _, node := range p.Unchecked {
		unchecked.Items = append(unchecked.Items, py.DictOf("node", node.Name, "reason", node.Reason))
	}
	return py.DictOf("stages", stages, "unchecked", unchecked)
}

// outcome is what becomes of an object as a whole.
type outcome struct{ sign, verb, participle string }

func outcomes() [4]outcome {
	return [4]outcome{{"+", "create", "created"}, {"~", "change", "changed"}, {"±", "recreate", "recreated"}, {"-", "drop", "dropped"}}
}

func (c *Change) outcome() outcome {
	all := outcomes()
	created, changed, recreated, dropped := all[0], all[1], all[2], all[3]
	switch action := c.Stages[0].Action; {
	case action == Create:
		return created
	case action == Drop:
		return dropped
	case action == Recreate && c.rows == "":
		return recreated
	}
	return changed
}

// Text returns the plan for people. A line's first sign says what it is: + - ~ ± a change, ! a loss, ? a doubt and | SQL.
func (p *Plan) Text(dep *Deployment) string {
	var text strings.Builder
	pending := p.Pending()
	for _, change := range pending {
		change.write(&text, dep)
	}
	for _, node := range p.Unchecked {
		fmt.Fprintf(&text, "? %s is unchecked: %s\n", node.Name, node.Reason)
	}
	if len(p.Unchecked) > 0 {
		text.WriteString("\n")
	}
	if len(pending) == 0 {
		return text.String() + "No changes: the warehouse has the structure that the project asks for."
	}
	return text.String() + "Plan: " + tally(pending, func(o outcome) string { return "to " + o.verb }) + "."
}

// Summary counts changes that have been carried out.
func Summary(changes []*Change) string {
	return tally(changes, func(o outcome) string { return o.participle })
}

func tally(changes []*Change, word func(outcome) string) string {
	counts := map[outcome]int{}
	for _, change := range changes {
		counts[change.outcome()]++
	}
	var parts []string
	for _, o := range outcomes() {
		parts = append(parts, fmt.Sprintf("%d %s", counts[o], word(o)))
	}
	return strings.Join(parts, ", ")
}

func (c *Change) write(text *strings.Builder, dep *Deployment) {
	o := c.outcome()
	fmt.Fprintf(text, "%s %s will be %s (%s)\n", o.sign, c.Name, o.participle, dep.shown(c.Object))
	if c.WaitsFor != "" {
		fmt.Fprintf(text, "    ? not by deploy, but by the run that builds %s\n", c.WaitsFor)
	}
	for _, stage := range c.Stages {
		fmt.Fprintf(text, "    %s %s\n", stage.sign(), strings.ReplaceAll(stage.String(), "\n", "\n        "))
		if stage.Loss != "" {
			fmt.Fprintf(text, "        ! loses %s: needs --allow-data-loss %s\n", stage.Loss, c.Name)
		}
		for _, statement := range stage.SQL {
			fmt.Fprintf(text, "        | %s;\n", strings.ReplaceAll(statement, "\n", "\n        | "))
		}
	}
	text.WriteString("\n")
}

func (s Stage) sign() string {
	switch s.Action {
	case Create, AddColumn:
		return "+"
	case Drop, DropColumn:
		return "-"
	case Recreate:
		return "±"
	}
	return "~"
}

// String says what the stage does, on more lines than one only if its values have them.
func (s Stage) String() string {
	subject := strings.TrimSpace(string(s.Action) + " " + s.Column + s.Key)
	if s.Action == RenameColumn {
		subject = string(s.Action)
	}
	note := ""
	if s.Note != "" {
		note = " (" + s.Note + ")"
	}
	was, is := shownValue(s.Was), shownValue(s.Is)
	switch {
	case s.Action == Create || s.Action == AddColumn || was == is:
		return subject + " " + is + note
	case s.Action == Drop || s.Action == DropColumn:
		return subject + " " + was + note
	case strings.Contains(was+is, "\n") || len(was+is) > longestInline:
		return subject + note + marked("-", was) + marked("+", is)
	}
	return subject + ": " + was + " -> " + is + note
}

// longestInline is how much of a stage's two values fits on its line.
const longestInline = 80

func shownValue(value py.Value) string {
	if text, ok := value.(string); ok && text != "" {
		return strings.TrimSpace(text)
	}
	if value == nil || value == "" {
		return "(none)"
	}
	return string(py.AppendJSON(nil, value))
}

func marked(sign, text string) string {
	return "\n" + sign + " " + strings.ReplaceAll(text, "\n", "\n"+sign+" ")
}
