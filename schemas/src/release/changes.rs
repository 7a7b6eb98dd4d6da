//! How releases of Kubernetes differ. Each row is the first release that behaves as its comment says.
//!
//! To add a release, raise [`NEWEST`], and give each of its differences a row.

#![allow(missing_docs, reason = "the name of a CEL library says what it is")]

use super::Release;

/// The oldest release that is modelled. Of earlier ones, only the rows below this value are known.
pub const OLDEST: Release = Release(29);
/// The newest release that is modelled.
pub const NEWEST: Release = Release(38);

// What a new rule may use. That is one release after the one that added it, so that a cluster can be rolled back.

pub const ALWAYS: Release = Release(0);
/// A schema can have rules.
pub const RULES: Release = Release(25);
/// A rule can have `reason` and `fieldPath`.
pub const FIELD_PATHS: Release = Release(28);
pub const OPTIONALS: Release = Release(29);
pub const MIXED_NUMBERS: Release = Release(29);
pub const QUANTITIES: Release = Release(29);
pub const SETS: Release = Release(30);
pub const FORMATTING: Release = Release(30);
pub const NETWORKS: Release = Release(31);
pub const NAMED_FORMATS: Release = Release(32);
pub const BARE_RESERVED_NAMES: Release = Release(32);
pub const TWO_VARIABLES: Release = Release(33);
pub const OPTIONAL_LISTS: Release = Release(33);
pub const VERSIONS: Release = Release(34);
pub const LIST_EXTENSIONS: Release = Release(35);
pub const INCLUDES: Release = Release(38);

// The CEL language, which changes with no delay.

/// `format` checks a literal template when the rule is compiled.
pub const CHECKED_TEMPLATES: Release = Release(31);
/// The type of an optional value is `optional_type`, and not `optional`.
pub const OPTIONAL_TYPE_NAME: Release = Release(31);
/// `indexOf` and `lastIndexOf` give -1 for an offset past the last character, as in `''.indexOf('a')`, and no error.
pub const OFFSETS_PAST_END: Release = Release(32);
/// `containsCIDR` holds for every network inside, and not only for those that start at the same address. Late
/// patch releases of 1.32 have this too.
pub const INNER_NETWORKS: Release = Release(33);
/// An escape for a surrogate is an error, and no longer U+FFFD.
pub const NO_SURROGATES: Release = Release(33);
/// `%e` puts no spaces around its `×`.
pub const TIGHT_EXPONENTS: Release = Release(33);
/// `''.lastIndexOf('a')` is -1, and no error.
pub const LAST_INDEX_IN_EMPTY: Release = Release(34);
/// A search for the empty string refuses a negative offset, and cuts a large one to the length.
pub const CLAMPED_OFFSETS: Release = Release(37);
/// A field's name can be in backticks.
pub const QUOTED_FIELDS: Release = Release(37);
/// `duration(int)`, which always failed, no longer compiles.
pub const NO_INT_DURATIONS: Release = Release(37);
/// Sets are compared and joined by the typed values of their items, and a duplicate does not stand for another item.
pub const TYPED_SETS: Release = Release(37);
/// A field of an optional object, as in `oldSelf.?a`, has the type that its schema gives it.
pub const TYPED_OPTIONALS: Release = Release(37);
/// The offset of a time zone is at most 23 hours and 59 minutes.
pub const ZONE_LIMITS: Release = Release(38);

// Go's standard library. These come with the compiler, so a patch release or a vendor's build can have one earlier.

/// A pattern can have `(?<name>..)`.
pub const SHORT_GROUP_NAMES: Release = Release(30);
/// The domain of an email address can be an IP address in brackets.
pub const DOMAIN_LITERALS: Release = Release(32);
/// A pattern can name a Unicode class in any case and by an alias, but no longer a script such as `Old_Italic`.
pub const CLASS_ALIASES: Release = Release(34);
/// What a URL's host has in brackets must be an IPv6 address.
pub const CHECKED_IP_LITERALS: Release = Release(34);
/// Nothing may come before those brackets.
pub const LEADING_IP_LITERALS: Release = Release(35);
/// The host of an HTTP URL has no colon but that of its port.
pub const STRICT_COLONS: Release = Release(36);

// The fields of a CRD.

/// `optionalOldSelf` is kept. Before, it is dropped in silence.
pub const OPTIONAL_OLD_SELF: Release = Release(30);
/// `selectableFields` is no unknown field, though it is dropped in silence.
pub const SELECTABLE_FIELDS_DECODED: Release = Release(30);
/// `selectableFields` is kept.
pub const SELECTABLE_FIELDS: Release = Release(31);
/// `additionalProperties: false` is ignored in a junctor, and no longer refused.
pub const CLOSED_JUNCTORS: Release = Release(31);

// The estimated cost of a rule.

/// The result of a macro has the size of its range.
pub const MACRO_SIZES: Release = Release(30);
/// `==` on quantities, addresses, URLs and formats has a cost of its own, and a URL has the size of its text.
pub const LIBRARY_EQUALITY_COST: Release = Release(32);
/// Sizes are known inside the lists and maps that a rule builds, through `dyn`, and of optional scalars.
pub const INNER_SIZES: Release = Release(33);
/// `maxLength` bounds an int-or-string.
pub const INT_OR_STRING_LENGTH: Release = Release(34);
/// A resource's `metadata.name` has at most 253 characters.
pub const NAME_LENGTH: Release = Release(37);
/// The parts of a URL, and types, have sizes.
pub const URL_AND_TYPE_SIZES: Release = Release(38);

// The estimated and the actual cost.

/// Parsing a quantity costs as much as reading its text.
pub const QUANTITY_COST: Release = Release(30);
/// `matches(text, pattern)` costs as much as the method.
pub const MATCHES_FUNCTION_COST: Release = Release(37);
/// `startsWith` and `endsWith` are charged by their argument, as they were always estimated.
pub const AFFIX_COST: Release = Release(37);

// The verdict on an object.

/// An update may leave an invalid value unchanged.
pub const RATCHETING: Release = Release(30);
/// So may an update of the status subresource.
pub const STATUS_RATCHETING: Release = Release(33);
/// The formats `k8s-short-name` and `k8s-long-name` are checked.
pub const NAME_FORMATS: Release = Release(35);
/// A number and its bounds must fit its type and its format. A format counts only on the type that it is meant for.
pub const NUMBER_FORMATS: Release = Release(36);
/// `lists.range` fails on a negative size, and on one above a million.
pub const RANGE_LIMITS: Release = Release(37);

// The words of an error.

/// The errors of a status update have paths that start with `status`.
pub const STATUS_PATHS: Release = Release(31);
/// A rule's `fieldPath` does not carry over to the next rule of its node.
pub const SEPARATE_FIELD_PATHS: Release = Release(30);
/// A long string "may not be more than" some bytes.
pub const MORE_THAN_BYTES: Release = Release(32);
/// A value is shown as JSON, not in Go's syntax.
pub const JSON_VALUES: Release = Release(34);
/// A limit of one takes the singular, and a detail does not repeat its field's name or its type of error.
pub const TIDY_DETAILS: Release = Release(34);
/// A failed rule shows the value in place of its type.
pub const RULE_VALUES: Release = Release(35);
/// A qualified name is called a label key, and the lengths of labels are in bytes.
pub const LABEL_KEYS: Release = Release(35);
/// An error in an owner reference has the reference's index, and an empty field is a "Required value".
pub const INDEXED_OWNERS: Release = Release(37);
/// Lower bounds on lengths and counts give "Too short" and "Too few".
pub const TOO_SHORT: Release = Release(38);
