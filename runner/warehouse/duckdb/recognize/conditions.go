package recognize

import (
	"fmt"
	"strings"
)

const (
	// opensColumn is true in the first row of a partition.
	opensColumn = "purlin_opens"
	// cellColumn numbers the steps of a block of attempts.
	cellColumn = "purlin_cell"

	runningFrame = "rows between unbounded preceding and current row"
	wholeFrame   = "rows between unbounded preceding and unbounded following"
)

// What a condition that depends on the match can come to, besides 0.
const (
	met    = 1
	failed = 2
)

// conditions is DEFINE, translated.
type conditions struct {
	// fixed conditions depend on the rows alone. Running ones also depend on the row at which a match starts.
	fixed, running []condition
	// neighbours are the columns for lag and lead by one row, atStart those for first_value,
	// cumulative those for exact sums, and soFar the windows for other calls over the match so far.
	neighbours, atStart, cumulative, soFar []string
	// additive has the windows of soFar that are sums or counts, by name. exact has those that an earlier plan found to be exact.
	additive map[string]string
	exact    map[string]bool
	// readsStart is set when the condition that is being translated turns out to be a running one.
	readsStart bool
}

type condition struct {
	named
	symbol int
	sql    string
}

func (p *plan) translateConditions() {
	for _, definition := range p.definitions {
		p.readsStart = false
		c := condition{definition, p.pattern.Symbol(definition.name.text), p.translate(definition.expression, p.inCondition)}
		if p.readsStart {
			p.running = append(p.running, c)
		} else {
			p.fixed = append(p.fixed, c)
		}
	}
}

// inCondition translates a call in a condition. It refuses what Snowflake refuses there.
func (p *plan) inCondition(c call) string {
	frame := c.over.inner
	switch {
	case c.role == symbolColumn:
		return p.fail(c.name, "a condition cannot read %s.%s; use lag(...) for an earlier row, or first_value(...) for the match's first",
			c.name.text, c.arguments[0].text)
	case c.name.is("prev"):
		return p.fail(c.name, "a condition cannot use prev; use lag")
	case c.name.is("first"):
		return p.fail(c.name, "a condition cannot use first; use first_value")
	case c.role == matchFact:
		return p.fail(c.name, "%s() is only for measures", c.name.text)
	case c.final:
		return p.fail(c.name, "a condition cannot use final, since the match is not complete yet")
	case frame.at(0).is("partition", "order"):
		return p.fail(c.name, "the window of %s takes only a frame, such as over (rows between 2 preceding and current row)", c.name.text)
	case c.role == ranking && !c.hasOver():
		return p.fail(c.name, "in a condition, %s needs over (), and then counts through the partition; count(*) counts the match so far", c.name.text)
	case c.role == lastRow && !c.hasOver() && !c.ignoresNulls:
		return "(" + p.translate(c.arguments, p.inCondition) + ")"
	case readsMatch(c):
		return p.overMatchSoFar(c)
	case c.role == neighbour && len(c.arguments.items()) == 1 && !c.ignoresNulls:
		return p.nextDoor(c)
	}
	return p.overPartition(c)
}

// readsMatch reports whether a call in a condition reads the rows from the start of the match to the current one.
func readsMatch(c call) bool {
	frame := c.over.inner
	return c.role != neighbour && c.role != ranking && (!c.hasOver() || frame.are(runningFrame) || frame.are("rows unbounded preceding"))
}

func (p *plan) overMatchSoFar(c call) string {
	inner := func(nested call) string {
		if nested.role != symbolColumn && readsMatch(nested) {
			return p.nestedIn(c)(nested)
		}
		return p.inCondition(nested)
	}
	arguments, filter := p.translate(c.arguments, inner), filterBy(p.ownFilter(c, inner))
	p.readsStart = true
	window := c.windowed(arguments, filter, "partition by "+startColumn+" order by "+rowColumn+" "+runningFrame)
	// The most common calls need no such window, which costs ten times as much.
	switch {
	case c.role == firstRow && !c.ignoresNulls && filter == "" && len(c.arguments.items()) == 1:
		return p.hoist(&p.atStart, "at_start", c, arguments)
	case c.name.is("count") && arguments == "*" && filter == "":
		return placeInMatch
	case p.exact[window]:
		return p.fromTotals(c, arguments, filter)
	}
	name := p.hoist(&p.soFar, "so_far", c, window)
	if isAdditive(c) {
		p.additive[name] = window
	}
	return name
}

// nextDoor is lag or lead by one row. The rows are in order already, so DuckDB streams it and need not sort again.
func (p *plan) nextDoor(c call) string {
	crosses := opensColumn
	if c.function() == "lead" {
		crosses = "lead(" + opensColumn + ") over ()"
	}
	value := c.windowed(p.translate(c.arguments, p.nestedIn(c)), "", "")
	return p.hoist(&p.neighbours, "neighbour", c, "case when not "+crosses+" then "+value+" end")
}

// overPartition has a window computed while the rows are sorted.
func (p *plan) overPartition(c call) string {
	frame := p.text(c.over.inner)
	if frame == "" {
		frame = wholeFrame
	}
	p.hasWindows = true
	window := c.windowed(p.translate(c.arguments, p.nestedIn(c)), filterBy(p.ownFilter(c, p.nestedIn(c))), p.window+" "+frame)
	return p.expose(p.store(p.traced(c.name, window)), fmt.Sprintf("purlin_window_%d", len(p.stored)))
}

// conditionRows gives the rows from first to just before end, with all that conditions read of them.
func (r sortedRows) conditionRows(first, end int) string {
	if len(r.neighbours) == 0 {
		return r.between(first, end)
	}
	return r.withNeighbours(first, end)
}

func (r sortedRows) withNeighbours(first, end int) string {
	opens := []string{"lag(" + rowColumn + ") over () is null"}
	for _, key := range r.keys {
		opens = append(opens, fmt.Sprintf("%[1]s is distinct from lag(%[1]s) over ()", key))
	}
	rows := layer(r.between(first-1, end+1), []string{"(" + strings.Join(opens, " or ") + ") as " + opensColumn})
	return fmt.Sprintf("(select * from %s where %s between %d and %d)", layer(rows, r.neighbours), rowColumn, first, end-1)
}

// conditionsQuery says of each row whether it opens a partition, and whether it meets each fixed condition.
// Rows are counted from origin.
func (r sortedRows) conditionsQuery(first, end, origin int) string {
	selected := []string{fmt.Sprintf("%s - %d", rowColumn, origin), opensColumn + "::utinyint"}
	for _, c := range r.fixed {
		selected = append(selected, r.traced(c.expression[0], c.outcome()))
	}
	return r.inScope("select " + list(selected) + " from " + r.withNeighbours(first, end))
}

func (c condition) outcome() string { return "coalesce((" + c.sql + ")::boolean, false)::utinyint" }

// attemptCells has a row for each step, up to depth, of the attempts at so many starts from first on.
func (r sortedRows) attemptCells(first, starts, depth int) string {
	// Each row is repeated for the starts that reach it, which costs a fraction of joining it to its cells.
	reaching := fmt.Sprintf("unnest(range(greatest(%d, %s - %d), least(%d, %[2]s + 1))) as %[5]s", first, rowColumn, depth-1, first+starts, startColumn)
	cell := fmt.Sprintf("(%s - %d) * %d + %s - %[1]s as %[5]s", startColumn, first, depth, rowColumn, cellColumn)
	rows := layer(r.conditionRows(first, first+starts+depth-1), r.cumulative)
	rows = layer(layer(rows, []string{reaching}), []string{cell})
	if len(r.atStart) > 0 {
		firstRows := fmt.Sprintf("(select %s as %s, %s from %s)", rowColumn, startColumn, list(r.atStart), r.conditionRows(first, first+starts))
		rows = joined(rows, firstRows, startColumn)
	}
	return layer(rows, r.soFar)
}

// attemptsQuery evaluates the running conditions in each cell.
// The search will ask about few of them, so an error such as a division by zero is only an outcome.
func (r sortedRows) attemptsQuery(first, starts, depth int) string {
	selected := []string{cellColumn}
	for _, c := range r.running {
		outcome := c.outcome()
		if !c.hasSubquery() {
			outcome = fmt.Sprintf("coalesce(try(%s), %d)::utinyint", outcome, failed)
		}
		selected = append(selected, r.traced(c.expression[0], outcome))
	}
	return r.inScope("select " + list(selected) + " from " + r.attemptCells(first, starts, depth))
}

// oneAttemptQuery evaluates a running condition in one cell, and fails if that does.
func (r sortedRows) oneAttemptQuery(c condition, start, step int) string {
	return r.inScope(fmt.Sprintf("select %s from %s where %s = %d", r.traced(c.expression[0], c.outcome()), r.attemptCells(start, 1, step+1), cellColumn, step))
}

// hasSubquery reports whether the condition holds what DuckDB's try cannot.
func (c condition) hasSubquery() (found bool) {
	c.expression.walk(func(p piece) { found = found || p.isSubquery() })
	return found
}
