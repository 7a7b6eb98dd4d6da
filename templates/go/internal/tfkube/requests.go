package tfkube

import (
	"context"
	"errors"
	"math"
	"reflect"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
)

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

// establishing is how long a create waits for a CRD that was installed a moment ago.
const establishing = 3 * time.Second

// create gives the object as the server stored it.
func (op *operation) create(ctx context.Context, body object) (stored object, err error) {
	started := time.Now()
	err = poll(ctx, func(ctx context.Context) (done bool, err error) {
		if stored, err = op.post(ctx, body); isUnserved(err) && time.Since(started) < establishing {
			return false, nil
		}
		return true, err
	})
	return stored, err
}

// modify reads the object, edits it and writes it back, from the start on a conflict. It gives the object as it was
// before and after.
func (op *operation) modify(ctx context.Context, edit func(live object) object) (live, stored object, err error) {
	err = poll(ctx, func(ctx context.Context) (done bool, err error) {
		if live, err = op.get(ctx); err != nil {
			return true, err
		}
		if op.isAnother(live) {
			return true, errAnotherObject
		}
		if stored = edit(live); reflect.DeepEqual(stored, live) {
			return true, nil
		}
		if stored, err = op.put(ctx, stored); apierrors.IsConflict(err) {
			return false, nil
		}
		return true, err
	})
	return live, stored, err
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
	return poll(ctx, func(ctx context.Context) (bool, error) {
		live, err := op.get(ctx)
		if isTransient(err) && time.Since(answered) < min(outage, op.timeout/2) {
			return false, nil
		}
		answered = time.Now()
		return err == nil && done(live), err
	})
}

// poll repeats an attempt until it is done or fails, with pauses that grow to a second.
func poll(ctx context.Context, attempt wait.ConditionWithContextFunc) error {
	pauses := wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Cap: time.Second, Steps: math.MaxInt}
	const startAtOnce, pauseAfterEach = true, true
	return pauses.DelayFunc().Until(ctx, startAtOnce, pauseAfterEach, attempt)
}
