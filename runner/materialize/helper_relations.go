package materialize

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"purlin/compiler/dialect"
	"purlin/runner/event"
)

// longestStem leaves room for a helper's suffixes within Snowflake's 255 characters.
const longestStem = 180

// A helper's name says what it is for, so that a later run knows what to do with one that was left.
const (
	scratch     = ""
	successor   = "new"
	predecessor = "old"
)

func (j *Job) helperSuffix(role string) string {
	j.made++
	return fmt.Sprintf("__purlin_%s_%s%d", j.run.Token, role, j.made)
}

// stem is what the names of a relation's helpers start with, and those of no other's.
func stem(relation dialect.Relation) dialect.Relation {
	name := strings.Trim(relation.Identifier, `"`)
	relation.Quoted.Identifier = relation.Quoted.Identifier || strings.HasPrefix(relation.Identifier, `"`)
	if letters := []rune(name); len(letters) > longestStem {
		name = fmt.Sprintf("%s_%08x", string(letters[:longestStem]), crc32.ChecksumIEEE([]byte(name)))
	}
	return relation.Named(name)
}

// helper names a relation beside another. No other run, and no user, has that name.
func (j *Job) helper(relation dialect.Relation, role string) dialect.Relation {
	relation = stem(relation)
	relation.Identifier += j.helperSuffix(role)
	j.helpers = append(j.helpers, relation)
	return relation
}

// aside names a helper that a crash would leave behind. Those are made only under the node's lease,
// so whoever has the lease knows that any other is a dead run's.
func (j *Job) aside(relation dialect.Relation, role string) (dialect.Relation, error) {
	if err := j.Hold(); err != nil {
		return relation, err
	}
	return j.helper(relation, role), nil
}

// temporary names a helper that only this session sees.
func (j *Job) temporary(kind dialect.Kind) (dialect.Relation, error) {
	relation, err := j.relationFrom("make_temp_relation", stem(j.node.Relation).WithKind(kind), j.helperSuffix(scratch))
	if err != nil {
		return relation, err
	}
	relation = relation.WithKind(kind)
	j.helpers = append(j.helpers, relation)
	return relation, nil
}

// stage runs a query into a temporary table.
func (j *Job) stage(query string) (dialect.Relation, error) {
	staged, err := j.temporary(dialect.Table)
	if err != nil {
		return staged, err
	}
	create, err := j.text("get_create_table_as_sql", true, staged, query)
	if err != nil {
		return staged, err
	}
	_, err = j.Exec(j.headerOnce(create))
	return staged, err
}

// keep takes a helper off the list of those to drop.
func (j *Job) keep(relation dialect.Relation) {
	j.helpers = slices.DeleteFunc(j.helpers, func(h dialect.Relation) bool { return h == relation })
}

func (j *Job) dropHelpers() {
	if len(j.helpers) == 0 {
		return
	}
	j.CleanUp(func() {
		for _, h := range slices.Backward(j.helpers) {
			j.dropHelper(h)
		}
	})
	j.helpers = nil
}

func (j *Job) dropHelper(helper dialect.Relation) {
	name := j.dialect.Render(helper)
	if _, err := j.Exec(fmt.Sprintf("drop %s if exists %s", helper.Kind.Keyword(), name)); err != nil {
		j.log(event.Warn, "Could not drop the helper %s: %v", name, err)
	}
}
