package runner

import (
	"encoding/json"
	"slices"
	"strings"

	"purlin/compiler/dbt"
	"purlin/compiler/diag"
	"purlin/compiler/manifest"
	"purlin/compiler/project"
	"purlin/compiler/py"
	"purlin/compiler/yamldoc"
	"purlin/runner/event"
)

// readArguments turns the options into what templates and artifacts see of the call.
func (in *invocation) readArguments() error {
	encoded, err := json.Marshal(in.options)
	if err != nil {
		return err
	}
	decoded, err := py.FromJSON(encoded)
	if err != nil {
		return err
	}
	args := decoded.(*py.Dict)
	for _, name := range []string{"select", "exclude"} {
		args.Set(name, py.NewList(args.List(name)...))
	}
	for _, flag := range [][2]string{{"vars", in.options.Vars}, {"warn_error_options", in.options.WarnErrorOptions}, {"args", in.options.MacroArgs}} {
		value, err := yamlFlag(flag[0], flag[1])
		if err != nil {
			return err
		}
		args.Set(flag[0], value)
	}
	for _, value := range namedSecrets(args.Dict("vars")).Pairs() {
		in.secrets.Add(py.Str(value))
	}
	in.shared = &dbt.Invocation{
		ID: in.options.InvocationID, StartedAt: in.started, Which: in.options.Which, Args: args,
		FullRefresh: in.options.FullRefresh, Empty: in.options.Empty,
		Log: in.templateLog, Warn: in.warn,
	}
	return in.readSample()
}

// yamlFlag reads a flag whose value is a YAML mapping.
func yamlFlag(name, text string) (*py.Dict, error) {
	flag := "--" + strings.ReplaceAll(name, "_", "-")
	document, err := yamldoc.Parse(flag, text)
	if err != nil {
		return nil, err
	}
	switch value := document.Value().(type) {
	case nil:
		return py.NewDict(), nil
	case *py.Dict:
		return value, nil
	}
	return nil, diag.Problemf("%s must be a YAML mapping", flag).WithHint("write it as '{name: value}', with a space after the colon")
}

func (in *invocation) projectOptions() project.Options {
	o := in.options
	return project.Options{
		Dir: o.ProjectDir, ProfilesDir: o.ProfilesDir, Profile: o.Profile, Target: o.Target,
		TargetPath: o.TargetPath, LogPath: o.LogPath, Threads: o.Threads, VersionCheck: o.VersionCheck,
		Vars: in.shared.Args.Dict("vars"), Secrets: in.secrets, Context: in.shared.Globals(),
	}
}

// openFlags returns the flags of dbt_project.yml that the call leaves open.
func (in *invocation) openFlags(workspace *project.Workspace) *py.Dict {
	open := py.NewDict()
	for name, value := range workspace.Root.Flags.Pairs() {
		if value != nil && !slices.Contains(in.options.Given, py.Str(name)) {
			open.Set(name, value)
		}
	}
	return open
}

// adoptFlags fills in what the call left open from the flags of dbt_project.yml.
func (in *invocation) adoptFlags(workspace *project.Workspace) {
	o, args := &in.options, in.shared.Args
	args.Update(in.openFlags(workspace))
	o.WarnError, o.FailFast, o.WriteJSON = args.Bool("warn_error"), args.Bool("fail_fast"), args.Bool("write_json")
	if !args.Has("indirect_selection") {
		args.Set("indirect_selection", "eager")
	}
	o.IndirectSelection = args.Text("indirect_selection")
	args.Set("project_dir", workspace.Dir)
}

func (in *invocation) templateLog(node *manifest.Node, level, text string) {
	switch level {
	case "print":
		if in.options.Print {
			in.emit(event.Output{Name: "PrintEvent", Text: text})
		}
	case "info":
		in.emit(event.Message{Level: event.Info, Name: "JinjaLogInfo", Text: text, Node: node})
	default:
		in.emit(event.Message{Level: event.Debug, Name: "JinjaLogDebug", Text: text, Node: node})
	}
}
