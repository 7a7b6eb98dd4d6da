package tfkube

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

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

func wrap(o object) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: o}
}

func (op *operation) call(send func(dynamic.ResourceInterface) (*unstructured.Unstructured, error)) (object, error) {
	client, err := op.cluster.connect()
	if err != nil {
		return nil, err
	}
	answer, err := send(client.Resource(op.kind.GroupVersionResource()).Namespace(op.namespace))
	if err != nil || answer == nil {
		return nil, err
	}
	op.handled = append(op.handled, answer.Object)
	return answer.Object, nil
}

func (op *operation) get(ctx context.Context) (object, error) {
	return op.call(func(objects dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return objects.Get(ctx, op.name, metav1.GetOptions{})
	})
}

func (op *operation) post(ctx context.Context, body object) (object, error) {
	op.handled = append(op.handled, body)
	return op.call(func(objects dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return objects.Create(ctx, wrap(body), metav1.CreateOptions{FieldManager: op.cluster.manager, FieldValidation: metav1.FieldValidationStrict})
	})
}

func (op *operation) put(ctx context.Context, body object) (object, error) {
	op.handled = append(op.handled, body)
	return op.call(func(objects dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return objects.Update(ctx, wrap(body), metav1.UpdateOptions{FieldManager: op.cluster.manager, FieldValidation: metav1.FieldValidationStrict})
	})
}

func (op *operation) delete(ctx context.Context) error {
	// Some built-in kinds orphan what they own unless told otherwise.
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	if op.uid != "" {
		options.Preconditions = metav1.NewUIDPreconditions(op.uid)
	}
	_, err := op.call(func(objects dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return nil, objects.Delete(ctx, op.name, options)
	})
	return err
}

var errAnotherObject = errors.New("it was deleted and created again outside Terraform; plan again")

// isAnother tells whether an object only has the name of the one in the state.
func (op *operation) isAnother(live object) bool {
	return op.uid != "" && string(wrap(live).GetUID()) != op.uid
}

// outage is how long a wait bears with a server that does not answer.
const outage = 15 * time.Second

// watch reads the object until done is content with it.
func (op *operation) watch(ctx context.Context, done func(live object) bool) error {
	answered := time.Now()
	return poll(ctx, func() (bool, error) {
		live, err := op.get(ctx)
		if isTransient(err) && time.Since(answered) < min(outage, op.timeout/2) {
			return false, nil
		}
		answered = time.Now()
		return err != nil || done(live), err
	})
}

// poll repeats an attempt until it is done, with pauses that grow to a second.
func poll(ctx context.Context, attempt func() (done bool, err error)) error {
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if done, err := attempt(); done {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
