package manifest

import (
	"cmp"
	"strconv"

	"purlin/compiler/py"
)

// CompareVersions orders two versions of a model as numbers if both are, and otherwise as text.
func CompareVersions(a, b py.Value) int {
	x, errA := strconv.ParseFloat(py.Str(a), 64)
	y, errB := strconv.ParseFloat(py.Str(b), 64)
	if errA != nil || errB != nil {
		return cmp.Compare(py.Str(a), py.Str(b))
	}
	return cmp.Compare(x, y)
}
