package manifest

import (
	"io"
	"runtime"

	"purlin/compiler/defect"
)

// document is JSON text in pieces that can be encoded at the same time.
type document struct{ pieces []func(*record) }

const entriesPerPiece = 64

func (d *document) add(piece func(*record)) { d.pieces = append(d.pieces, piece) }

func (d *document) literal(text string) {
	d.add(func(r *record) { r.json = append(r.json, text...) })
}

func addSection[T any](d *document, name string, items []T, entry func(*record, T)) {
	d.literal(`,"` + name + `":{`)
	for start := 0; start < len(items); start += entriesPerPiece {
		if start > 0 {
			d.literal(",")
		}
		d.add(func(r *record) {
			for _, item := range items[start:min(start+entriesPerPiece, len(items))] {
				entry(r, item)
			}
		})
	}
	d.literal("}")
}

// writeTo encodes a few pieces ahead of the one being written, so memory does not grow with the project.
func (d *document) writeTo(w io.Writer) error {
	slots := make([]chan []byte, 4*runtime.GOMAXPROCS(0))
	var encoding defect.Group
	defer encoding.Join()
	encode := func(i int, buffer []byte) {
		if i >= len(d.pieces) {
			return
		}
		encoding.Go(func() {
			r := record{json: buffer[:0]}
			defer func() { slots[i%len(slots)] <- r.json }()
			d.pieces[i](&r)
		})
	}
	for i := range slots {
		slots[i] = make(chan []byte, 1)
		encode(i, nil)
	}
	for i := range d.pieces {
		text := <-slots[i%len(slots)]
		if _, err := w.Write(text); err != nil {
			return err
		}
		encode(i+len(slots), text)
	}
	return nil
}
