package account

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxStatementBytes = 1 << 20
	maxQueryTagLength = 2000
	firstSessionID    = 1_000_000_000_000
)

// Session is one login's state.
type Session struct {
	account                                 *Account
	id                                      int64
	user, role, warehouse, database, schema string
	parameters                              map[string]string
	temporary                               map[temporaryName]*object
	// uncommitted is nil outside a transaction. In one, it has the session's own copy of each table that it changed.
	uncommitted map[*object]string
	lastResult  *Result
}

type temporaryName struct {
	schema *object
	name   string
}

// State is what a statement would run under.
type State struct {
	Warehouse, QueryTag string
}

// State returns the session's state.
func (s *Session) State() State {
	s.account.mu.Lock()
	defer s.account.mu.Unlock()
	return State{Warehouse: s.warehouse, QueryTag: s.parameters["QUERY_TAG"]}
}

// ID is what CURRENT_SESSION gives.
func (s *Session) ID() int64 { return s.id }

// Close rolls back the open transaction.
func (s *Session) Close() {
	s.account.mu.Lock()
	defer s.account.mu.Unlock()
	s.endTransaction(false)
}

func (s *Session) scope() name { return name{s.database, s.schema} }

// statement is one statement being read and carried out.
type statement struct {
	*Session
	*parser
	ctx context.Context
}

// Execute runs one statement.
func (s *Session) Execute(ctx context.Context, sql string) (*Result, *Error) {
	return s.run(ctx, sql, (*statement).execute)
}

// Describe returns the columns of a query without running it.
func (s *Session) Describe(ctx context.Context, sql string) (*Result, *Error) {
	return s.run(ctx, sql, func(st *statement) *Result {
		if !st.sees("SELECT", "WITH", "(") {
			st.unexpected()
		}
		return &Result{StatementType: typeSelect, Columns: st.describeQuery(st.bind(st.rest(), st.scope(), readRows))}
	})
}

func (s *Session) run(ctx context.Context, sql string, action func(*statement) *Result) (result *Result, failure *Error) {
	s.account.mu.Lock()
	defer s.account.mu.Unlock()
	failure = attempt(func() {
		if len(sql) > maxStatementBytes {
			failf(codeInvalid, "The statement has %d bytes, and may have %d.", len(sql), maxStatementBytes)
		}
		result = action(&statement{Session: s, parser: onlyStatement(sql), ctx: ctx})
		s.lastResult = result
	})
	return result, failure
}

func onlyStatement(sql string) *parser {
	p := newParser(sql)
	for len(p.tokens) > 0 && p.tokens[len(p.tokens)-1].is(";") {
		p.tokens = p.tokens[:len(p.tokens)-1]
	}
	if p.done() {
		failf(codeEmpty, "Empty SQL statement.")
	}
	if slices.ContainsFunc(p.tokens, func(each token) bool { return each.is(";") }) {
		fail(&Error{Code: codeSeveral, State: "0A000", Message: "Actual statement count did not match the desired statement count 1."})
	}
	return p
}

func (st *statement) execute() *Result {
	switch {
	case st.sees("SELECT SYSTEM$CANCEL_ALL_QUERIES", "SELECT SYSTEM$ABORT_SESSION"):
		return st.cancelSession()
	case st.sees("SELECT", "WITH", "("):
		return st.selectRows(st.rest())
	case st.sees("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE"):
		return st.changeRows()
	case st.accept("SHOW"):
		return st.show()
	case st.oneOf("DESCRIBE", "DESC") != "":
		return st.describeRelation()
	case st.sees("BEGIN", "START TRANSACTION", "COMMIT", "ROLLBACK"):
		st.controlTransaction()
		return status(typeTransaction)
	case st.accept("USE"):
		st.use()
		return status(typeSession)
	case st.accept("ALTER SESSION"):
		st.alterSession()
		return status(typeSession)
	}
	st.define()
	return status(typeDDL)
}

// define runs DDL, which first commits the open transaction.
func (st *statement) define() {
	verbs := map[string]func(){
		"CREATE": st.create, "ALTER": st.alter, "DROP": st.drop, "COMMENT": st.commentOn, "GRANT": st.grant, "REVOKE": st.revoke,
	}
	if st.sees("CALL", "COPY", "EXECUTE", "EXPLAIN", "GET", "LIST", "PUT", "SET", "UNDROP", "UNSET") {
		st.unexpected()
	}
	verb := st.next()
	if verbs[verb.value] == nil {
		failSyntax(st.text, verb.offset, verb.value)
	}
	st.endTransaction(true)
	verbs[verb.value]()
}

func (st *statement) cancelSession() *Result {
	st.expect("SELECT")
	end := st.next().is("SYSTEM$ABORT_SESSION")
	st.expect("(")
	id, found := int64(st.integer()), false
	st.expect(")")
	st.end()
	if st.account.unlocked(func() { found = st.account.Cancel(id, end) }); !found {
		failf(codeInvalid, "Session %d does not exist.", id)
	}
	return status(typeSelect)
}

func (st *statement) use() {
	kind := st.oneOf("WAREHOUSE", "ROLE", "SECONDARY ROLES", kindSchema, kindDatabase)
	if kind == "SECONDARY ROLES" {
		st.expect("ALL", "NONE")
		st.end()
		return
	}
	used := st.name()
	st.end()
	switch {
	case isMissing(used.last()):
		failf("002043", "Object does not exist, or operation cannot be performed.")
	case kind == "WAREHOUSE":
		st.warehouse = used.last()
	case kind == "ROLE":
		st.role = used.last()
	case kind == kindSchema || len(used) > 1:
		schema := st.find(kindSchema, used, false)
		st.database, st.schema = schema.parent.name, schema.name
	default:
		st.database, st.schema = st.find(kindDatabase, used, false).name, publicSchema
	}
}

func (st *statement) alterSession() {
	if st.expect("SET", "UNSET") == "UNSET" {
		st.each(func() { delete(st.parameters, st.identifier()) })
		st.end()
		return
	}
	for more := true; more; more = st.accept(",") || !st.done() {
		key, value := st.identifier(), st.setting()
		if key == "QUERY_TAG" && utf8.RuneCountInString(value) > maxQueryTagLength {
			failf("001008", "invalid value for parameter 'QUERY_TAG'")
		}
		st.parameters[key] = value
	}
}

func (st *statement) needWarehouse() {
	if st.warehouse == "" {
		fail(&Error{Code: "000606", State: "57P03", Message: "No active warehouse selected in the current session."})
	}
}

// contextValue returns what a function such as CURRENT_ROLE gives.
func (s *Session) contextValue(function string) (string, bool) {
	switch strings.TrimPrefix(function, "CURRENT_") {
	case function:
		return "", false
	case "USER":
		return s.user, true
	case "ROLE":
		return s.role, true
	case "WAREHOUSE":
		return s.warehouse, true
	case kindDatabase:
		return s.database, true
	case kindSchema:
		return s.schema, true
	case "ACCOUNT", "VERSION", "REGION":
		return "LOOPBACK", true
	case "SESSION":
		return fmt.Sprint(s.id), true
	}
	return "", false
}
