package yamldoc

import (
	"fmt"

	"purlin/compiler/py"
)

const (
	// maxDepth limits nesting, whether written out or reached through aliases.
	maxDepth = 200
	// maxValues limits how many values the aliases of a file stand for, or one template gives.
	maxValues = 2_000_000
	// bytesPerValue is how much text counts as one more value.
	bytesPerValue = 64
)

// CheckSize refuses a value that is past the limits of a file, and so not safe to walk. It may contain itself.
func CheckSize(value py.Value) error {
	if roomAfter(value, maxValues, maxDepth) < 0 {
		return fmt.Errorf("the value is past the limit of %d values or of %d levels", maxValues, maxDepth)
	}
	return nil
}

func roomAfter(value py.Value, room, levels int) int {
	text, _ := value.(string)
	if room -= 1 + len(text)/bytesPerValue; levels == 0 {
		return -1
	}
	items, _ := py.Sequence(value)
	if dict, ok := value.(*py.Dict); ok {
		for key, item := range dict.Pairs() {
			items = append(items, key, item)
		}
	}
	for i := 0; i < len(items) && room >= 0; i++ {
		room = roomAfter(items[i], room, levels-1)
	}
	return room
}
