package tfkube

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func details(err error) metav1.StatusDetails {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		return *status.ErrStatus.Details
	}
	return metav1.StatusDetails{}
}

// isUnserved tells a 404 for the whole kind, which names no object, from one for an object.
func isUnserved(err error) bool {
	return apierrors.IsNotFound(err) && (apierrors.IsUnexpectedServerError(err) || details(err).Name == "")
}

// isGone is true only if the server knows the kind and says that it lacks this very object.
func (r ref) isGone(err error) bool {
	about := details(err)
	return apierrors.IsNotFound(err) && !isUnserved(err) && about.Name == r.name && about.Kind == r.kind.Plural
}

func isUnreachable(err error) bool {
	_, is := errors.AsType[*url.Error](err)
	return is
}

func isTransient(err error) bool {
	return isUnreachable(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsInternalError(err) ||
		apierrors.IsTooManyRequests(err) || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}

// fail reports an error in the user's terms, with what to do about it.
func (op *operation) fail(err error) {
	summary := fmt.Sprintf("Cannot %s %s", op.verb, op.ref)
	if causes := details(err).Causes; apierrors.IsInvalid(err) && len(causes) > 0 {
		for _, cause := range causes {
			op.reportCause(summary, cause)
		}
		return
	}
	op.diags.AddError(summary, op.explain(err))
}

func (op *operation) reportCause(summary string, cause metav1.StatusCause) {
	location := op.kind.resourceType().Locate(cause.Field)
	message := op.redact(cause.Message)
	if len(location.Attribute.Steps()) == 0 {
		op.diags.AddError(summary, "The API server refused the object: "+message)
		return
	}
	where := strings.TrimSuffix(location.Attribute.String()+"."+location.Unresolved, ".")
	op.diags.AddAttributeError(location.Attribute, summary, fmt.Sprintf("The API server refused %s: %s", where, message))
}

func (op *operation) explain(err error) string {
	message := op.redact(err.Error())
	switch {
	case apierrors.IsAlreadyExists(err) && strings.Contains(message, "object is being deleted"):
		return "An object of this name is still being deleted. Apply again once it is gone."
	case apierrors.IsAlreadyExists(err):
		return "The object already exists. To manage it, import it:\n\n" + op.importBlock()
	case isUnserved(err):
		return fmt.Sprintf("The API server does not serve %s in %s: the CRD is not installed, or that version is not served.",
			op.kind.Plural, op.kind.apiVersion())
	case op.isGone(err) && op.verb == "read":
		return "The object does not exist."
	case op.isGone(err):
		return "The object was deleted outside Terraform. Plan again."
	case apierrors.IsUnauthorized(err):
		return "The API server did not accept the provider's credentials (401 Unauthorized). Check its token, certificate or exec command."
	case apierrors.IsBadRequest(err) && strings.Contains(message, "unknown field"):
		return message + "\n\nThe cluster's version of the API lacks this field: it is older than the provider, or a feature gate is off."
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled):
		return "The operation did not finish: " + op.whyEnded(err) + "." + op.importAdvice()
	case isUnreachable(err):
		return "The API server cannot be reached: " + message + op.importAdvice()
	}
	return message
}

func (op *operation) whyEnded(err error) string {
	if errors.Is(err, context.Canceled) {
		return "Terraform was interrupted"
	}
	return fmt.Sprintf("the %s timeout of %s has passed", op.verb, op.timeout)
}

// importAdvice is for a create without an answer, which the server may have carried out.
func (op *operation) importAdvice() string {
	if op.verb != "create" {
		return ""
	}
	return "\n\nIf the object was created all the same, import it:\n\n" + op.importBlock()
}

// importBlock is indented, which keeps Terraform from wrapping it.
func (op *operation) importBlock() string {
	return fmt.Sprintf("  import {\n    to = %s.<name>\n    id = %q\n  }", op.kind.TypeName(op.cluster.provider), op.id())
}
