package tfkube

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// memory is what a resource keeps in Terraform's private state.
type memory struct {
	// Seen is the object as the server last had it, where admission made that differ from the state.
	// Only what changes from here on is drift.
	Seen object `json:"seen,omitempty"`
	// Importing is set until the first read of an imported object.
	Importing bool `json:"importing,omitempty"`
	// Foreign holds the labels and annotations that an import found. It cannot know which of them the configuration
	// has, so they are in the state, but nothing is planned or deleted for those that it lacks.
	Foreign keySets `json:"foreign,omitempty"`
}

const memoryKey = "memory"

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func loadMemory(ctx context.Context, private privateState, diags *diag.Diagnostics) (m memory) {
	saved, problems := private.GetKey(ctx, memoryKey)
	diags.Append(problems...)
	if len(saved) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(saved))
		decoder.UseNumber()
		if err := decoder.Decode(&m); err != nil {
			diags.AddError("Unreadable private state", err.Error())
		}
	}
	return m
}

func (m memory) save(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	saved, err := json.Marshal(m)
	if err != nil {
		diags.AddError("Unwritable private state", err.Error())
		return
	}
	diags.Append(private.SetKey(ctx, memoryKey, saved)...)
}

// seenIfDifferent gives the value of memory.Seen. It holds only what this build of the provider can show, so that a later
// one reads a new field from the server.
func (k *Kind) seenIfDifferent(state, tracked object) object {
	t := k.resourceType()
	if t.Equivalent(state, tracked) {
		return nil
	}
	value, _ := t.Flatten(tracked, tftypes.Value{})
	return k.expand(value, new(diag.Diagnostics))
}

// owned gives a state without the foreign keys that a plan does not claim.
func (m memory) owned(state, plan object) object {
	claimed := keysOf(plan)
	return filterKeys(state, func(name, key string) bool { return !m.Foreign.has(name, key) || claimed.has(name, key) })
}
