package tfkube

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"example.com/provider/internal/tfconv"
)

var defaultTimeouts = map[string]time.Duration{
	"create": 10 * time.Minute,
	"read":   time.Minute,
	"update": 10 * time.Minute,
	"delete": 10 * time.Minute,
}

var timeoutsField = tfconv.Field{
	Name: "timeouts", Local: true, Description: "How long each operation may take, waiting included.",
	Type: tfconv.Nested(&tfconv.Object{Fields: []tfconv.Field{timeout("create"), timeout("read"), timeout("update"), timeout("delete")}}),
}

func timeout(verb string) tfconv.Field {
	description := fmt.Sprintf("A duration such as `30s`. Without it, `%.0fm`.", defaultTimeouts[verb].Minutes())
	return tfconv.Field{Name: verb, Wire: verb, Type: tfconv.Duration(), Description: description}
}

// operation is one create, read, update or delete of one object.
type operation struct {
	ref
	cluster *cluster
	verb    string
	timeout time.Duration
	cancel  context.CancelFunc
	diags   *diag.Diagnostics
	// handled holds what was sent and received, for the sensitive values in it.
	handled  []any
	warnings []string
}

type operationKey struct{}

// begin starts the clock of the timeouts attribute in values. The operation must be ended.
func (c *cluster) begin(ctx context.Context, verb string, r ref, values tftypes.Value, diags *diag.Diagnostics) (context.Context, *operation) {
	op := &operation{ref: r, cluster: c, verb: verb, timeout: defaultTimeouts[verb], diags: diags}
	if configured, err := time.ParseDuration(text(tfconv.Members(tfconv.Members(values)["timeouts"])[verb])); err == nil {
		op.timeout = configured
	}
	ctx, op.cancel = context.WithTimeout(ctx, op.timeout)
	return context.WithValue(ctx, operationKey{}, op), op
}

func (op *operation) end() {
	op.cancel()
	for _, warning := range op.warnings {
		op.diags.AddWarning("Warning from the API server", fmt.Sprintf("%s: %s", op.ref, op.redact(warning)))
	}
}

func (op *operation) redact(message string) string {
	return op.kind.resourceType().Redact(message, op.handled...)
}

// warningCollector keeps the server's warnings out of the log, as they can quote sensitive values.
type warningCollector struct{}

func (warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, message string) {
	if op, ok := ctx.Value(operationKey{}).(*operation); ok && op.verb != "read" {
		op.warnings = append(op.warnings, message)
	}
}
