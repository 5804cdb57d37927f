package snowflake

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/snowflakedb/gosnowflake/v2"

	"purlin/runner/warehouse"
)

// Snowflake's numbers for the errors that are told apart.
const (
	noWarehouse        = 606
	tooManyWaiters     = 625
	objectExists       = 2002
	missingObject      = 2003
	missingContainer   = 2043
	existsUnseen       = 3041
	noDatabase         = 90105
	masterTokenExpired = 390114
	roleNotGranted     = 390186
)

var (
	positionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:: error)? line (\d+) at position \d+`) })
	// Some errors quote a whole row, which does not belong in a log.
	rowValuesPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)(Row Values: |Duplicate field key )[\['].*[\]']`)
	})
)

// newError reads the driver's error about a statement that starts on firstLine of its script.
func newError(err error, firstLine int) *warehouse.Error {
	answer, ok := errors.AsType[*gosnowflake.SnowflakeError](err)
	if !ok || answer.Number == gosnowflake.ErrFailedToPostQuery {
		return &warehouse.Error{Message: "Snowflake's answer did not arrive, so the statement may or may not have run: " + withoutAddress(err), Cause: err}
	}
	failure := &warehouse.Error{QueryID: answer.QueryID, Transient: answer.Number == tooManyWaiters || sessionEnded(err), Cause: err}
	failure.NameTaken = answer.Number == objectExists || answer.Number == existsUnseen
	message := rowValuesPattern().ReplaceAllString(withoutAddress(answer), "$1[left out]")
	if position := positionPattern().FindStringSubmatch(message); position != nil {
		line, _ := strconv.Atoi(position[1])
		if line > 0 {
			failure.Line = max(firstLine+line-1, 1)
		}
		message = positionPattern().ReplaceAllString(message, ":")
	}
	if remedy := remedyFor(answer.Number); remedy != "" {
		message += "\n" + remedy
	}
	if answer.QueryID != "" {
		message += fmt.Sprintf("\n(query id %s)", answer.QueryID)
	}
	failure.Message = message
	return failure
}

// remedyFor knows the errors that come of the profile, since a login accepts names that the role cannot use.
func remedyFor(number int) string {
	switch number {
	case noWarehouse:
		return "Check the profile's 'warehouse', and that its 'role' may use it."
	case noDatabase:
		return "Check the profile's 'database', and that its 'role' may use it."
	case masterTokenExpired:
		return "Set 'client_session_keep_alive: true' in the profile for runs that last hours."
	}
	return ""
}

func hasNumber(err error, number int) bool {
	answer, ok := errors.AsType[*gosnowflake.SnowflakeError](err)
	return ok && answer.Number == number
}

// sessionEnded reports whether a statement was turned away because its session is no more.
func sessionEnded(err error) bool {
	return hasNumber(err, gosnowflake.ErrSessionGone) || hasNumber(err, masterTokenExpired)
}

func isMissing(err error) bool {
	return hasNumber(err, missingObject) || hasNumber(err, missingContainer)
}
