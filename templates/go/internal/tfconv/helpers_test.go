package tfconv

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var port = &Object{Fields: []Field{
	{Name: "name", Wire: "name", Type: String(), Mode: Required},
	{Name: "protocol", Wire: "protocol", Type: String(), Default: `"TCP"`},
	{Name: "number", Wire: "number", Type: Int().Immutable()},
	{Name: "node_port", Wire: "nodePort", Type: Int(), Mode: Computed},
}}

var disk = &Object{Fields: []Field{
	{Name: "size", Wire: "size", Type: Quantity()},
	{Name: "class", Wire: "class", Type: String().Immutable()},
	{Name: "key", Wire: "key", Type: String(), Sensitive: true},
}}

var service = Nested(&Object{Fields: []Field{
	{Name: "ports", Wire: "ports", Type: List(Nested(port)).KeyedBy("name", "protocol")},
	{Name: "steps", Wire: "steps", Type: List(Nested(port))},
	{Name: "disk", Wire: "disk", Type: Nested(disk)},
	{Name: "tags", Wire: "tags", Type: Map(List(String()))},
	{Name: "limit", Wire: "limit", Type: IntOrString()},
	{Name: "zone", Wire: "zone", Type: String().ImmutableOnceSet()},
	{Name: "tls_crt", Wire: "tls.crt", Type: String().ImmutableWhileSet()},
	{Name: "extra", Wire: "extra", Type: JSON()},
}})

func wire(t *testing.T, text string) any {
	t.Helper()
	value, err := DecodeJSON(text)
	if err != nil {
		t.Fatal(text, err)
	}
	return value
}

// value reads a Terraform value from JSON with attribute names. The string "?" and the number -1 are unknown.
func value(t *testing.T, of *Type, text string) tftypes.Value {
	t.Helper()
	known, err := tftypes.ValueFromJSON([]byte(text), of.ValueType())
	if err != nil {
		t.Fatal(text, err)
	}
	marked, _ := tftypes.Transform(known, func(_ *tftypes.AttributePath, part tftypes.Value) (tftypes.Value, error) {
		if part.Equal(tftypes.NewValue(tftypes.String, "?")) || part.Equal(tftypes.NewValue(tftypes.Number, -1)) {
			return tftypes.NewValue(part.Type(), tftypes.UnknownValue), nil
		}
		return part, nil
	})
	return marked
}

func wantJSON(t *testing.T, got any, want string) {
	t.Helper()
	gotText, _ := json.Marshal(got)
	if wantText, _ := json.Marshal(wire(t, want)); string(gotText) != string(wantText) {
		t.Errorf("got  %s\nwant %s", gotText, wantText)
	}
}

func wantValue(t *testing.T, got tftypes.Value, want string) {
	t.Helper()
	if !got.Equal(value(t, service, want)) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
