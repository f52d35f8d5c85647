package experiment

import (
	"encoding/json"
	"fmt"

	"example.com/gclab/result"
	"example.com/gclab/workload"
	"example.com/gclab/workload/custom"
)

func loadDefinition(path string) (result.Definition, error) {
	definition, err := custom.Load(path)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(definition)
	return result.Definition(text), err
}

func definedWorkload(text result.Definition) (workload.Workload, error) {
	var definition custom.Definition
	if err := json.Unmarshal([]byte(text), &definition); err != nil {
		return workload.Workload{}, fmt.Errorf("the workload's definition: %w", err)
	}
	return definition.Workload()
}

func savedFigures(figures []workload.Figure) (saved []result.Figure) {
	for _, f := range figures {
		saved = append(saved, result.Figure{Name: f.Name, Unit: result.Unit(f.Unit), Asked: f.Asked, Achieved: f.Achieved})
	}
	return saved
}
