package scaffold

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"purlin/compiler/dialect"
	"purlin/compiler/nodetype"
	"purlin/compiler/project"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// Node is a node file to write.
type Node struct {
	Name string
	Type *nodetype.Type
	// From is a call of ref() or source(), and Columns are those of what it names. A type may need neither.
	From    string
	Columns []dialect.Column
	Dialect *dialect.Dialect
}

// Write writes the node under a project's nodes folder. It returns the file's path from
// the project, and the required keys that it could not fill in.
func (n Node) Write(projectDir string) (file string, open []string, err error) {
	if err := checkName(n.Name, "node"); err != nil {
		return "", nil, err
	}
	var text strings.Builder
	if _, err := os.Stat(filepath.Join(projectDir, schemaFile)); err == nil {
		text.WriteString(schemaComment)
	}
	fmt.Fprintf(&text, "type: %s\n", n.Type.Name)
	if n.From != "" {
		fmt.Fprintf(&text, "from: %s\n", n.From)
	}
	var optional []string
	guesses := guess(n.Dialect, n.Columns)
	for _, option := range n.Type.Options {
		switch value, guessed := guesses[option.Name]; {
		case option.Common || option.Name == "from":
		case guessed && (option.Required || isUsual(option.Name)):
			fmt.Fprintf(&text, "# %s\n%s: %s\n", firstSentence(option), option.Name, flow(value))
		case option.Required:
			open = append(open, option.Name)
			fmt.Fprintf(&text, "# %s\n%s:\n", firstSentence(option), option.Name)
		default:
			optional = append(optional, fmt.Sprintf("#   %s: %s\n", option.Name, firstSentence(option)))
		}
	}
	if len(optional) > 0 {
		text.WriteString("\n# Further keys:\n" + strings.Join(optional, ""))
	}
	n.listColumns(&text)
	file = filepath.Join(project.NodesFolder, n.Name+".yml")
	return file, open, create(filepath.Join(projectDir, file), []byte(text.String()))
}

// listColumns writes the source's columns: as the node's own where it keeps them all, and else as a note.
func (n Node) listColumns(text *strings.Builder) {
	if len(n.Columns) == 0 {
		return
	}
	heading, line := "\n# The columns of "+n.From+":\n", "#   %s %s\n"
	if n.Type.Definition.Value("passes_through") == true {
		heading, line = "\ncolumns:\n", "  - name: %s  # %s\n"
	}
	text.WriteString(heading)
	for _, column := range n.Columns {
		fmt.Fprintf(text, line, scalar(column.Name), strings.Join(strings.Fields(column.Type), " "))
	}
}

func firstSentence(option *nodetype.Option) string {
	sentence, _, _ := strings.Cut(strings.Join(strings.Fields(option.Description), " "), ". ")
	if sentence == "" {
		return option.Wanted()
	}
	return strings.TrimSuffix(sentence, ".") + "."
}

// flow writes a value as YAML on one line.
func flow(value py.Value) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return scalar(value)
	case *py.List:
		for _, item := range value.Items {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case *py.Dict:
		for key, item := range value.Pairs() {
			parts = append(parts, flow(key)+": "+flow(item))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return py.Str(value)
}

// scalar quotes text unless YAML reads it back as it is.
func scalar(text string) string {
	if regexp.MustCompile(`^\w[\w +]*$`).MatchString(text) {
		if read, err := yamldoc.Parse("", text); err == nil && read.Value() == text {
			return text
		}
	}
	// Go's escapes are all YAML's too.
	return strconv.Quote(text)
}
