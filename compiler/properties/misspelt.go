package properties

import (
	"purlin/compiler/diag"
	"purlin/compiler/yamldoc"
)

func columnKeys() []string {
	return []string{"name", "description", "data_type", "data_tests", "tests", "config", "meta", "tags", "constraints", "quote", "granularity", "docs", "doc_blocks"}
}

func resourceKeys() []string {
	return []string{
		"name", "description", "columns", "data_tests", "tests", "config", "constraints", "meta", "docs", "group", "contract", "access",
		"versions", "version", "latest_version", "deprecation_date", "relation",
	}
}

// Misspelt warns of what a property file seems to mean and does not say. dbt passes over keys that it does not know,
// so that one wrong letter can turn off a model's tests.
func (r *Reader) Misspelt(doc *yamldoc.Node) diag.List {
	sections := []string{"version", "sources"}
	for _, section := range r.sections() {
		sections = append(sections, section.key)
	}
	found := doc.Misspelt(sections...)
	if key := doc.Key("type"); key != nil && doc.Get("from") != nil {
		found = append(found, key.Errorf("this looks like a node file, which has no effect here").
			WithHint("move it to the folder nodes").Named(diag.MisspeltKey))
	}
	ofResources, ofColumns := resourceKeys(), columnKeys()
	for _, section := range []string{"models", "seeds", "snapshots"} {
		for _, resource := range doc.Get(section).Items() {
			found = append(found, resource.Misspelt(ofResources...)...)
			for _, column := range resource.Get("columns").Items() {
				found = append(found, column.Misspelt(ofColumns...)...)
			}
		}
	}
	return found
}
