//! The name of every finding that this crate reports. Users' settings and scripts refer to them, so none may change.

/// The names of the warnings for what the server accepts, but that then does not work.
///
/// All other warnings are advice. [`Finding::breaks`](crate::Finding::breaks) looks a finding up in this list.
pub const BREAKAGES: &[&str] = &[
    BOUND_OUTSIDE_FORMAT,
    BOUND_OVERFLOW,
    CEL_SET_COMPARISON,
    COLUMN_PATH,
    COLUMN_TYPE,
    DEFAULT_REFUSED_LATER,
    DROPPED_BY_RELEASE,
    EMPTY_ENUM,
    EMPTY_RANGE,
    FRACTIONAL_BOUND,
    INVALID_MULTIPLE_OF,
    NAME_CONFLICT,
    NO_SERVED_VERSION,
    NULLABLE_ENUM,
    SCALE_PATH,
    SET_OF_OBJECTS,
    STATUS_ON_CREATE,
    UNDECLARED_REQUIRED,
];

pub const BOUND_OUTSIDE_FORMAT: &str = "bound-outside-format";
pub const BOUND_OVERFLOW: &str = "bound-overflow";
pub const BOUND_ROUNDED: &str = "bound-rounded";
pub const CEL_COST: &str = "cel-cost";
pub const CEL_FIELD_PATH: &str = "cel-field-path";
pub const CEL_INT_OR_STRING: &str = "cel-int-or-string";
pub const CEL_LITERAL: &str = "cel-literal";
pub const CEL_MESSAGE: &str = "cel-message";
pub const CEL_NOT_MODELLED: &str = "cel-not-modelled";
pub const CEL_OLD_SELF_IN_LIST: &str = "cel-old-self-in-list";
pub const CEL_OPTIONAL_OLD_SELF: &str = "cel-optional-old-self";
pub const CEL_PATTERN: &str = "cel-pattern";
pub const CEL_REASON: &str = "cel-reason";
pub const CEL_RESULT_TYPE: &str = "cel-result-type";
pub const CEL_SET_COMPARISON: &str = "cel-set-comparison";
pub const CEL_SYNTAX: &str = "cel-syntax";
pub const CEL_TOO_NEW: &str = "cel-too-new";
/// The name of the error for rules that are each within their cost limit, but not all together.
pub const CEL_TOTAL_COST: &str = "cel-total-cost";
pub const CEL_TYPE: &str = "cel-type";
pub const CEL_UNKNOWN_FIELD: &str = "cel-unknown-field";
pub const CEL_UNKNOWN_FUNCTION: &str = "cel-unknown-function";
pub const CEL_UNKNOWN_NAME: &str = "cel-unknown-name";
pub const CEL_UNTYPED_NODE: &str = "cel-untyped-node";
pub const COLUMN_PATH: &str = "column-path";
pub const COLUMN_TYPE: &str = "column-type";
pub const CRD_API_VERSION: &str = "crd-api-version";
pub const DEFAULT_IN_METADATA: &str = "default-in-metadata";
pub const DEFAULT_REFUSED_LATER: &str = "default-refused-later";
pub const DEPRECATED_VERSION: &str = "deprecated-version";
pub const DROPPED_KEYWORD: &str = "dropped-keyword";
pub const DUPLICATE_KEY: &str = "duplicate-key";
pub const DROPPED_BY_RELEASE: &str = "dropped-by-release";
pub const DUPLICATE_LIST_KEY: &str = "duplicate-list-key";
pub const DUPLICATE_VALUE: &str = "duplicate-value";
pub const DUPLICATE_VERSION: &str = "duplicate-version";
pub const EMPTY_ENUM: &str = "empty-enum";
pub const EMPTY_RANGE: &str = "empty-range";
pub const FAILED_RULE: &str = "failed-rule";
pub const FORBIDDEN_KEYWORD: &str = "forbidden-keyword";
pub const FRACTIONAL_BOUND: &str = "fractional-bound";
pub const INT_OR_STRING_CONFLICT: &str = "int-or-string-conflict";
pub const INVALID_COLUMN: &str = "invalid-column";
pub const INVALID_CONVERSION: &str = "invalid-conversion";
pub const INVALID_DEFAULT: &str = "invalid-default";
pub const INVALID_DEPRECATION_WARNING: &str = "invalid-deprecation-warning";
pub const INVALID_EMBEDDED_RESOURCE: &str = "invalid-embedded-resource";
pub const INVALID_GROUP: &str = "invalid-group";
pub const INVALID_LIST_ITEMS: &str = "invalid-list-items";
pub const INVALID_LIST_KEYS: &str = "invalid-list-keys";
pub const INVALID_METADATA: &str = "invalid-metadata";
pub const INVALID_MULTIPLE_OF: &str = "invalid-multiple-of";
pub const INVALID_NAME: &str = "invalid-name";
pub const INVALID_PATTERN: &str = "invalid-pattern";
pub const INVALID_ROOT: &str = "invalid-root";
pub const INVALID_SCALE: &str = "invalid-scale";
pub const INVALID_SELECTABLE_FIELD: &str = "invalid-selectable-field";
pub const INVALID_VALUE: &str = "invalid-value";
pub const KEYWORD_IN_JUNCTOR: &str = "keyword-in-junctor";
pub const META_FIELD_TYPE: &str = "meta-field-type";
pub const MISPLACED_LIST_TYPE: &str = "misplaced-list-type";
pub const MISPLACED_MAP_TYPE: &str = "misplaced-map-type";
pub const MISSING_ITEMS: &str = "missing-items";
pub const MISSING_SCHEMA: &str = "missing-schema";
pub const MISSING_SCOPE: &str = "missing-scope";
pub const MISSING_TYPE: &str = "missing-type";
pub const NAME_CONFLICT: &str = "name-conflict";
pub const NO_SERVED_VERSION: &str = "no-served-version";
/// The name of the error that replaces a verdict when the stored object cannot be converted to the written version.
pub const NOT_CONVERTED: &str = "not-converted";
pub const NO_STATUS_SUBRESOURCE: &str = "no-status-subresource";
pub const NULLABLE_ENUM: &str = "nullable-enum";
pub const PROPERTIES_AND_MAP: &str = "properties-and-map";
pub const PROTECTED_GROUP: &str = "protected-group";
pub const REQUIRED_VALUE: &str = "required-value";
pub const ROOT_KEYWORD_WITH_STATUS: &str = "root-keyword-with-status";
pub const ROOT_METADATA: &str = "root-metadata";
pub const RULE_ERROR: &str = "rule-error";
pub const RULE_TOO_COSTLY: &str = "rule-too-costly";
pub const RULES_NOT_CHECKED: &str = "rules-not-checked";
pub const SCALE_PATH: &str = "scale-path";
pub const SET_OF_OBJECTS: &str = "set-of-objects";
pub const STATUS_ON_CREATE: &str = "status-on-create";
pub const STORAGE_VERSION: &str = "storage-version";
pub const TEMPLATE: &str = "template";
pub const TOO_BIG_FOR_APPLY: &str = "too-big-for-apply";
pub const TOO_BIG_FOR_ETCD: &str = "too-big-for-etcd";
pub const TOO_DEEP: &str = "too-deep";
pub const TOO_LONG: &str = "too-long";
pub const TOO_MANY: &str = "too-many";
pub const TOO_MANY_ALIASES: &str = "too-many-aliases";
pub const TOO_MANY_FINDINGS: &str = "too-many-findings";
pub const TOO_MANY_VALUES: &str = "too-many-values";
/// The name of the error that replaces a verdict when checking one CRD or object exceeds the limit on work.
pub const TOO_MUCH_WORK: &str = "too-much-work";
pub const UNDECLARED_IN_JUNCTOR: &str = "undeclared-in-junctor";
pub const UNDECLARED_REQUIRED: &str = "undeclared-required";
pub const UNDECODABLE: &str = "undecodable";
pub const UNKNOWN_FIELD: &str = "unknown-field";
pub const UNKNOWN_FORMAT: &str = "unknown-format";
pub const UNKNOWN_KIND: &str = "unknown-kind";
pub const UNSUPPORTED_VALUE: &str = "unsupported-value";
pub const VERB_NOT_ALLOWED: &str = "verb-not-allowed";
pub const VERDICT_DIFFERS: &str = "verdict-differs";
pub const WRONG_TYPE: &str = "wrong-type";
pub const YAML_SYNTAX: &str = "yaml-syntax";
