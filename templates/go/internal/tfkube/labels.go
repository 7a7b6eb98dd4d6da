package tfkube

import (
	"maps"
	"slices"
)

// lastApplied is kubectl's copy of the whole object, sensitive values included.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// sharedMaps are the parts of the metadata in which several writers have keys.
var sharedMaps = []string{"labels", "annotations"}

// keySets holds some keys of each of the sharedMaps.
type keySets map[string][]string

func keysOf(o object) keySets {
	keys := keySets{}
	for _, name := range sharedMaps {
		keys[name] = slices.Sorted(maps.Keys(child(child(o, "metadata"), name)))
	}
	return keys
}

func (s keySets) has(name, key string) bool {
	return slices.Contains(s[name], key)
}

// filterKeys gives an object with only some of its labels and annotations. Both maps exist in the result.
func filterKeys(o object, keep func(name, key string) bool) object {
	metadata := maps.Clone(child(o, "metadata"))
	for _, name := range sharedMaps {
		kept := object{}
		for key, value := range child(metadata, name) {
			if keep(name, key) {
				kept[key] = value
			}
		}
		metadata[name] = kept
	}
	narrowed := maps.Clone(o)
	narrowed["metadata"] = metadata
	return narrowed
}

func everyKey(_, _ string) bool {
	return true
}

// visible gives an object as an import or a data source shows it.
func visible(live object) object {
	shown := filterKeys(live, func(_, key string) bool { return key != lastApplied })
	for _, name := range sharedMaps {
		if metadata := child(shown, "metadata"); len(child(metadata, name)) == 0 {
			delete(metadata, name)
		}
	}
	return shown
}

// foreignKeys gives the labels and annotations that this provider did not write, by the server's record.
func foreignKeys(live object, manager string) keySets {
	foreign := keysOf(live)
	entries, _ := child(live, "metadata")["managedFields"].([]any)
	for _, entry := range entries {
		if entry, _ := entry.(object); entry["manager"] == manager {
			for _, name := range sharedMaps {
				own := child(child(child(entry, "fieldsV1"), "f:metadata"), "f:"+name)
				foreign[name] = slices.DeleteFunc(foreign[name], func(key string) bool { return own["f:"+key] != nil })
			}
		}
	}
	return foreign
}
