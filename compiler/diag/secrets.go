package diag

import (
	"slices"
	"strings"
	"sync"
)

// SecretPrefix starts the name of an environment variable whose value must never be shown.
const SecretPrefix = "DBT_ENV_SECRET_"

// Secrets masks passwords, keys and tokens in text that leaves the process. A nil *Secrets masks nothing.
type Secrets struct {
	mu     sync.RWMutex
	values []string
}

// SecretsIn starts with the secret variables among environ's NAME=value pairs.
func SecretsIn(environ []string) *Secrets {
	s := &Secrets{}
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, SecretPrefix) {
			s.Add(value)
		}
	}
	return s
}

// Add marks a value as secret, also as SQL quotes it and as DuckDB shows it in a path.
func (s *Secrets) Add(value string) {
	if value = strings.TrimSpace(value); s == nil || value == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	doubled := func(text, mark string) string { return strings.ReplaceAll(text, mark, mark+mark) }
	for _, form := range []string{
		value, doubled(value, `"`), doubled(value, "'"), doubled(doubled(value, "'"), `\`), strings.ReplaceAll(value, `\`, "/"),
	} {
		if !slices.Contains(s.values, form) {
			s.values = append(s.values, form)
		}
	}
	// Longest first, so that a secret inside another does not leave the rest of that one showing.
	slices.SortFunc(s.values, func(a, b string) int { return len(b) - len(a) })
}

// Mask returns text with every secret replaced by asterisks.
func (s *Secrets) Mask(text string) string {
	if s == nil {
		return text
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, value := range s.values {
		text = strings.ReplaceAll(text, value, "*****")
	}
	return text
}
