package runner

import (
	"slices"

	"purlin/compiler/diag"
	"purlin/runner/event"
)

// warn reports a warning, or returns it when the call makes it an error.
func (in *invocation) warn(warning *diag.Diagnostic) error {
	if in.warningListed(warning.Event, "silence") {
		return nil
	}
	if in.isError(warning.Event) {
		return warning
	}
	in.emit(event.Message{Level: event.Warn, Name: warning.Event, Text: warning.Error()})
	return nil
}

// isError reports whether --warn-error or --warn-error-options covers the warning with dbt's name.
func (in *invocation) isError(name string) bool {
	if in.warningListed(name, "silence", "warn", "exclude") {
		return false
	}
	if name == diag.MisspeltKey {
		return in.warningListed(name, "error", "include")
	}
	return in.options.WarnError || slices.ContainsFunc([]string{name, "all", "*"}, func(word string) bool {
		return in.warningListed(word, "error", "include")
	})
}

func (in *invocation) warningListed(name string, keys ...string) bool {
	options := in.shared.Args.Dict("warn_error_options")
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(options.Strings(key), name) })
}
