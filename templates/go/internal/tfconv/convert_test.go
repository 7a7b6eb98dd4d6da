package tfconv

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func TestExpand(t *testing.T) {
	for config, want := range map[string]string{
		`{"disk": {}, "ports": [], "zone": ""}`:       `{"disk": {}, "ports": [], "zone": ""}`,
		`{"tags": {"a": [], "b": null}, "zone": "?"}`: `{"tags": {"a": []}}`,
		`{"limit": "-7"}`:                             `{"limit": -7}`,
		`{"limit": "07"}`:                             `{"limit": "07"}`,
		`{"limit": "2147483648"}`:                     `{"limit": "2147483648"}`,
		`{"extra": "[123456789012345678901, null]"}`:  `{"extra": [123456789012345678901, null]}`,
	} {
		got, diags := service.Expand(value(t, service, config))
		if wantJSON(t, got, want); diags.HasError() {
			t.Error(diags)
		}
	}
	if _, diags := service.Expand(value(t, service, `{"extra": "{} {}"}`)); !diags.HasError() {
		t.Error("two JSON values passed for one")
	}
}

func TestEquivalent(t *testing.T) {
	for _, c := range []struct {
		of         *Type
		a, b       string
		equivalent bool
	}{
		{Quantity(), `"1024Mi"`, `"1Gi"`, true},
		{Quantity(), `"500m"`, `0.5`, true},
		{Quantity(), `"1e3"`, `"1k"`, true},
		{Quantity(), `"1E"`, `"1e18"`, true},
		{Quantity(), `"1G"`, `"1Gi"`, false},
		{Time(), `"2030-01-01T01:00:00+01:00"`, `"2030-01-01t00:00:00.000z"`, true},
		{Duration(), `"90m"`, `"1h30m0s"`, true},
		{String(), `"1"`, `1`, false},
		{JSON(), `{"a": 1.0, "b": []}`, `{"b": [], "a": 1}`, true},
		{JSON(), `{"a": 9007199254740993}`, `{"a": 9007199254740992}`, false},
		{JSON(), `{"a": []}`, `{}`, false},
		{List(String()), `["a", "b"]`, `["b", "a"]`, false},
		{List(Quantity()).Set(), `["1Ki", "2"]`, `["2", "1024"]`, true},
		{List(String()).Set(), `["a", "a"]`, `["a", "b"]`, false},
		{List(Nested(port)).KeyedBy("name").Ordered(), `[{"name": "a"}, {"name": "b"}]`, `[{"name": "b"}, {"name": "a"}]`, false},
		{service, `{"ports": [{"name": "a"}, {"name": "b"}]}`, `{"ports": [{"name": "b"}, {"name": "a", "protocol": "TCP"}]}`, true},
		{service, `{"ports": [], "tags": {}}`, `{}`, true},
		{service, `{"tags": {"a": []}}`, `{}`, false},
		{service, `{"disk": {}}`, `{}`, false},
	} {
		a, b := wire(t, c.a), wire(t, c.b)
		if c.of.Equivalent(a, b) != c.equivalent || c.of.Equivalent(b, a) != c.equivalent {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.equivalent)
		}
	}
}

func TestFlattenKeepsThePriorSpelling(t *testing.T) {
	prior := `{
		"disk": {"size": "1024Mi"}, "steps": [], "extra": "{ \"a\": 1 }",
		"ports": [{"name": "b", "protocol": "TCP"}, {"name": "a", "protocol": "TCP"}]
	}`
	got, _ := service.Flatten(wire(t, `{
		"disk": {"size": "1Gi", "class": "new"}, "tags": {}, "extra": {"a": 1}, "undeclared": 1,
		"ports": [{"name": "c", "protocol": "UDP"}, {"name": "a", "protocol": "TCP", "number": 1}, {"name": "b"}]
	}`), value(t, service, prior))
	wantValue(t, got, `{
		"disk": {"size": "1024Mi", "class": "new"}, "steps": [], "extra": "{ \"a\": 1 }",
		"ports": [{"name": "b", "protocol": "TCP"}, {"name": "a", "protocol": "TCP", "number": 1}, {"name": "c", "protocol": "UDP"}]
	}`)
}

func TestFlattenReportsAWrongType(t *testing.T) {
	got, diags := service.Flatten(wire(t, `{"zone": "a", "ports": [{"name": "a", "number": 1.5}], "disk": []}`), tftypes.Value{})
	wantValue(t, got, `{"zone": "a", "ports": [{"name": "a"}]}`)
	if len(diags) != 2 || !strings.Contains(diags[0].Detail(), "a number for ports[0].number") || !strings.Contains(diags[1].Detail(), "a list for disk") {
		t.Error(diags)
	}
}

func TestMerge(t *testing.T) {
	for _, c := range []struct{ name, before, after, target, want string }{
		{"others' fields stay", `{"zone": "a"}`, `{"zone": "b"}`, `{"zone": "a", "limit": 1, "x": 1}`, `{"zone": "b", "limit": 1, "x": 1}`},
		{"what is removed goes", `{"disk": {"size": "1"}}`, `{}`, `{"disk": {"size": "1", "class": "a"}}`, `{}`},
		{"a spelling stays", `{"disk": {"size": "1Ki"}}`, `{"disk": {"size": "1024"}}`, `{"disk": {"size": "1Ki"}}`, `{"disk": {"size": "1Ki"}}`},
		{"a map shrinks", `{"tags": {"a": ["1"]}}`, `{"tags": {}}`, `{"tags": {"a": ["1"]}}`, `{"tags": {}}`},
		{"an empty entry comes", `{"tags": {}}`, `{"tags": {"a": []}}`, `{"tags": {"b": []}}`, `{"tags": {"a": [], "b": []}}`},
		{"a lost parent comes back whole", `{"disk": {"class": "a"}}`, `{"disk": {"class": "a", "size": "1"}}`, `{}`, `{"disk": {"class": "a", "size": "1"}}`},
		{"JSON merges by key", `{"extra": {"a": 1}}`, `{"extra": {"b": null}}`, `{"extra": {"a": 1, "c": 1}}`, `{"extra": {"b": null, "c": 1}}`},
		{
			"a keyed list merges by key",
			`{"ports": [{"name": "a"}, {"name": "b"}]}`,
			`{"ports": [{"name": "c"}, {"name": "a", "number": 1}]}`,
			`{"ports": [{"name": "z"}, {"name": "b"}, {"name": "a", "protocol": "TCP", "nodePort": 9}]}`,
			`{"ports": [{"name": "c"}, {"name": "a", "protocol": "TCP", "nodePort": 9, "number": 1}, {"name": "z"}]}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := wire(t, c.target)
			wantJSON(t, service.Merge(wire(t, c.before), wire(t, c.after), target), c.want)
			wantJSON(t, target, c.target)
		})
	}
}

func TestSalvage(t *testing.T) {
	saved := `{"gone": 1, "zone": 5, "limit": 5, "disk": "big", "tags": {"a": ["x"], "b": [{}]}, "extra": "plain"}`
	got := service.Salvage(wire(t, saved))
	wantJSON(t, got, `{"zone": null, "limit": 5, "disk": null, "tags": {"a": ["x"]}, "extra": null, "ports": null, "steps": null, "tls_crt": null}`)
}
