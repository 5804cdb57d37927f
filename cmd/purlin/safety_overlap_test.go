//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"
)

var overlaps = flag.Int("overlaps", 2, "how often three builds overlap on each warehouse")

func TestOverlappingBuildsLoseNothing(t *testing.T) {
	t.Parallel()
	const builds, longestLead = 3, 60 * time.Millisecond
	onBothWarehouses(t, func(t *testing.T, open func(*testing.T) *batchedSite) {
		random := rand.New(rand.NewPCG(*safetySeed, 0))
		for done := 0; done < *overlaps && !t.Failed(); done += batchesPerSite {
			t.Run(fmt.Sprint(done), func(t *testing.T) {
				site := open(t)
				for batch := 1; batch <= min(batchesPerSite, *overlaps-done); batch++ {
					var processes []*sandboxProcess
					for range builds {
						processes = append(processes, site.start("purlin", buildOf(batch)...))
						time.Sleep(time.Duration(random.Int64N(int64(longestLead))))
					}
					for _, process := range processes {
						process.exits(0)
					}
					site.wantWholeArtifacts()
					site.wantSettled(batch, builds)
				}
			})
		}
	})
}

// This is how Cosmos starts them, here with no schema, ledger or target folder yet.
func TestAProcessForEachNodeAtOnce(t *testing.T) {
	t.Parallel()
	const count = 6
	project := "-- dbt_project.yml --\n{name: demo, profile: demo, models: {+schema: new}}\n"
	for i := range count {
		project += fmt.Sprintf("-- nodes/n%d.yml --\n{type: select, from: select 1 as id, truncate_before: false}\n", i)
	}
	onSnowflake, _ := snowflakeSandbox(t, project)
	for _, box := range []*sandbox{newSandbox(t, project), onSnowflake} {
		var processes []*sandboxProcess
		for i := range count {
			processes = append(processes, box.start("purlin", "build", "--select", fmt.Sprint("n", i)))
		}
		for _, process := range processes {
			wantSaid(t, process.exits(0), "PASS=1 ")
		}
		box.purlin("plan", "--check")
		box.wantWholeArtifacts()
	}
}

func TestSecondProcessWaitsForTheDuckDBFile(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, interruptedProject)
	holder := box.start("purlin", "run", "--vars", "{kind: table, endless: true}")
	box.awaitFile(holder, "started")

	impatient := box.start("purlin", "run", "--vars", "{kind: table}", "--lock-timeout", "100ms")
	output := impatient.exits(2) + impatient.stderr.String()
	wantSaid(t, output, fmt.Sprintf(`in use by .*pid %d.*not free within 100ms.*--lock-timeout`, holder.Pid))

	patient := box.start("purlin", "run", "--vars", "{kind: table, version: 2}")
	box.check(holder.Signal(os.Kill))
	patient.exits(0)
	box.wantRows("from last", "2 | 3")
}
