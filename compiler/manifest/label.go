package manifest

import "purlin/compiler/py"

// Label returns the name that users know a node by: a source's with that of its group, and a model's with its version.
func (n *Node) Label() string {
	switch {
	case n.Source != nil:
		return n.Source.SourceName + "." + n.Name
	case n.Kind == Model && n.Version != nil:
		return n.Name + ".v" + py.Str(n.Version)
	}
	return n.Name
}

// HowToGet is the remedy for a node that is read and is not in the warehouse.
func (n *Node) HowToGet() string {
	if n.Kind == Source {
		return "load that source, or correct its name in " + n.At.File
	}
	return "build it first: purlin build --select +" + n.Name
}
