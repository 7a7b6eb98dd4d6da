package tfconv

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func TestSettleCarriesComputedValuesWithTheirItems(t *testing.T) {
	both := func(items string) string { return `{"ports": ` + items + `, "steps": ` + items + `}` }
	config := value(t, service, both(`[{"name": "c"}, {"name": "b"}, {"name": "a"}]`))
	plan := value(t, service, both(`[{"name": "c", "node_port": -1}, {"name": "b", "node_port": -1}, {"name": "a", "node_port": -1}]`))
	prior := value(t, service, both(`[{"name": "a", "node_port": 1}, {"name": "b", "node_port": 2}]`))
	wantValue(t, service.Settle(config, plan, prior), `{
		"ports": [{"name": "c", "node_port": -1}, {"name": "b", "node_port": 2}, {"name": "a", "node_port": 1}],
		"steps": [{"name": "c", "node_port": -1}, {"name": "b", "node_port": 2}, {"name": "a", "node_port": -1}]
	}`)
}

func TestSettleCarriesComputedValuesIntoADefault(t *testing.T) {
	prior := `{"ports": [{"name": "a", "node_port": 1}]}`
	plan := value(t, service, `{"ports": [{"name": "a", "node_port": -1}]}`)
	wantValue(t, service.Settle(value(t, service, `{}`), plan, value(t, service, prior)), prior)
}

func TestSettleKeepsASpellingOnlyWhereTerraformAllows(t *testing.T) {
	plan := value(t, service, `{"disk": {"size": "1Ki", "key": "new"}, "tags": {}}`)
	prior := value(t, service, `{"disk": {"size": "1024"}}`)
	wantValue(t, service.Settle(plan, plan, prior), `{"disk": {"size": "1024", "key": "new"}, "tags": {}}`)
}

func TestFillTakesOnlyWhatIsUnknown(t *testing.T) {
	plan := value(t, service, `{"zone": "planned", "limit": "?", "ports": [{"name": "a", "node_port": -1}]}`)
	answer := wire(t, `{"zone": "mutated", "ports": [{"name": "z", "nodePort": 1}, {"name": "a", "nodePort": 2}]}`)
	wantValue(t, service.Fill(plan, answer), `{"zone": "planned", "ports": [{"name": "a", "node_port": 2}]}`)
}

func TestReplacements(t *testing.T) {
	for _, c := range []struct{ prior, plan, want string }{
		{`{"disk": {"class": "a", "size": "1"}}`, `{"disk": {"class": "a", "size": "?"}}`, "[]"},
		{`{"disk": {"class": "a"}}`, `{"disk": {"class": "?"}}`, "[disk.class]"},
		{`{"disk": {"class": "a"}}`, `{}`, "[disk]"},
		{`{}`, `{"disk": {"class": "a"}}`, "[disk]"},
		{`{}`, `{"disk": {"size": "1"}, "zone": "a", "tls_crt": "a"}`, "[]"},
		{`{"zone": "a", "tls_crt": "a"}`, `{}`, "[zone]"},
		{`{"tls_crt": "a"}`, `{"tls_crt": "b"}`, "[tls_crt]"},
		{`{"ports": [{"name": "a", "number": 1}]}`, `{"ports": [{"name": "b", "number": 2}]}`, "[]"},
		{`{"ports": [{"name": "a", "number": 1}]}`, `{"ports": [{"name": "b"}, {"name": "a", "number": 2}]}`, "[ports]"},
	} {
		if got := service.Replacements(value(t, service, c.prior), value(t, service, c.plan)).String(); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.prior, c.plan, got, c.want)
		}
	}
	prior := value(t, service, `{"disk": {}}`)
	plan := With(prior, "disk", tftypes.NewValue(Nested(disk).ValueType(), tftypes.UnknownValue))
	if got := service.Replacements(prior, plan).String(); got != "[disk]" {
		t.Errorf("an unknown parent: got %s", got)
	}
}

func TestAChangeToImmutableUndeclaredKeysReplaces(t *testing.T) {
	open := Nested(&Object{Fields: []Field{{Name: "rest", Rest: true, Type: JSONObject().Immutable()}}})
	prior := value(t, open, `{"rest": "{\"a\": 1}"}`)
	for plan, want := range map[string]string{`{"rest": "{\"a\":1.0}"}`: "[]", `{"rest": "{\"a\": 2}"}`: "[rest]", `{}`: "[rest]"} {
		if got := open.Replacements(prior, value(t, open, plan)).String(); got != want {
			t.Errorf("%s: got %s, want %s", plan, got, want)
		}
	}
}
