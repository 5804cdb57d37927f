package runner

import "time"

// Options are the flags of one call. The JSON names are dbt's: templates, run_results.json and retry read them.
type Options struct {
	// Which is the command, as Invoke lists them.
	Which        string `json:"which"`
	CommandLine  string `json:"invocation_command"`
	InvocationID string `json:"-"`
	// Given has the JSON names of the flags that were typed or set by a variable. The project's flags fill in the others.
	Given []string `json:"-"`

	ProjectDir  string `json:"project_dir"`
	ProfilesDir string `json:"profiles_dir,omitempty"`
	Profile     string `json:"profile,omitempty"`
	Target      string `json:"target,omitempty"`
	TargetPath  string `json:"target_path,omitempty"`
	LogPath     string `json:"log_path,omitempty"`
	// Vars, MacroArgs and WarnErrorOptions are YAML as typed.
	Vars    string `json:"-"`
	Threads int    `json:"threads,omitempty"`
	// LockTimeout is how long to wait for another run that has what this one needs.
	LockTimeout time.Duration `json:"-"`
	// LeaseTerm is how long this run may be silent before another takes it for dead.
	LeaseTerm time.Duration `json:"-"`

	Select               []string `json:"select"`
	Exclude              []string `json:"exclude"`
	Selector             string   `json:"selector,omitempty"`
	ResourceTypes        []string `json:"resource_types,omitempty"`
	ExcludeResourceTypes []string `json:"exclude_resource_types,omitempty"`
	IndirectSelection    string   `json:"indirect_selection,omitempty"`
	State                string   `json:"state,omitempty"`
	DeferState           string   `json:"defer_state,omitempty"`
	Defer                bool     `json:"defer"`
	FavorState           bool     `json:"favor_state"`

	FullRefresh      bool   `json:"full_refresh"`
	Empty            bool   `json:"empty"`
	FailFast         bool   `json:"fail_fast"`
	Audit            bool   `json:"audit,omitempty"`
	StoreFailures    bool   `json:"store_failures"`
	WarnError        bool   `json:"warn_error,omitempty"`
	WarnErrorOptions string `json:"-"`
	EventTimeStart   string `json:"event_time_start,omitempty"`
	EventTimeEnd     string `json:"event_time_end,omitempty"`
	Sample           string `json:"-"`
	WriteJSON        bool   `json:"write_json"`
	VersionCheck     bool   `json:"version_check"`
	Debug            bool   `json:"debug"`
	Quiet            bool   `json:"quiet"`
	Print            bool   `json:"print"`

	// Output is the format of list, show and compile, or the file that source freshness writes.
	Output       string   `json:"output,omitempty"`
	OutputKeys   []string `json:"output_keys,omitempty"`
	Inline       string   `json:"inline,omitempty"`
	InlineDirect string   `json:"inline_direct,omitempty"`
	Limit        int      `json:"limit,omitempty"`
	// Show has each seed previewed once it is loaded.
	Show bool `json:"show,omitempty"`

	Macro     string `json:"macro,omitempty"`
	MacroArgs string `json:"-"`
	DryRun    bool   `json:"dry_run,omitempty"`

	// AllowDataLoss names the nodes whose stored rows a deploy may lose, and Check has plan fail if any stage is pending.
	AllowDataLoss []string `json:"-"`
	Check         bool     `json:"check,omitempty"`

	NoCompile    bool `json:"no_compile,omitempty"`
	EmptyCatalog bool `json:"empty_catalog,omitempty"`
	Static       bool `json:"static,omitempty"`
	Port         int  `json:"-"`
	Browser      bool `json:"-"`

	// Name is that of the project or node to make, and From what a node of NodeType is to read.
	Name     string `json:"-"`
	NodeType string `json:"-"`
	From     string `json:"-"`

	// These are flags of deps.
	Upgrade    bool   `json:"upgrade,omitempty"`
	LockOnly   bool   `json:"lock,omitempty"`
	AddPackage string `json:"-"`
	Source     string `json:"-"`
}
