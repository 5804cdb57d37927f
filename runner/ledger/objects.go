package ledger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"purlin/compiler/dialect"
	"purlin/compiler/py"
	"purlin/runner/session"
)

// Record says that an object was built for a node. Its JSON is part of the format: fields may be added, but not changed.
type Record struct {
	Object dialect.Relation `json:"-"`
	NodeID string           `json:"node_id"`
	Name   string           `json:"name"`
	Kind   dialect.Kind     `json:"kind"`
	// KeepsRows is set where a run could not rebuild the object's rows.
	KeepsRows bool `json:"keeps_rows,omitempty"`
	// RenamedFrom is the node's former name, once nothing more is to be done about it.
	RenamedFrom string `json:"renamed_from,omitempty"`

	// The rest is set only for a node file.

	Type      string `json:"type,omitempty"`
	Transient bool   `json:"transient,omitempty"`
	// ContentsID is what a table's load records are kept under. It changes whenever the table is made afresh.
	ContentsID string `json:"contents_id,omitempty"`
	// Settings is what decides only how the node loads.
	Settings map[string]json.RawMessage `json:"settings,omitempty"`
	// Fixed is what must stay as it is for as long as the table has rows.
	Fixed map[string]string `json:"fixed,omitempty"`
	// RenamedColumns has the former name of each column whose rename has been applied.
	RenamedColumns map[string]string `json:"renamed_columns,omitempty"`
	// Commented and NotNull list the columns to which purlin gave a comment or NOT NULL, and from which it may take them.
	// The table's own comment is listed as "".
	Commented []string `json:"commented,omitempty"`
	NotNull   []string `json:"not_null,omitempty"`
	// Steady lists, for a table that keeps the columns of vanished values, those that do not depend on the data.
	Steady []string `json:"steady,omitempty"`
	// Constraints are the table's other constraints, and its indexes.
	Constraints []string `json:"constraints,omitempty"`
	// Sent is a digest of what made a view, and Stored one of the definition that the catalog then had.
	Sent   string `json:"sent,omitempty"`
	Stored string `json:"stored,omitempty"`
	// Renewed is set for a view that each run makes anew, and whose stored definition therefore says nothing.
	Renewed bool `json:"renewed,omitempty"`

	revision int64
}

// Forget returns the record that, once saved, says that an object is no longer the owner's.
func Forget(object dialect.Relation) Record { return Record{Object: object} }

func (r *Record) encoded() (string, error) {
	if r.NodeID == "" {
		return "", nil
	}
	text, err := json.Marshal(r)
	return string(text), err
}

// history is what the rows of some owners come to.
type history struct {
	current map[place]*Record
	// obsolete holds the rows that no longer say anything, oldest first.
	obsolete []*Record
	newest   int64
}

// place is an object as one owner has recorded it. The owner is empty where it is the ledger's own.
type place struct {
	owner  [3]string
	object dialect.Key
}

func (l *Ledger) readHistory(s *session.Session, condition string) (history, error) {
	h := history{current: map[place]*Record{}}
	result, err := s.Query(fmt.Sprintf(
		"select project, target_database, target_schema, object_database, object_schema, object_name, revision, record from %s where %s order by revision",
		l.table(objectsTable), condition))
	if err != nil {
		return h, err
	}
	for _, row := range result.Rows {
		record := &Record{revision: number(row[6])}
		record.Object = dialect.Relation{Database: py.Str(row[3]), Schema: py.Str(row[4]), Identifier: py.Str(row[5]), Quoted: dialect.AllParts}
		if text := py.Str(row[7]); text != "" {
			if err := json.Unmarshal([]byte(text), record); err != nil {
				return h, fmt.Errorf("the record of %s with revision %d is damaged: %w", l.dialect.Render(record.Object), record.revision, err)
			}
		}
		at := place{object: l.dialect.Key(record.Object)}
		if owner := [3]string{py.Str(row[0]), py.Str(row[1]), py.Str(row[2])}; owner != [3]string(l.owner) {
			at.owner = owner
		}
		h.add(at, record)
	}
	return h, nil
}

func (h *history) add(at place, record *Record) {
	if earlier := h.current[at]; earlier != nil {
		h.obsolete = append(h.obsolete, earlier)
	}
	h.current[at], h.newest = record, record.revision
	if record.NodeID == "" {
		delete(h.current, at)
		h.obsolete = append(h.obsolete, record)
	}
}

// At returns the record of an object as it was when the ledger was opened or the record read again, or nil.
func (l *Ledger) At(object dialect.Relation) *Record {
	key := l.dialect.Key(object)
	if record, ok := l.reread.Load(key); ok {
		return record.(*Record)
	}
	return l.read.current[place{object: key}]
}

// Reread has At give what another run may have recorded of an object since the ledger was opened.
func (l *Ledger) Reread(s *session.Session, object dialect.Relation) error {
	if !l.exists {
		return nil
	}
	now, err := l.readHistory(s, l.owned()+" and object_name = "+l.dialect.QuoteText(l.dialect.AsStored(object).Identifier))
	if err != nil {
		return l.failed("read", err)
	}
	key := l.dialect.Key(object)
	l.reread.Store(key, now.current[place{object: key}])
	l.mu.Lock()
	defer l.mu.Unlock()
	l.revision = max(l.revision, now.newest)
	return nil
}

// Records returns the owner's records as they were when the ledger was opened, newest first.
func (l *Ledger) Records() []*Record {
	return slices.SortedFunc(maps.Values(l.read.current), func(a, b *Record) int { return cmp.Compare(b.revision, a.revision) })
}

// IsShared reports whether another project or target has also recorded an object.
func (l *Ledger) IsShared(s *session.Session, object dialect.Relation) (bool, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.exists && l.foreign == nil {
		others, err := l.readHistory(s, "not ("+l.owned()+")")
		if err != nil {
			return false, l.failed("read", err)
		}
		l.foreign = map[dialect.Key]bool{}
		for at := range others.current {
			l.foreign[at.object] = true
		}
	}
	return l.foreign[l.dialect.Key(object)], nil
}

// Has reports whether the ledger said exactly this when it was opened.
func (l *Ledger) Has(record Record) bool {
	is, err := record.encoded()
	was, _ := cmp.Or(l.At(record.Object), &Record{}).encoded()
	return err == nil && is == was
}

// Save writes records, in order.
func (l *Ledger) Save(s *session.Session, records ...Record) error {
	rows := make([][]string, len(records))
	for i, record := range records {
		text, err := record.encoded()
		if err != nil {
			return err
		}
		object := l.dialect.AsStored(record.Object)
		rows[i] = []string{object.Database, object.Schema, object.Identifier, text}
	}
	return l.insert(s, objectsTable, "object_database, object_schema, object_name, record", rows)
}

// Compact deletes the owner's rows that said nothing any more when the ledger was opened.
func (l *Ledger) Compact(s *session.Session) error {
	inUse := map[string]bool{"": true}
	for _, record := range l.read.current {
		inUse[record.ContentsID] = true
	}
	for records := range slices.Chunk(l.read.obsolete, mostRows) {
		var revisions, contents []string
		for _, record := range records {
			revisions = append(revisions, strconv.FormatInt(record.revision, 10))
			if !inUse[record.ContentsID] {
				contents = append(contents, record.ContentsID)
			}
		}
		script := fmt.Sprintf("delete from %s where %s and revision in (%s)", l.table(objectsTable), l.owned(), strings.Join(revisions, ", "))
		if len(contents) > 0 {
			script = l.forgetLoadsSQL(contents) + script
		}
		if _, err := s.Exec(script); err != nil {
			return l.failed("write to", err)
		}
	}
	return nil
}
