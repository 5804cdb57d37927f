package jinja

import "purlin/compiler/py"

type attributeExpr struct {
	offset
	object expr
	name   string
}

func (e *attributeExpr) eval(f *frame) (py.Value, error) {
	if member, ok := e.object.(*attributeExpr); ok && e.name == "value" {
		return e.evalValue(f, member)
	}
	object, err := f.eval(e.object)
	if err != nil {
		return nil, err
	}
	return e.of(f, object)
}

// evalValue evaluates a.member.value, which is a.member itself where that stands for a member of a string enum.
func (e *attributeExpr) evalValue(f *frame, member *attributeExpr) (py.Value, error) {
	owner, err := f.eval(member.object)
	if err != nil {
		return nil, err
	}
	object, err := member.of(f, owner)
	if enums, ok := owner.(py.HasEnums); err != nil || ok && enums.IsEnum(member.name) {
		return object, err
	}
	return e.of(f, object)
}

// of is the attribute if there is one, and else the item.
func (e *attributeExpr) of(f *frame, object py.Value) (py.Value, error) {
	value, found, err := py.GetAttr(object, e.name)
	if !found && err == nil {
		value, found, err = py.GetItem(object, e.name)
	}
	if !found && err == nil {
		return f.th.missing(object, e.name), nil
	}
	if missing, isMissing := object.(py.Undefined); isMissing && err != nil && missing.Hint == "" {
		return nil, f.th.unknownName(missing.Name, "if it is a package, list it in packages.yml and run purlin deps")
	}
	return value, err
}

type itemExpr struct {
	offset
	object, key expr
}

func (e *itemExpr) eval(f *frame) (py.Value, error) {
	object, key, err := f.evalPair(e.object, e.key)
	if err != nil {
		return nil, err
	}
	return f.th.item(object, key)
}

// item is a[b]: the item if there is one, and else the attribute.
func (th *Thread) item(object, key py.Value) (py.Value, error) {
	value, found, err := py.GetItem(object, key)
	if name, isName := key.(string); isName && !found && err == nil {
		value, found, err = py.GetAttr(object, name)
	}
	if !found && err == nil {
		return th.missing(object, key), nil
	}
	return value, err
}

func (th *Thread) missing(object, key py.Value) py.Value {
	owner := "this " + py.TypeName(object)
	if object == nil {
		owner = "None"
	}
	if name, ok := key.(string); ok {
		return th.undefined(name, owner+" has no '"+name+"'")
	}
	return th.undefined("", owner+" has no item "+py.Repr(key))
}

// sliceExpr is a[start:stop:step], where each bound may be missing.
type sliceExpr struct {
	offset
	object expr
	bounds [3]expr
}

func (e *sliceExpr) eval(f *frame) (py.Value, error) {
	object, err := f.eval(e.object)
	if err != nil {
		return nil, err
	}
	var bounds [3]py.Value
	for i, bound := range e.bounds {
		if bound == nil {
			continue
		}
		if bounds[i], err = f.eval(bound); err != nil {
			return nil, err
		}
	}
	return py.Slice(object, bounds[0], bounds[1], bounds[2])
}
