package snowflaketest

import (
	"cmp"
	"regexp"
	"time"
)

// FaultKind is what goes wrong with a statement.
type FaultKind int

// The kinds of fault. The driver recovers by itself from all but Refuse, Crowded, Hang and EndSession.
const (
	// Refuse fails the statement without running it.
	Refuse FaultKind = iota + 1
	// Crowded refuses it because too many others wait for a lock.
	Crowded
	// Unavailable answers 503 without running it.
	Unavailable
	// DropConnection runs it, then closes the connection with no answer.
	DropConnection
	// RunLong answers that it is still running, so that the result must be fetched.
	RunLong
	// Hang keeps it running until it is aborted.
	Hang
	// ExpireToken expires the session's token just before it.
	ExpireToken
	// EndSession ends the session just before it.
	EndSession
)

// Fault says which requests go wrong, and how.
type Fault struct {
	// Kind is Refuse unless set.
	Kind FaultKind
	// Match is a regular expression, which ignores case and whose dot matches a line break. Empty matches all.
	Match string
	// Nth is the first of the matching requests to go wrong, counted from 1 and from the call of Inject.
	Nth int
	// Times is how many go wrong: one unless set, and all if negative.
	Times int
}

type armedFault struct {
	Fault
	pattern *regexp.Regexp
	seen    int
	struck  chan struct{}
}

// Inject arms a fault. The channel is closed when it first strikes.
func (s *Server) Inject(fault Fault) <-chan struct{} {
	fault.Kind, fault.Nth, fault.Times = cmp.Or(fault.Kind, Refuse), cmp.Or(fault.Nth, 1), cmp.Or(fault.Times, 1)
	armed := &armedFault{Fault: fault, pattern: regexp.MustCompile("(?is)" + fault.Match), struck: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, armed)
	return armed.struck
}

// ClearFaults disarms every fault.
func (s *Server) ClearFaults() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = nil
}

// SetLatency makes each statement take at least this long. The server's own work is part of that time.
func (s *Server) SetLatency(latency time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latency = latency
}

// faultFor counts a request against each fault, and returns the kind of the first that is due.
func (s *Server) faultFor(sql string) FaultKind {
	var kind FaultKind
	for _, fault := range s.faults {
		if !fault.pattern.MatchString(sql) {
			continue
		}
		fault.seen++
		if fault.seen == fault.Nth {
			close(fault.struck)
		}
		if fault.seen >= fault.Nth && (fault.Times < 0 || fault.seen < fault.Nth+fault.Times) {
			kind = cmp.Or(kind, fault.Kind)
		}
	}
	return kind
}
