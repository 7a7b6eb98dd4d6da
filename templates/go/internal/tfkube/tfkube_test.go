package tfkube

import (
	"reflect"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"example.com/provider/internal/tfconv"
)

var widget = &Kind{Kind: "Widget", Plural: "widgets", Namespaced: true, Root: &tfconv.Object{Fields: []tfconv.Field{
	{Name: "status", Wire: "status", Type: tfconv.JSON(), Mode: tfconv.ReadOnly},
}}}

func decode(t *testing.T, text string) (o object) {
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestOnlyTheObjectsOwnNotFoundMeansGone(t *testing.T) {
	r, widgets := ref{kind: widget, name: "a"}, schema.GroupResource{Resource: "widgets"}
	for err, gone := range map[error]bool{
		apierrors.NewNotFound(widgets, "a"):                                         true,
		apierrors.NewNotFound(schema.GroupResource{Resource: "namespaces"}, "a"):    false,
		apierrors.NewGenericServerResponse(404, "GET", widgets, "a", "no", 0, true): false,
		apierrors.NewGenericServerResponse(404, "GET", widgets, "", "no", 0, false): false,
		apierrors.NewUnauthorized("no"):                                             false,
	} {
		if r.isGone(err) != gone {
			t.Errorf("%v: want %v", err, gone)
		}
	}
}

func TestUnmetSaysWhatIsLacking(t *testing.T) {
	live := decode(t, `{"metadata": {"generation": 2}, "status": {"observedGeneration": 2, "ready": 1, "url": "u", "conditions": [
		{"type": "Ready", "status": "False", "reason": "Pulling"}, {"type": "Degraded", "status": "False"}
	]}}`)
	g := goal{
		of:         widget.resourceType(),
		conditions: []any{object{"type": "Ready"}, object{"type": "Degraded", "status": "False"}},
		fields:     object{"status.ready": "3", "status.url": "*", "status.ip": "*"},
	}
	want := []string{"condition Ready is False, not True: Pulling", "status.ip is not set", `status.ready is "1", not "3"`}
	if got := g.unmet(live); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnImportOwnsWhatThisProviderWrote(t *testing.T) {
	live := visible(decode(t, `{"metadata": {
		"labels": {"mine": "", "theirs": ""}, "annotations": {"`+lastApplied+`": ""},
		"managedFields": [{"manager": "me", "fieldsV1": {"f:metadata": {"f:labels": {"f:mine": {}}}}}]
	}}`))
	if got := foreignKeys(live, "me"); !reflect.DeepEqual(got, keySets{"labels": {"theirs"}, "annotations": nil}) {
		t.Errorf("got %v", got)
	}
}
