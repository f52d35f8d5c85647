package experiment

import "example.com/gclab/result"

// These names moved to package result after programs had begun to use them.
type (
	// Spec is [result.Spec].
	Spec = result.Spec
	// Settings is [result.Settings].
	Settings = result.Settings
	// Result is [result.Result].
	Result = result.Result
)

// Corruption is [result.Corruption].
const Corruption = result.Corruption

// Load is [result.Load].
func Load(paths ...string) (*result.Comparison, error) { return result.Load(paths...) }
