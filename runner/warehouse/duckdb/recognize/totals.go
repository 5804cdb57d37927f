package recognize

import (
	"context"
	"fmt"
	"strings"
)

// A sum or count over the match so far is the difference of two totals through the rows. That takes a window
// for each row, where the plain form takes one for each row of each attempt.

const earlierFrame = "rows between unbounded preceding and 1 preceding"

// isAdditive reports whether a call over the match so far is a plain sum or count.
func isAdditive(c call) bool {
	return c.name.is("sum", "count") && !c.arguments.at(0).is("distinct") && !c.arguments.contain("order by")
}

// exactSums returns those of a bound plan's additive windows whose type loses no digits in a subtraction.
func (r *Recognizer) exactSums(ctx context.Context, p *plan) (map[string]bool, error) {
	if len(p.additive) == 0 {
		return nil, nil
	}
	columns, err := r.describe(ctx, p.site, p.inScope("from "+p.unsortedRows().attemptCells(0, 1, 1)))
	exact := map[string]bool{}
	for _, column := range columns {
		if window, ok := p.additive[column.Name]; ok {
			exact[window] = column.Type == "BIGINT" || column.Type == "HUGEINT" || strings.HasPrefix(column.Type, "DECIMAL")
		}
	}
	return exact, err
}

// fromTotals translates an additive call over the match so far. As in SQL, the sum of no values is NULL.
func (p *plan) fromTotals(c call, arguments, filter string) string {
	difference := func(function string) string {
		window := fmt.Sprintf("%s(%s)%s over (order by %s ", function, arguments, filter, rowColumn)
		total := p.hoist(&p.cumulative, "cumulative", c, window+runningFrame+")")
		earlier := p.hoist(&p.atStart, "at_start", c, window+earlierFrame+")")
		return fmt.Sprintf("(%s - coalesce(%s, 0))", total, earlier)
	}
	if c.name.is("count") {
		return difference("count")
	}
	return "(case when " + difference("count") + " > 0 then " + difference("sum") + " end)"
}
