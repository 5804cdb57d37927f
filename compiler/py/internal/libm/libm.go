// Package libm calls the C library where Python does, and Go's math would give other digits.
package libm

// #cgo LDFLAGS: -lm
// #include <math.h>
import "C"

// Pow returns x**y. math.Pow is often a last digit away from it.
func Pow(x, y float64) float64 { return float64(C.pow(C.double(x), C.double(y))) }
