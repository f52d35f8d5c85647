package result

import (
	"cmp"
)

// Build identifies the program that made a result.
type Build struct {
	Go       string `json:"go"`
	Module   string `json:"module,omitempty"`
	Version  string `json:"version,omitempty"`
	Revision string `json:"revision,omitempty"`
	// Modified says that the checkout had changes beyond Revision.
	Modified bool   `json:"modified,omitempty"`
	Tags     string `json:"tags,omitempty"`
	Race     bool   `json:"race,omitempty"`
	// Digest is of the executable, so it differs whenever the code does.
	Digest string `json:"digest,omitempty"`
	// Source is a digest of what the executable was built from and how, if versions pin all of that.
	// Unlike Digest, it does not depend on the folder in which it was built.
	Source string `json:"source,omitempty"`
}

// Identity is equal for builds whose runs may be pooled.
func (b Build) Identity() string { return cmp.Or(b.Source, b.Digest) }
