package tfconv

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Redacted stands in a message where a sensitive value stood.
const Redacted = "(sensitive value)"

// Redact takes the sensitive values of some objects in the wire form out of a message from the server.
func (t *Type) Redact(message string, wires ...any) string {
	var secrets []string
	for _, wire := range wires {
		t.secrets(wire, false, &secrets)
	}
	// Longest first, so that nothing is left of a secret that starts with another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, Redacted)
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

func (t *Type) secrets(wire any, sensitive bool, secrets *[]string) {
	switch value := wire.(type) {
	case []any:
		for _, item := range value {
			t.element().secrets(item, sensitive, secrets)
		}
	case map[string]any:
		for key, entry := range value {
			if t.Kind != KindObject {
				t.element().secrets(entry, sensitive, secrets)
			} else if field := cmp.Or(t.Object.byWire(key), t.Object.restField()); field != nil {
				field.Type.secrets(entry, sensitive || field.Sensitive, secrets)
			}
		}
	case bool:
		// Hiding the word would tell which it was.
	default:
		if text, _ := Text(wire); sensitive && text != "" {
			asGo := strconv.Quote(text)
			asJSON, _ := json.Marshal(text)
			*secrets = append(*secrets, text, asGo[1:len(asGo)-1], string(asJSON[1:len(asJSON)-1]))
		}
	}
}
