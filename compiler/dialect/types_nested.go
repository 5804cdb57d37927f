package dialect

import "strings"

// maxTypeNesting bounds the work on a type made of types. Deeper ones are compared as they are written.
const maxTypeNesting = 100

// otherTypeName gives a type of the class Other one spelling, resolving the aliases inside lists, structs and maps.
func (d *Dialect) otherTypeName(text string) string {
	text = strings.TrimSpace(text)
	if strings.Count(text, "(")+strings.Count(text, "[") > maxTypeNesting {
		return text
	}
	canonical := func(inner string) string { return d.TypeName(d.ParseType(inner)) }
	if open := strings.LastIndexByte(text, '['); open > 0 && strings.HasSuffix(text, "]") {
		return canonical(text[:open]) + strings.Join(strings.Fields(text[open:]), "")
	}
	head, inside, found := strings.Cut(text, "(")
	inside, closed := strings.CutSuffix(inside, ")")
	if !found || !closed {
		if strings.ContainsAny(text, `"'`) {
			return text
		}
		return strings.ToUpper(strings.Join(strings.Fields(text), " "))
	}
	head = strings.ToUpper(strings.TrimSpace(head))
	items := d.splitAtCommas(inside)
	for i, item := range items {
		switch head {
		case "MAP", "ARRAY":
			items[i] = canonical(item)
		case "STRUCT", "UNION", "OBJECT":
			field := d.field(item)
			items[i] = d.QuoteName(d.Stored(field.Name, false)) + " " + canonical(field.Type)
		}
	}
	return head + "(" + strings.Join(items, ", ") + ")"
}

// StructFields returns the members of a STRUCT(name type, ...) as they are written, and nothing for another type or a list of structs.
func (d *Dialect) StructFields(dataType string) []Column {
	head, inside, _ := strings.Cut(dataType, "(")
	inside, closed := strings.CutSuffix(inside, ")")
	if !closed || !strings.EqualFold(head, "struct") {
		return nil
	}
	var fields []Column
	for _, item := range d.splitAtCommas(inside) {
		if field := d.field(item); field.Type != "" {
			fields = append(fields, field)
		}
	}
	return fields
}

// Leaves returns the column, or the innermost members of a struct under dotted names.
func (d *Dialect) Leaves(column Column) []Column {
	var leaves []Column
	for _, field := range d.StructFields(column.Type) {
		field.Name = column.Name + "." + field.Name
		leaves = append(leaves, d.Leaves(field)...)
	}
	if leaves == nil {
		return []Column{column}
	}
	return leaves
}

// field reads a name and the type after it.
func (d *Dialect) field(item string) Column {
	name := d.newLexer(item).next()
	return Column{Name: name.Text, Type: strings.TrimSpace(item[name.End:])}
}

// splitAtCommas cuts a list at the commas that are outside parentheses and quotes.
func (d *Dialect) splitAtCommas(list string) []string {
	var items []string
	start := 0
	for t := range d.Tokens(list) {
		if t.Text == "," && t.Depth == 0 {
			items = append(items, strings.TrimSpace(list[start:t.Start]))
			start = t.End
		}
	}
	return append(items, strings.TrimSpace(list[start:]))
}
