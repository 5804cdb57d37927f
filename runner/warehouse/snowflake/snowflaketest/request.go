package snowflaketest

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"purlin/runner/warehouse/snowflake/snowflaketest/internal/account"
)

const codeStillRunning = "333333"

// Statement is a statement that a client sent, with its session's state at that moment.
type Statement struct {
	SQL, QueryID string
	// Session counts logins from 1.
	Session             int
	Warehouse, QueryTag string
	// Requests is how often the driver sent it. It ran at most once.
	Requests int
	// Err is why it failed, or empty.
	Err     string
	Aborted bool
}

// request is a statement under the id that the driver keeps when it sends it again.
type request struct {
	Statement
	id     string
	cancel context.CancelFunc // nil until it has started
	done   chan struct{}
	answer envelope
}

type queryBody struct {
	SQLText      string
	DescribeOnly bool
	Parameters   fields
	Bindings     fields
}

// Statements returns what clients have sent since the start or ClearLog, in order of arrival.
func (s *Server) Statements() []Statement {
	s.mu.Lock()
	defer s.mu.Unlock()
	statements := make([]Statement, len(s.log))
	for i, each := range s.log {
		statements[i] = each.Statement
	}
	return statements
}

// ClearLog forgets the statements so far.
func (s *Server) ClearLog() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = nil
}

// Observe has observer called after each statement, before the client hears of the outcome.
// It may call the server's methods, and is called concurrently for concurrent sessions.
func (s *Server) Observe(observer func(Statement)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.observers = append(s.observers, observer)
}

func (s *Server) query(w http.ResponseWriter, r *http.Request, caller *session) {
	var body queryBody
	if !readJSON(w, r, &body) {
		return
	}
	received, fault := s.receive(r.URL.Query().Get("requestId"), body, caller)
	switch fault {
	case Unavailable:
		w.WriteHeader(http.StatusServiceUnavailable)
	case ExpireToken:
		refuseExpiredToken(w)
	case EndSession:
		refuseGoneSession(w)
	case RunLong, Hang:
		writeJSON(w, envelope{Success: true, Code: codeStillRunning, Data: fields{
			"queryId": received.QueryID, "getResultUrl": "/queries/" + received.id + "/result",
		}})
	case DropConnection:
		<-received.done
		panic(http.ErrAbortHandler) // how net/http closes a connection with no answer
	default:
		received.await(w, r)
	}
}

// receive logs a request and starts its statement, unless that has started before or a fault keeps it back.
func (s *Server) receive(id string, body queryBody, caller *session) (*request, FaultKind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	received := s.requests[id]
	if received == nil {
		received = &request{Statement: caller.describe(body), id: id, done: make(chan struct{})}
		received.QueryID = fmt.Sprintf("01b00000-0000-0000-0000-%012d", len(s.requests)+1)
		s.requests[id], s.log = received, append(s.log, received)
	}
	received.Requests++
	fault := s.faultFor(body.SQLText)
	switch {
	case fault == ExpireToken:
		caller.expired = true
	case fault == EndSession:
		caller.end()
	case fault != Unavailable && received.cancel == nil:
		var ctx context.Context
		ctx, received.cancel = context.WithCancel(caller.alive)
		earliest := time.After(s.latency)
		s.work.Go(func() {
			result, failure := s.run(ctx, caller, body, fault)
			select {
			case <-earliest:
			case <-ctx.Done():
			}
			s.finish(received, result, failure)
		})
	}
	return received, fault
}

func (s *session) describe(body queryBody) Statement {
	state := s.State()
	if tag, ok := body.Parameters["QUERY_TAG"].(string); ok {
		state.QueryTag = tag
	}
	return Statement{SQL: body.SQLText, Session: s.id, Warehouse: state.Warehouse, QueryTag: state.QueryTag}
}

func (s *Server) run(ctx context.Context, caller *session, body queryBody, fault FaultKind) (*account.Result, *account.Error) {
	switch {
	case fault == Refuse:
		return nil, &account.Error{Code: "000603", State: "XX000", Message: "SQL execution error: the test refused this statement."}
	case fault == Crowded:
		return nil, &account.Error{Code: "000625", State: "57014", Message: "Too many statements wait for this lock."}
	case ctx.Err() != nil:
		return nil, account.Cancelled()
	case fault == Hang:
		<-ctx.Done()
		return nil, account.Cancelled()
	case len(body.Bindings) > 0:
		return nil, account.NotUnderstood("bind parameters")
	case body.DescribeOnly:
		return caller.Describe(ctx, body.SQLText)
	}
	return caller.Execute(ctx, body.SQLText)
}

func (s *Server) finish(finished *request, result *account.Result, failure *account.Error) {
	s.mu.Lock()
	if failure != nil {
		finished.Err = failure.Message
		finished.answer = envelope{Code: failure.Code, Message: failure.Message, Data: fields{"sqlState": failure.State}}
	} else {
		finished.answer = envelope{Success: true, Data: encodeResult(result)}
	}
	finished.answer.Data["queryId"] = finished.QueryID
	statement, observers := finished.Statement, s.observers
	s.mu.Unlock()

	if failure != nil && failure.NotUnderstood {
		s.t.Errorf("%s\n%s", failure.Message, statement.SQL)
	}
	if HasOutsideParsers() && (failure == nil || !failure.IsSyntax()) { // some tests send nonsense on purpose
		if err := checkGrammar(statement.SQL); err != nil {
			s.t.Errorf("%v\n%.2000s", err, statement.SQL)
		}
	}
	for _, observer := range observers {
		observer(statement)
	}
	close(finished.done)
}

func (q *request) await(w http.ResponseWriter, r *http.Request) {
	select {
	case <-q.done:
		writeJSON(w, q.answer)
	case <-r.Context().Done():
	}
}

// abort cancels the statement, and reports whether it was running. It needs Server.mu.
func (q *request) abort() bool {
	running := q.cancel != nil && q.answer.Data == nil
	if running {
		q.Aborted = true
		q.cancel()
	}
	return running
}

func (s *Server) poll(w http.ResponseWriter, r *http.Request, _ *session) {
	s.mu.Lock()
	polled := s.requests[r.PathValue("request")]
	s.mu.Unlock()
	if polled == nil {
		http.NotFound(w, r)
		return
	}
	polled.await(w, r)
}

func (s *Server) abort(w http.ResponseWriter, r *http.Request, _ *session) {
	var body struct{ RequestID string }
	if !readJSON(w, r, &body) {
		return
	}
	s.mu.Lock()
	aborted := s.requests[body.RequestID]
	running := aborted != nil && aborted.abort()
	s.mu.Unlock()
	if !running {
		refuse(w, "000605", "Identified SQL statement is not currently executing.")
		return
	}
	<-aborted.done
	succeed(w, nil)
}
