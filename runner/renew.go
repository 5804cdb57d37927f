package runner

import (
	"fmt"
	"slices"
	"sync"

	"purlin/compiler/manifest"
)

// renewal is a view that may hold the start of the run, as a Data Vault stage does, and is not itself selected.
type renewal struct {
	view *manifest.Node
	once sync.Once
	err  error
}

// planRenewals returns, for each of the nodes, the renewals that it reads, directly or through other views.
func planRenewals(all map[string]*manifest.Node, nodes []*manifest.Node) map[*manifest.Node][]*renewal {
	found := map[*manifest.Node][]*renewal{}
	for _, node := range all {
		if d := node.Declared; d != nil && d.CreateAs == manifest.CreateView && d.Definition.Dict("load_with").Has("renewed") {
			found[node] = []*renewal{{view: node}}
		}
	}
	for _, node := range nodes {
		delete(found, node)
	}
	if len(found) == 0 {
		return nil
	}
	var visit func(*manifest.Node) []*renewal
	visit = func(node *manifest.Node) []*renewal {
		read, visited := found[node]
		if visited {
			return read
		}
		for _, id := range node.Parents {
			if parent := all[id]; parent.IsQuery() {
				read = appendNew(read, visit(parent))
			}
		}
		found[node] = read
		return read
	}
	for _, node := range nodes {
		if node.Kind.Refable() {
			visit(node)
		}
	}
	return found
}

func appendNew(list, more []*renewal) []*renewal {
	for _, r := range more {
		if !slices.Contains(list, r) {
			list = append(list, r)
		}
	}
	return list
}

// renewingViews returns work on some nodes that first gives the views they read the start of this run.
func (in *invocation) renewingViews(nodes []*manifest.Node, work func(*attempt) error) func(*attempt) error {
	if in.options.Empty {
		return work
	}
	renewals := planRenewals(in.project.Manifest.Nodes, nodes)
	return func(a *attempt) error {
		if err := a.renew(renewals[a.node]); err != nil {
			return err
		}
		return work(a)
	}
}

// renew makes views again, once for all their readers.
func (a *attempt) renew(views []*renewal) error {
	for _, r := range views {
		r.once.Do(func() {
			job := a.jobs.Job(a.ctx, a.pool.Session(a.ctx, a.worker, r.view), r.view, a.context)
			if err := job.Finish(job.RenewView(a.deployment)); err != nil {
				r.err = fmt.Errorf("cannot renew %s: %w", r.view.Name, locate(err, r.view))
			}
		})
		if r.err != nil {
			return r.err
		}
	}
	return nil
}
