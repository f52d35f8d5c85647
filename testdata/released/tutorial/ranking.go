package main

import (
	"example.com/gclab/collector"
	"example.com/gclab/collector/g1"
)

// emptiestFirst ignores what a region's remembered set costs to scan.
func emptiestFirst(c g1.Candidate) float64 { return float64(c.Reclaimable) }

func greedyDesign() collector.Design {
	design := g1.DesignWith("g1-greedy", emptiestFirst)
	design.Summary = "G1 that evacuates the emptiest old regions first, whatever they cost"
	return design
}
