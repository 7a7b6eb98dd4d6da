package tfconv

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/path"
)

func united(unions ...Union) *Type {
	return Nested(&Object{Unions: unions, Skipped: []string{"hidden"}, Fields: []Field{
		{Name: "tag", Wire: "tag", Type: String()},
		{Name: "a", Wire: "a", Type: String()},
		{Name: "b", Wire: "b", Type: String()},
		{Name: "secrets", Wire: "secrets", Type: Map(String().MinSize(9)), Sensitive: true},
		{Name: "rest", Rest: true, Type: JSONObject()},
	}})
}

func TestValidate(t *testing.T) {
	tagged := united(Tagged("tag", []Case{
		{Forbidden: []string{"a"}},
		{Tag: "A", Required: []string{"a"}, Unions: []Union{AtMostOneOf("a", "b")}},
		{Tag: "Other", Otherwise: true, Forbidden: []string{"a", "b"}},
	}))
	for _, c := range []struct {
		of           *Type
		config, want string
	}{
		{Int().Min(1).Max(1), `1`, ""},
		{Int32(), `2147483648`, "x must be at most 2147483647, but is 2147483648."},
		{Float().Above(0.1), `0.1`, "x must be more than 0.1, but is 0.1."},
		{Float().Below(1).MultipleOf(0.1), `0.3`, ""},
		{Int().MultipleOf(2), `3`, "x must be a multiple of 2, but is 3."},
		{Int().OneOf(1, 2), `3`, "x must be one of 1, 2, but is 3."},
		{String().MaxSize(1), `"é"`, ""},
		{IntOrString().Min(1).Matching("^a"), `"1"`, ""},
		{IntOrString().CountOrPercent(), `"101%"`, `x must be a whole number from 0, or a percentage from "0%" to "100%", but is "101%".`},
		{List(String()).MinSize(1), `[]`, "x must have at least 1 item."},
		{List(String()).Set(), `["?", "?"]`, ""},
		{List(Quantity()).Set(), `["1Ki", "1024"]`, "x[1] repeats item 0."},
		{Map(String()).MinSize(2).MaxSize(1), `{"a": "1", "b": "?"}`, ""},
		{JSONObject(), `"[]"`, "x must be a JSON object, such as the result of jsonencode({ ... })."},
		{united(ExactlyOneOf("a", "b")), `{"a": "?"}`, ""},
		{united(ExactlyOneOf("a", "b")), `{"a": "1", "b": "?"}`, ""},
		{united(ExactlyOneOf("a", "b", "tag")), `{"a": "1", "b": "1", "tag": "?"}`, "x must have exactly one of a, b and tag."},
		{united(AtLeastOneOf("a", "b")), `{}`, "x must have at least one of a and b."},
		{united(AnyOf([]Case{{Required: []string{"a"}}, {Required: []string{"b"}}})), `{}`, "x must have a, or else have b."},
		{tagged, `{"tag": "?", "a": "1"}`, ""},
		{tagged, `{"a": "1"}`, "x must not have a when tag is not set."},
		{tagged, `{"tag": "A", "a": "1", "b": "1"}`, `x must have at most one of a and b when tag is "A".`},
		{tagged, `{"tag": "Z", "b": "1"}`, `x must not have b when tag is "Z".`},
		{united(), `{"secrets": {"key": "short"}}`, "x.secrets must have at least 9 characters."},
		{united(), `{"rest": "{\"hidden\": 1}"}`, `x.rest must not hold "hidden", which is a declared field.`},
	} {
		var details []string
		for _, diagnostic := range c.of.Validate(value(t, c.of, c.config), path.Root("x")) {
			details = append(details, diagnostic.Detail())
		}
		if got := strings.Join(details, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.config, got, c.want)
		}
	}
}

func TestLocate(t *testing.T) {
	object := wire(t, `{"ports": [{"nodePort": 1}], "tls.crt": 2, "tags": {"a.b": [3]}, "extra": {"a": [4]}}`)
	for text, want := range map[string][2]string{
		"ports[0].nodePort":  {"ports[0].node_port", "1"},
		"ports[0].node_port": {"ports[0].node_port", "1"},
		"tls.crt":            {"tls_crt", "2"},
		`tags["a.b"][0]`:     {`tags["a.b"][0]`, "3"},
		"extra.a[0]":         {"extra", "4"},
		"ports[7].name":      {"ports[7].name", "null"},
	} {
		location := service.Locate(text)
		if wantJSON(t, location.In(object), want[1]); location.Attribute.String() != want[0] || location.Unresolved != "" {
			t.Errorf("%s: got %+v", text, location)
		}
	}
	if location := service.Locate("disk.typo.deeper"); location.Unresolved != "typo.deeper" || location.Attribute.String() != "disk" {
		t.Errorf("got %+v", location)
	}
}

func TestRedact(t *testing.T) {
	before, after := wire(t, `{"disk": {"key": "old", "class": "open"}}`), wire(t, `{"disk": {"key": "old\"<er"}}`)
	got := service.Redact(`"old\"<er" {"key":"old\"\u003cer"} old open`, before, after)
	if want := `"* " {"key":"* "} *  open`; got != strings.ReplaceAll(want, "* ", Redacted) {
		t.Errorf("got %s", got)
	}
}
