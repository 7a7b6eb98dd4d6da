- spec: {structs: {name: a, from: 1, to: 2, user: b, password: null}}
- {spec: {structs: {name: a, from: 1, user: b}}, refused: "spec.structs.to: Required value"}
- {spec: {structs: {name: a, from: 1, to: 2}}, refused: "spec.structs.user: Required value"}

- spec: {optionalStruct: {}}
- spec: {optionalStruct: {name: a}}
- spec: {optionalStruct: {host: a, file: b}}
- spec: {optionalStruct: {host: a, retries: 1, socket: 1}}
- {spec: {optionalStruct: {retries: 1}}, refused: host must be set}
- {spec: {optionalStruct: {host: a}}, refused: "exactly one of file, socket must be set"}
- {spec: {optionalStruct: {host: a, file: b, socket: 1}}, refused: "exactly one of file, socket must be set"}

- spec: {enums: {image: a, file: b, auth: anonymous, selector: c}}
- spec: {enums: {build: {context: a}, socket: 1, auth: access-key, key-id: b, name: c, uid: d}}
- {spec: {enums: {file: b, auth: anonymous, selector: c}}, refused: oneOf}
- {spec: {enums: {image: a, file: b, socket: 1, auth: anonymous, selector: c}}, refused: oneOf}
- {spec: {enums: {image: a, file: b, auth: access-key, selector: c}}, refused: key-id must be set}
- {spec: {enums: {image: a, file: b, auth: anonymous}}, refused: anyOf}

- spec: {optionalEnums: {}}
- spec: {optionalEnums: {image: a}}
- spec: {optionalEnums: {auth: access-key, key-id: a}}
- {spec: {optionalEnums: {image: a, build: {context: b}}}, refused: oneOf}
- {spec: {optionalEnums: {key-id: a}}, refused: "when auth is not set, key-id must not be set"}
- {spec: {optionalEnums: {auth: access-key}}, refused: key-id must be set}

- spec: {extras: {name: a, more: {deep: [1]}, none: null}}
- {spec: {extras: {more: 1}}, refused: "spec.extras.name: Required value"}
- spec: {onlyAMap: {a: 1}}
- {spec: {onlyAMap: {a: b}}, refused: spec.onlyAMap.a}

- spec: {deep: [{a: [{}, {image: a, auth: anonymous}, {auth: access-key, key-id: a}]}]}
- {spec: {deep: [{a: [{key-id: a}]}]}, refused: "spec.deep[0]"}
- {spec: {deep: [{a: [{auth: access-key}]}]}, refused: "spec.deep[0]"}
