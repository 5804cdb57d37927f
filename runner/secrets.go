package runner

import (
	"slices"
	"strings"

	"purlin/compiler/diag"
	"purlin/compiler/py"
)

// namedSecrets returns the variables of --vars whose names say that they are secret.
func namedSecrets(vars *py.Dict) *py.Dict {
	named := py.NewDict()
	for name, value := range vars.Pairs() {
		if strings.HasPrefix(py.Str(name), diag.SecretPrefix) {
			named.Set(name, value)
		}
	}
	return named
}

// secretVars returns what --vars gives that is or holds a secret. No other secret can get into SQL,
// so text there that happens to equal one, as a schema's name may equal a password, is left alone.
func (in *invocation) secretVars() *diag.Secrets {
	vars, found := in.shared.Args.Dict("vars"), &diag.Secrets{}
	for _, value := range namedSecrets(vars).Pairs() {
		found.Add(py.Str(value))
	}
	mapTexts(vars, func(text string) string {
		if in.secrets.Mask(text) != text {
			found.Add(text)
		}
		return text
	})
	return found
}

// maskCompiled takes the secrets out of the nodes' SQL, once only the artifacts need it.
func (in *invocation) maskCompiled() {
	for _, node := range in.project.Manifest.Nodes {
		if compiled := node.Compiled; compiled != nil {
			compiled.Code = in.jobs.Secrets.Mask(compiled.Code)
			for i, cte := range compiled.CTEs {
				compiled.CTEs[i].SQL = in.jobs.Secrets.Mask(cte.SQL)
			}
		}
	}
}

// recordedArgs returns the arguments without their secrets. It lists those that had any, which a retry cannot take over.
func (in *invocation) recordedArgs() *py.Dict {
	args := in.masked(in.shared.Args).(*py.Dict)
	// A number may be secret too.
	for name, value := range namedSecrets(args.Dict("vars")).Pairs() {
		args.Dict("vars").Set(name, in.secrets.Mask(py.Str(value)))
	}
	incomplete := slices.DeleteFunc([]string{"vars", "args"}, func(name string) bool {
		return py.Repr(args.Value(name)) == py.Repr(in.shared.Args.Value(name))
	})
	if len(incomplete) > 0 {
		args.Set("masked", py.ListOf(incomplete))
	}
	return args
}

// masked returns a value as an artifact may have it.
func (in *invocation) masked(value py.Value) py.Value { return mapTexts(value, in.secrets.Mask) }

// mapTexts returns a copy of a value with each text in it changed.
func mapTexts(value py.Value, change func(string) string) py.Value {
	switch value := value.(type) {
	case string:
		return change(value)
	case *py.Dict:
		copied := py.NewDict()
		for key, item := range value.Pairs() {
			copied.Set(key, mapTexts(item, change))
		}
		return copied
	case *py.List:
		copied := py.NewList()
		for _, item := range value.Items {
			copied.Items = append(copied.Items, mapTexts(item, change))
		}
		return copied
	}
	return value
}
