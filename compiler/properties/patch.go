package properties

import (
	"path"
	"time"

	"purlin/compiler/config"
	"purlin/compiler/manifest"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
)

// patch reads the description, config, columns and tests of a resource whose code is elsewhere.
func (r *Reader) patch(kind manifest.Kind, name string, f yamldoc.Fields) *Entry {
	e := r.entry(kind, name, f)
	e.FileNames = []string{name}
	r.moveIntoConfig(e, f, "meta", "docs", "group", "contract", "access")
	r.addColumns(e, f.List("columns"), f.Bool("quote_columns", false))
	if kind.Refable() {
		e.Tests = append(e.Tests, r.tests(f, "", nil)...)
	} else {
		e.Tests = nil
	}
	if kind == manifest.Model {
		e.Constraints = r.constraints(f)
		e.DeprecationDate = r.deprecationDate(f)
		e.Details = r.timeSpine(f)
	}
	return e
}

// moveIntoConfig takes in the settings that older projects write beside config rather than under it.
func (r *Reader) moveIntoConfig(e *Entry, f yamldoc.Fields, keys ...string) {
	for _, key := range keys {
		switch value := f.Node.Get(key); {
		case value.IsNull():
		case e.Config.Values.Has(key):
			r.Errors.Add(f.Node.Key(key).Errorf("'%s' of '%s' is set both here and under config", key, e.Name).WithHint("keep only the one under config"))
		default:
			e.Config.Values = overlay(e.Config.Values, py.DictOf(key, value.Value()))
		}
	}
}

func (r *Reader) deprecationDate(f yamldoc.Fields) time.Time {
	text := f.Text("deprecation_date", "")
	if text == "" {
		return time.Time{}
	}
	date, _, ok := config.ParseTime(text, time.Local)
	if !ok {
		r.Errors.Add(f.Node.Get("deprecation_date").Errorf("'%s' is not a date", text).WithHint("write it as 2030-01-31 or 2030-01-31 12:00:00+00:00"))
	}
	return date
}

func (r *Reader) timeSpine(f yamldoc.Fields) *py.Dict {
	spine := f.Fields("time_spine")
	if !spine.Require("standard_granularity_column") {
		return nil
	}
	return py.DictOf("time_spine", py.DictOf(
		"standard_granularity_column", spine.Text("standard_granularity_column", ""),
		"custom_granularities", r.each(spine, "custom_granularities", func(custom yamldoc.Fields) *py.Dict {
			return texts(custom, []string{"name"}, "column_name")
		})))
}

// each reads a list of mappings.
func (r *Reader) each(f yamldoc.Fields, key string, read func(yamldoc.Fields) *py.Dict) *py.List {
	list := py.NewList()
	for _, item := range f.List(key) {
		list.Items = append(list.Items, read(yamldoc.Read(item, "an item of '"+key+"'", r.Errors)))
	}
	return list
}

// texts copies keys whose values are text. Optional ones that are absent are None.
func texts(f yamldoc.Fields, required []string, optional ...string) *py.Dict {
	f.Require(required...)
	dict := py.NewDict()
	for _, key := range append(required, optional...) {
		dict.Set(key, optionalText(f, key))
	}
	return dict
}

func (r *Reader) snapshot(f yamldoc.Fields) *Entry {
	e := r.patch(manifest.Snapshot, f.Text("name", ""), f)
	if relation := f.Text("relation", ""); relation != "" {
		e.Node = r.node(e)
		e.Node.Path = path.Join(r.File.Path, e.Name+".sql")
		e.Node.RawCode = "select * from {{ " + relation + " }}"
		e.Node.At = f.Node.Get("relation").At
	}
	return e
}

func (r *Reader) function(f yamldoc.Fields) *Entry {
	e := r.patch(manifest.Function, f.Text("name", ""), f)
	f.Require("returns")
	e.Details = py.DictOf(
		"returns", texts(f.Fields("returns"), []string{"data_type"}, "description"),
		"arguments", r.each(f, "arguments", func(argument yamldoc.Fields) *py.Dict {
			dict := texts(argument, []string{"name", "data_type"}, "description")
			dict.Set("default_value", argument.Node.Get("default_value").Value())
			return dict
		}))
	return e
}

func (r *Reader) macro(f yamldoc.Fields) *Entry {
	e := r.entry(Macro, f.Text("name", ""), f)
	r.moveIntoConfig(e, f, "meta", "docs")
	for _, item := range f.List("arguments") {
		if argument := yamldoc.Read(item, "an argument", r.Errors); argument.Require("name") {
			e.Columns = append(e.Columns, Column{
				Column: manifest.Column{Name: argument.Text("name", ""), DataType: argument.Text("type", "")},
				Text:   description(argument),
			})
		}
	}
	return e
}
