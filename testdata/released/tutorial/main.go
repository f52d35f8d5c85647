// Mygc is bench with additions from outside gclab: a generational collector,
// a workload, and G1 with another choice of regions. The tutorials in gclab's
// docs walk through it.
package main

import (
	"os"

	"example.com/gclab/cli"
	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
	"example.com/gclab/collector/zgc"
	"example.com/gclab/experiment"
	"example.com/gclab/workload"
)

func main() {
	os.Exit(cli.Main(experiment.Catalog{
		Collectors: []collector.Design{appelDesign(), g1.Design(), zgc.Design(), greedyDesign()},
		Workloads:  append(workload.All(), mailboxes()),
	}))
}
