//! Every finding that crdsmith reports: those of the generator, of `crdsmith-schemas` and of `diff`.
//!
//! `crdsmith explain`, the check of `[[allow]]` and `docs/reference/findings.md` all come from this table. A new row
//! also needs a case in `tests/fixtures/findings/`.

use super::row::{FindingRow, Level, Stage};

/// An area is `Area "title" in Stage { rows }`. A row is `Code "name" [Level, OtherLevel "when"] "explanation" "help";`,
/// with `in Stage` after the levels if its stage is not that of its area.
macro_rules! findings {
    ($($area:ident $title:literal in $area_stage:ident {
        $($code:ident $name:literal [$level:ident $(, $other:ident $when:tt)*] $(in $stage:ident)?
            $explanation:literal $help:literal;)+
    })+) => {
        /// A section of the table.
        #[derive(Clone, Copy, Debug, Eq, PartialEq)]
        pub(crate) enum Area {
            $($area),+
        }

        impl Area {
            pub fn title(self) -> &'static str {
                match self { $(Self::$area => $title),+ }
            }
        }

        /// A finding: `Code::UnknownKind` stands for `unknown-kind`.
        #[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
        pub(crate) enum Code {
            $($($code),+),+
        }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$code),+),+];

            pub const fn row(self) -> &'static FindingRow {
                match self {
                    $($(Self::$code => &const {
                        FindingRow {
                            name: $name,
                            level: Level::$level,
                            other_levels: &[$((Level::$other, $when)),*],
                            stage: [$(Stage::$stage,)? Stage::$area_stage][0],
                            explanation: $explanation,
                            help: $help,
                        }
                    }),+),+
                }
            }

            pub fn area(self) -> Area {
                match self { $($(Self::$code)|+ => Area::$area),+ }
            }
        }
    };
}

impl Code {
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    pub fn all_names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|code| code.name())
    }
}

const IN_OWN_CRD: &str = "in a CRD made from Rust, unless it is allowed";
const IN_DOCS_OR_EXAMPLE: &str = "in a `#[doc]` attribute or a schemars `example`, which is then left out";
const HARMLESS: &str = "if the old CRD is from another tool, and only what the operator cannot use is affected";
const ACCEPTED: &str = "if `[diff]` in crdsmith.toml accepts the change";

findings! {
    Project "The command line and the project" in Command {
        Usage "usage" [Error]
            "An argument cannot be used, such as a `.rs` file in place of a package, or an `--against` that is \
             neither a path nor a git ref."
            "`crdsmith <command> --help` describes the arguments";
        NoProject "no-project" [Error]
            "There is no `Cargo.toml` or `crdsmith.toml` in this folder or above it."
            "name a Cargo package or workspace, or CRD files";
        NoKinds "no-kinds" [Error]
            "The input has no kind, or the settings leave all of its kinds out."
            "check `groups`, `kinds` and `exclude-kinds`; for kinds behind a Cargo feature or in another package, \
             pass `--features` or `-p`";
        Cargo "cargo" [Error]
            "Cargo cannot be run, or cannot resolve the project."
            "make `cargo metadata` work in the project's folder";
        UnknownPackage "unknown-package" [Error]
            "`-p` or `packages` names a package that the workspace does not have."
            "use the name in the package's `Cargo.toml`";
        StaleLockFile "stale-lock-file" [Error]
            "`Cargo.lock` is out of date, and `check` and `diff` never change it."
            "run `crdsmith generate` or any cargo build, and commit `Cargo.lock`";
        CrdCommand "crd-command" [Error] in Build
            "The program in `crd-command` cannot be run, fails, or prints no CRD."
            "run it in the project's folder, and see that it prints CRDs on standard output";
        Io "io" [Error, Warning "if a `mod` or an `include!` names a missing file that a build may write"] in Build
            "The operating system refused an operation, such as reading or writing a file, or a file is not UTF-8."
            "check the path and its permissions";
        TooManyMessages "too-many-messages" [Note]
            "A run shows at most 10,000 messages of each level, and only counts the rest."
            "fix or allow those that are shown, and run again";
    }

    Settings "Settings" in Build {
        ReleaseNotModelled "release-not-modelled" [Warning]
            "`kubernetes` names a release whose behaviour crdsmith does not know, or `--builtin` is asked about one \
             whose kinds it does not have."
            "try the CRDs on a server of that release";
        Config "config" [Error]
            "`crdsmith.toml` is not valid TOML, or has an unknown key or a value that cannot be used."
            "correct the line; `crdsmith config-schema` describes every key";
        RequiredVersion "required-version" [Error]
            "This version of crdsmith does not meet the project's `required-version`."
            "install that version; or change the setting, run `crdsmith generate` and commit both";
        UnknownSelection "unknown-selection" [Error]
            "`groups`, `kinds`, `exclude-kinds` or `[storage-versions]` names a group, kind or version that the \
             project does not have."
            "correct the name, or remove the entry";
        HelmValueNotChecked "helm-value-not-checked" [Warning]
            "A patch of a Helm destination has a template action where the server's verdict depends on it, as in a \
             schema. That CRD is not checked, and objects are validated with a placeholder for the value."
            "check the rendered chart with `helm template CHART | crdsmith lint -`";
        UnusedSetting "unused-setting" [Warning]
            "A setting under `[crds]` names a kind or a field that no CRD has."
            "correct the name, or remove the setting";
        InvalidAllow "invalid-allow" [Warning] in Command
            "An `[[allow]]` entry names no finding, or names one that is always an error."
            "use the name that the warning shows in brackets, or remove the entry";
        UnusedAllow "unused-allow" [Warning] in Command
            "An `[[allow]]` entry matches nothing. Only a command that has looked for its finding in the whole \
             project says so."
            "correct its `kind` or `path`, or remove it; if it is meant for CRD files outside the project, allow \
             `unused-allow` too";
        SeveralGroups "several-groups" [Warning] in Advice
            "The project has kinds in several API groups. If one in the Rust source is a copy of someone else's \
             kind, installing its CRD overwrites the real one."
            "list your own groups under `groups` in crdsmith.toml";
        ConventionsOff "conventions-off" [Note] in Advice
            "`conventions` is not set, and turning it on would change the CRDs."
            "set `conventions` under `[crds]`: `true` for a new API, or `false` to keep the CRDs as they are";
        CrdPatch "crd-patch" [Error]
            "A JSON patch does not apply to a CRD, or its result is not a CRD."
            "correct its `path`, which is a JSON pointer into the CRD, or limit it with `kinds`";
        CrdDestination "crd-destination" [Error]
            "An entry of `[[crds.destinations]]` has keys that contradict each other, an unknown placeholder in \
             `file-name`, or an unknown feature set."
            "correct or remove the key that the message points to";
        TerraformSetting "terraform-setting" [Error]
            "A value under `[terraform]` is not a valid provider name, address or import path, or needs another \
             setting."
            "follow the example in the message";
        UnknownVersion "unknown-version" [Error]
            "An entry of `[[terraform.options]]` names a version that its kind does not have."
            "correct `version`, or leave it out to mean every version";
        UnknownType "unknown-type" [Error]
            "`types` under `[terraform]` names a type that no kind uses, or a field that is not an object."
            "name an object by its field, as in `Redis.spec.affinity`, or by its Rust path";
    }

    RustSource "Reading Rust" in Build {
        RustSyntax "rust-syntax" [Error, Warning "in source that no kind needs and that cannot declare one"]
            "Rust source or one of its attributes does not parse, or a name cannot be written in generated Rust."
            "make the crate pass `cargo check`";
        RustLimit "rust-limit"
            [Error, Warning "in source that cannot declare a kind, or in docs or an example that can be left out"]
            "The source is over one of the reader's limits on size, nesting, macro expansion or evaluation."
            "simplify what the message points to, or generate fewer kinds at once with `kinds` or `-p`";
        UnresolvedName "unresolved-name" [Error, Warning IN_DOCS_OR_EXAMPLE]
            "A path leads to no item in the source. crdsmith runs no build script or procedural macro, so it cannot \
             see the items that those make."
            "correct the path, turn on the Cargo feature that the item needs, or give the field a schema with \
             `#[crd(schema = ..)]`";
        UnreadableType "unreadable-type" [Error, Warning IN_DOCS_OR_EXAMPLE]
            "The source does not show what JSON a type has, as with a hand-written `Deserialize` or a serde adapter."
            "describe it with `#[crd(schema = ..)]` or `#[schemars(with = \"..\")]`, or under `[schemas]` in \
             crdsmith.toml";
        CannotEvaluate "cannot-evaluate" [Error, Warning IN_DOCS_OR_EXAMPLE]
            "A default, a marker's value or a schema function uses Rust that crdsmith cannot evaluate without \
             compiling it."
            "write the value out, as in `#[crd(default = ..)]` or `#[crd(schema = ..)]`";
        KubeAttribute "kube-attribute"
            [Error, Warning "for an unknown key in a printer column or in `scale`, which is left out"]
            "`#[kube(..)]` is missing, lacks a required key, or has an unknown key or an invalid value."
            "write it as kube's `CustomResource` derive documents it";
        UnknownAttribute "unknown-attribute" [Error]
            "`#[schemars(..)]` or `#[x_kube(..)]` has a key that crdsmith does not know."
            "correct the key, or use a `#[crd(..)]` marker in its place";
        IgnoredAttribute "ignored-attribute" [Warning]
            "An attribute has no effect where it is, such as a length on a number or a keyword on a unit variant."
            "move it to the field or type that it is meant for, or remove it";
        Marker "marker" [Error]
            "A `#[crd(..)]` marker is unknown, malformed, repeated, or on an item that does not take it."
            "write it as the manual's reference of markers shows";
        KeywordValue "keyword-value" [Error]
            "A marker or an attribute gives a schema keyword a value of the wrong type."
            "give it a value of the type that the message expects";
        InvalidSchema "invalid-schema" [Error]
            "A hand-written schema is not a JSON Schema of the form that a CRD takes."
            "correct the keyword that the message describes";
        UnknownKeyword "unknown-keyword" [Warning]
            "A hand-written schema has a keyword that CRDs do not support, so it is left out."
            "correct or remove the keyword, or state the constraint in a CEL rule";
        SchemaDisabled "schema-disabled" [Warning]
            "A kind has `#[kube(schema = \"disabled\")]`. crdsmith derives its schema from the types, and cannot see \
             one that the program supplies."
            "repeat the program's changes under `[[crds.patches]]`, or take the CRD from `crd-files` or `crd-command`";
        KindInMacro "kind-in-macro" [Error, Warning "if `crd-files` or `crd-command` is set, and may lack the kind"]
            "A macro that crdsmith cannot expand declares a kind, so that kind is not generated."
            "write the type out, or take its CRD from `crd-files` or `crd-command` and list the macro under \
             `ignore-macros`";
        HandWrittenKind "hand-written-kind" [Warning]
            "A type implements `CustomResourceExt` by hand. crdsmith does not run its `crd()`, so the kind is not \
             generated."
            "take its CRD from `crd-files` or `crd-command`, or list it in `exclude-kinds`";
        KindBehindFeature "kind-behind-feature" [Note]
            "A kind is left out because of the Cargo features that are on."
            "to generate it, use `--features`, or `features` in crdsmith.toml";
        UnreadInclude "unread-include" [Note]
            "An `include!` names a file whose path only a build knows, so the file is not read."
            "if it declares kinds, take their CRDs from `crd-files` or `crd-command`; \
             `ignore-macros = [\"include\"]` silences the note";
        AttributeMacro "attribute-macro" [Warning]
            "An API type has an attribute macro, which may change it. crdsmith reads the type as it is written."
            "if the macro changes nothing in the JSON, list it under `ignore-macros`";
        UnknownCfg "unknown-cfg" [Warning]
            "A kind, or something that an API uses, depends on a `cfg` option that neither the target nor cargo's \
             configuration sets. crdsmith reads it as not set."
            "use a Cargo feature for whatever changes the API, or set the option with `--cfg` in the `rustflags` of \
             `.cargo/config.toml`";
        CoreReleaseUnknown "core-release-unknown" [Warning]
            "No feature of k8s-openapi picks a Kubernetes release, so crdsmith picks one for the core types."
            "turn on a feature such as `v1_34`, in `[dev-dependencies]` if the crate is a library";
        TwoWireNames "two-wire-names" [Warning]
            "serde reads a field by one name and writes it by another, which the server prunes or refuses."
            "use one name, or add the written name as a `#[serde(alias = \"..\")]`";
        UnreachableAlias "unreachable-alias" [Warning]
            "A field or a variant has a serde `alias`. The schema has only its name, so the server prunes or refuses \
             the alias before serde sees it."
            "remove the alias, or declare the old name as a field or a variant of its own";
        TwoWireForms "two-wire-forms" [Warning]
            "serde writes a type in another form than it reads, as with `into` or `serialize_as` alone. The schema \
             has the form that is read, so the server refuses what the program writes."
            "read and write the same form, such as with both `from` and `into`";
        SharedMutableState "shared-mutable-state" [Error]
            "An API type holds shared mutable state, such as an `Arc<Mutex<..>>`, which a deep copy would still share."
            "hold the value itself, or keep the state outside the API type";
    }

    Types "From Rust types to schemas" in Build {
        RecursiveType "recursive-type" [Error]
            "A type contains itself. A CRD's schema has no references, so it cannot be recursive."
            "put `#[crd(schemaless)]` on one field of the cycle";
        NoStructuralForm "no-structural-form" [Error]
            "A structural schema cannot describe the type's JSON, as with a tuple of different types or an untagged \
             enum of a list and a string."
            "change the type as the message says, or put `#[crd(schemaless)]` on it";
        NotAnObject "not-an-object" [Error]
            "A type has to be a JSON object and is not, such as a flattened field or the payload of an internally \
             tagged variant."
            "use a struct with named fields, or give the value a field of its own";
        SchemaTooLarge "schema-too-large" [Error]
            "One schema, or all of them together, is over the limit on nodes, text or depth. A CRD repeats a type at \
             every use."
            "put `#[crd(schemaless)]` on large fields, or generate fewer kinds at a time";
        DuplicateField "duplicate-field" [Error, Warning "if the hidden field is optional and comes from `flatten`"]
            "Two fields, or a field and an enum's tag, have the same name in the JSON. serde fills only one of them."
            "rename one with `#[serde(rename = \"..\")]`";
        MarkerDoesNotFit "marker-does-not-fit" [Error]
            "A marker does not apply to the type that it is on, such as `max_items` on a string."
            "remove it, or apply it inside the type with `each(..)` or `at(..)`";
        MarkerWithoutEffect "marker-without-effect" [Warning]
            "A marker does not do what it says: a bound on a `Quantity`, or a marker about a whole object on a type \
             that is flattened."
            "compare a quantity in a CEL rule; put the marker of a flattened type on the outer type";
        UnknownPath "unknown-path" [Error]
            "The path in `at(..)` or in a Terraform setting leads to no field."
            "write it with the names that the fields have in the JSON, such as `spec.members[*].mode`";
        UnknownVariant "unknown-variant" [Error]
            "`only(..)` or `except(..)` names a variant that the enum does not have."
            "use one of the variants that the message lists";
        NoValues "no-values" [Error]
            "Markers or feature gates leave a field with no value that it could have."
            "allow at least one value, or remove the field or put it behind the gate";
        InvalidOneOf "invalid-one-of" [Error]
            "A marker such as `exactly_one_of` names a field that cannot be a member, such as one that is required \
             or skipped."
            "name only optional fields that have a key in the JSON and no default";
        UnionAtRoot "union-at-root" [Error]
            "A choice between fields at the root of a kind with a status subresource has to be a CEL rule, and this \
             one cannot be."
            "move the fields into `spec`";
        OptionalListKey "optional-list-key" [Error]
            "A list key is neither required nor defaulted, and the server needs it in every item."
            "take the field out of its `Option`, or give it a default";
        CannotBeImmutable "cannot-be-immutable" [Error]
            "The server cannot compare this field with its old value, as inside a list without keys."
            "give the list keys, or make an enclosing field immutable";
        ImmutableValueRewritten "immutable-value-rewritten" [Warning]
            "serde writes an immutable value back in another form, such as `1` as `\"1\"`, so the server refuses the \
             operator's own update."
            "make the value round-trip unchanged, as the message describes";
        ForbiddenDefault "forbidden-default" [Error]
            "A field's default is a value that the field does not allow, or one that is behind a feature gate."
            "choose a default that the field allows in every feature set";
        EmptyQuantityDefault "empty-quantity-default" [Warning]
            "`Quantity::default()` is the empty string, which the server refuses, so the CRD gives the field no \
             default."
            "default to a real quantity";
        OptionalEnumNull "optional-enum-null" [Warning]
            "serde writes `None` as null, which server-side apply refuses for an enum."
            "add `#[serde(skip_serializing_if = \"Option::is_none\")]`";
        RequiredFieldOmitted "required-field-omitted" [Warning]
            "A required field has `skip_serializing_if`, so the program can write an object that the server refuses."
            "add `#[serde(default)]`";
        UncheckedFlattenedMap "unchecked-flattened-map" [Warning]
            "The server cannot check a map that is flattened beside fields. It stores an entry of the wrong type, and \
             serde then fails on the whole object."
            "give the map a field of its own";
        UncheckedMapKeys "unchecked-map-keys" [Warning]
            "The server does not check all that a map's key type requires: the rule would cost too much, or the type \
             has rules or a format."
            "bound the map with `max_properties`, or put a rule such as `self.all(k, ..)` on the map";
        Mirror "mirror" [Error]
            "A struct with `mirrors` lacks a field of the other struct or gives it another type, or the marker names \
             what cannot be mirrored."
            "add the field with the same type or its `Option`, or list it in `except(..)`";
    }

    Versions "Versions and feature gates" in Build {
        DuplicateKind "duplicate-kind" [Error]
            "The same version of a kind is declared twice."
            "give one of them another version, or leave out the package that has the copy";
        VersionsDisagree "versions-disagree" [Error]
            "Two versions of a kind differ in something that their CRD has only once, such as the plural or the scope."
            "write the same in each version";
        VersionsLoseFields "versions-lose-fields" [Warning]
            "A served version and the storage version have different fields and no conversion webhook, so writes \
             lose data."
            "add `#[crd(conversion_webhook(..))]`, or stop serving the version";
        VersionDrift "version-drift" [Warning]
            "A version lacks a subresource, an immutability rule or a constraint of the version before it, so a write \
             through it is not checked in the same way."
            "add it to the newer version, or allow the warning for that path";
        Conversion "conversion" [Error]
            "The conversion that `converts_from` asks for cannot be generated, as when a field has no counterpart or \
             another type."
            "say what becomes of the field, with the marker that the message suggests";
        ConversionNeedsWebhook "conversion-needs-webhook" [Error]
            "A `converts_from` between versions that are served or stored moves or changes a value, and the CRD has \
             no conversion webhook, so the server would not apply it."
            "add `#[crd(conversion_webhook(..))]`, or stop serving the version that is not stored";
        UnreachableVersion "unreachable-version" [Error]
            "A kind has a conversion webhook and `converts_from`, but no chain of conversions leads from a served \
             version to the storage version."
            "add `#[crd(converts_from(..))]`, or stop serving the version";
        PrivateFunction "private-function" [Error]
            "A marker names a function that the generated Rust cannot call."
            "make the function and its modules `pub(crate)`";
        RequiredGatedField "required-gated-field" [Error]
            "A required field is behind a feature gate. Where the gate is off the server prunes it, and serde then \
             fails."
            "make it an `Option`, or give it a default";
        UnknownGate "unknown-gate" [Error]
            "No feature set turns on a gate of the source, and `[feature-sets]` has an unused gate of nearly the same \
             name."
            "spell both alike";
        GateInNoSet "gate-in-no-set" [Warning]
            "No feature set turns on a gate, so what it guards is in no CRD."
            "add the gate to a set under `[feature-sets]`";
        UnusedGate "unused-gate" [Warning]
            "A feature set turns on a gate that guards nothing."
            "correct the name, or remove it from `[feature-sets]`";
    }

    RefusedCrds "CRDs that the server refuses" in CrdChecks {
        CrdApiVersion "crd-api-version" [Error]
            "The CRD is not `apiextensions.k8s.io/v1`, the only version that current servers have."
            "convert it to `v1`";
        ForbiddenKeyword "forbidden-keyword" [Error]
            "The CRD uses something that the server forbids, such as `$ref`, `patternProperties`, \
             `uniqueItems: true` or `preserveUnknownFields: true`."
            "remove it; write a referenced schema in place, and use the list type `set` for unique items";
        MissingScope "missing-scope" [Error]
            "The CRD has no `scope`."
            "set it to `Namespaced` or `Cluster`";
        MissingSchema "missing-schema" [Error]
            "A version has no schema."
            "add `schema.openAPIV3Schema`";
        InvalidGroup "invalid-group" [Error]
            "The group is not a lower-case domain name with at least one dot."
            "use a domain that you own, such as `apps.example.com`";
        ProtectedGroup "protected-group" [Error]
            "A group under `k8s.io` or `kubernetes.io` lacks a valid `api-approved.kubernetes.io` annotation."
            "use a domain of your own, or add the annotation";
        InvalidName "invalid-name" [Error]
            "A kind, plural, singular, short name, category or version is not a DNS label, or `metadata.name` is not \
             `<plural>.<group>`."
            "start with a letter, and use only lower-case letters, digits and `-`; a kind may also have capitals";
        InvalidMetadata "invalid-metadata" [Error]
            "A label or an annotation of the CRD itself is invalid."
            "correct its key or value as the message describes";
        DuplicateVersion "duplicate-version" [Error]
            "Two versions have the same name."
            "rename or remove one";
        StorageVersion "storage-version" [Error]
            "A kind does not have exactly one storage version."
            "set `storage` on one version only, or name it under `[storage-versions]` in crdsmith.toml";
        InvalidDeprecationWarning "invalid-deprecation-warning" [Error]
            "A deprecation warning is on a version that is not deprecated, or is not 1 to 256 bytes of printable text."
            "set `deprecated`, and write the warning as one short line";
        InvalidConversion "invalid-conversion" [Error]
            "The conversion strategy is invalid, or the webhook's URL, service or review versions are."
            "give the strategy `Webhook` either an `https` URL or a service, and the review version `v1`";
        InvalidColumn "invalid-column" [Error]
            "A printer column has no name, an unknown type or format, or a path without a leading dot."
            "give it a name, a type such as `string`, and a path such as `.spec.replicas`";
        InvalidSelectableField "invalid-selectable-field" [Error]
            "A selectable field is not a string, integer or boolean outside `metadata`, is named twice, or is one of \
             more than 8. The server also refuses versions that all share their schema or their selectable fields, \
             but not both."
            "list each once, with a path such as `.spec.color`";
        InvalidScale "invalid-scale" [Error]
            "A path of the scale subresource is in the wrong part of the object."
            "start the desired replicas with `.spec.`, the observed ones with `.status.`, and the selector with either";
        MissingType "missing-type" [Error]
            "A schema has no `type`."
            "give it one; to allow any value, set `x-kubernetes-preserve-unknown-fields`";
        MissingItems "missing-items" [Error]
            "A list has no schema for its items."
            "add `items`";
        IntOrStringConflict "int-or-string-conflict" [Error]
            "An int-or-string also preserves unknown fields, or is an embedded resource."
            "keep one of the two";
        PropertiesAndMap "properties-and-map" [Error]
            "A schema has `properties`, and an `additionalProperties` other than `true`."
            "move the map into a field of its own, or remove `additionalProperties`";
        InvalidPattern "invalid-pattern" [Error]
            "A pattern is not valid in Go's RE2 syntax, which has no lookaround or backreferences."
            "rewrite it in RE2, or use a CEL rule";
        KeywordInJunctor "keyword-in-junctor" [Error]
            "A type, description, default, Kubernetes extension or field called `metadata` is inside `allOf`, \
             `anyOf`, `oneOf` or `not`."
            "move it outside, or use a CEL rule";
        UndeclaredInJunctor "undeclared-in-junctor" [Error]
            "An `allOf`, `anyOf`, `oneOf` or `not` on the root constrains a field that is not declared outside it."
            "declare the field under `properties` too";
        InvalidRoot "invalid-root" [Error]
            "The root of a schema is not an object, is nullable, or is a map."
            "make the root an object, and move the rest into a field such as `spec`";
        RootKeywordWithStatus "root-keyword-with-status" [Error]
            "A kind with a status subresource has a keyword on its root that the server then forbids, such as \
             `oneOf`, `default` or `maxProperties`."
            "move it into `spec`, or use a CEL rule";
        RootMetadata "root-metadata" [Error]
            "The schema of the root's `metadata` describes more than `name` and `generateName`."
            "remove the rest";
        MetaFieldType "meta-field-type" [Error]
            "A resource's `apiVersion` or `kind` is not a string, or its `metadata` is not an object."
            "rename the field, or change its type";
        InvalidEmbeddedResource "invalid-embedded-resource" [Error]
            "An embedded resource is not an object with fields, or is inside `metadata`."
            "give it `type: object`, and declare its fields or preserve unknown fields";
        MisplacedListType "misplaced-list-type" [Error]
            "A list type is on something other than a list."
            "remove it; an object or a map takes a map type";
        MisplacedMapType "misplaced-map-type" [Error]
            "A map type is on something other than an object or a map."
            "remove it; a list takes a list type";
        InvalidListItems "invalid-list-items" [Error]
            "The items of a set or a map list are nullable, those of a map list are not objects, or those of a set \
             are not atomic."
            "change the items, or make the list atomic";
        InvalidListKeys "invalid-list-keys" [Error]
            "A map list has no keys, another list has some, or a key is repeated, undeclared, not a scalar, nullable, \
             or neither required nor defaulted."
            "use the list type `map`, with keys that are scalar fields of every item";
        InvalidDefault "invalid-default" [Error]
            "A default fails its own schema or rules. The server checks it before it fills in the defaults of its \
             fields."
            "change the default or the constraint, or write the fields out in the default";
        DefaultInMetadata "default-in-metadata" [Error]
            "A default is under the root's `apiVersion`, `kind` or `metadata`, or on the values of a map in the \
             metadata of an embedded resource."
            "remove the default";
    }

    Cel "CEL rules that the server refuses" in CrdChecks {
        CelSyntax "cel-syntax" [Error]
            "An expression is blank, is not CEL, or is too long or too deeply nested."
            "correct it at the character that the message gives";
        CelUnknownName "cel-unknown-name" [Error]
            "An expression uses a variable that does not exist."
            "reach fields through `self` or `oldSelf`";
        CelUnknownField "cel-unknown-field" [Error]
            "An expression selects a field that the schema does not have, or that rules cannot see."
            "use the field's name in the JSON, escaped as CEL requires";
        CelUnknownFunction "cel-unknown-function" [Error]
            "An expression calls a function that Kubernetes does not have."
            "use a function of CEL or of Kubernetes' CEL libraries";
        CelType "cel-type" [Error]
            "The types in an expression do not fit its operator or function."
            "convert one side, as with `int(..)` or `string(..)`";
        CelResultType "cel-result-type" [Error]
            "A rule does not give a `bool`, or a `messageExpression` does not give a `string`."
            "end a rule in a comparison, and convert a message with `string(..)`";
        CelLiteral "cel-literal" [Error]
            "A literal is invalid: a duration, a timestamp, a format template, or a list or map of mixed types."
            "correct the literal; wrap elements of mixed types in `dyn(..)`";
        CelPattern "cel-pattern" [Error]
            "A regular expression in a rule is not valid in Go's RE2 syntax."
            "rewrite it in RE2";
        CelTooNew "cel-too-new" [Error]
            "An expression uses something that the configured Kubernetes release does not accept in a new CRD."
            "rewrite the rule, or raise `kubernetes` in crdsmith.toml";
        CelMessage "cel-message" [Error]
            "A rule's `message` is blank or has a line break, its `messageExpression` is blank, or a rule of several \
             lines has no `message`."
            "write a `message` of one line";
        CelReason "cel-reason" [Error]
            "A rule's `reason` is not one that the server knows."
            "use `FieldValueInvalid`, `FieldValueForbidden`, `FieldValueRequired` or `FieldValueDuplicate`";
        CelFieldPath "cel-field-path" [Error]
            "A rule's `fieldPath` leads to no field."
            "write it from the rule's own field, such as `.limits.cpu`";
        CelUntypedNode "cel-untyped-node" [Error]
            "A rule is on a schema that has no `type`, or whose elements have none."
            "add `type: object`, or move the rule";
        CelOldSelfInList "cel-old-self-in-list" [Error]
            "A rule uses `oldSelf` inside a list without keys, where the server cannot pair old and new items."
            "give the list the type `map` and keys, or move the rule up to the list";
        CelOptionalOldSelf "cel-optional-old-self" [Error]
            "`optionalOldSelf` is set on a rule that does not use `oldSelf`."
            "remove `optionalOldSelf`";
        CelCost "cel-cost" [Error]
            "The estimated cost of one expression is over the server's limit."
            "add `maxItems`, `maxProperties` or `maxLength` to the fields that it reads, and to the lists and maps \
             around it";
        CelTotalCost "cel-total-cost" [Error]
            "The estimated costs of a version's rules add up to more than the server's limit."
            "add `maxItems` or `maxLength` to the fields that the costliest rules use";
    }

    BrokenCrds "CRDs that the server accepts and then breaks on" in CrdChecks {
        LaterRelease "later-release" [Warning, Error IN_OWN_CRD]
            "The oldest release to support takes the CRD, but a later one refuses it or breaks on it."
            "fix it as the message says, since clusters get upgraded";
        DroppedByRelease "dropped-by-release" [Warning, Error IN_OWN_CRD]
            "The oldest release to support drops a field of the CRD in silence."
            "remove the field, or raise `kubernetes` in crdsmith.toml";
        BoundOutsideFormat "bound-outside-format" [Warning, Error IN_OWN_CRD]
            "A bound is no value of its field's type and format, such as 4294967295 with `int32`. From Kubernetes \
             1.36, the server then refuses every number."
            "widen the format, or change the bound";
        BoundOverflow "bound-overflow" [Warning, Error IN_OWN_CRD]
            "A bound of 2^63 or more, such as `i64::MAX`, overflows in the server. As a maximum, it refuses every \
             whole number."
            "remove the bound";
        FractionalBound "fractional-bound" [Warning, Error IN_OWN_CRD]
            "An integer has a bound with a fraction, which the server cuts off: `minimum: 0.5` lets 0 pass."
            "use a whole number";
        InvalidMultipleOf "invalid-multiple-of" [Warning, Error IN_OWN_CRD]
            "`multipleOf` is not positive, which refuses every number, or is a fraction on an integer."
            "use a positive whole number";
        EmptyRange "empty-range" [Warning, Error IN_OWN_CRD]
            "A minimum and its maximum leave no valid value."
            "correct one of the two";
        EmptyEnum "empty-enum" [Warning, Error IN_OWN_CRD]
            "`enum: []` allows any value."
            "list the values, or remove the enum";
        NullableEnum "nullable-enum" [Warning, Error IN_OWN_CRD]
            "A nullable field has an enum, which refuses null even if it lists it."
            "leave the field out in place of null, and do not make it nullable";
        UndeclaredRequired "undeclared-required" [Warning, Error IN_OWN_CRD]
            "`required` names a field that the schema lacks. The server prunes that field, so no value is valid."
            "declare the field, or correct the name";
        DefaultRefusedLater "default-refused-later" [Warning, Error IN_OWN_CRD]
            "The server accepts a default in the CRD, and then refuses the objects that get it."
            "change the default, or the constraint or rule that it breaks";
        StatusOnCreate "status-on-create" [Warning, Error IN_OWN_CRD]
            "With a status subresource, objects are created without `status`. If it is required, or a rule on the \
             root reads it without `has()`, every create fails."
            "make `status` optional, and start such a rule with `!has(self.status) ||`";
        SetOfObjects "set-of-objects" [Warning, Error IN_OWN_CRD]
            "A list of type `set` holds objects or lists, on which server-side apply fails."
            "give the list keys, or make it atomic";
        CelSetComparison "cel-set-comparison" [Warning, Error IN_OWN_CRD]
            "A rule uses `==` on a set of objects, lists, bytes or times, which the server never finds equal."
            "compare with `sets.equivalent(a, b)`, or give the list the type `atomic` or `map`";
        ColumnPath "column-path" [Warning, Error IN_OWN_CRD]
            "A printer column's path is not in the schema, so the column is empty; or it does not parse, so that \
             column and all later ones vanish."
            "point it at a field of the schema";
        ColumnType "column-type" [Warning, Error IN_OWN_CRD]
            "A printer column's type is not that of its field, so the column is empty."
            "give the column the field's type, or `string`";
        ScalePath "scale-path" [Warning, Error IN_OWN_CRD]
            "A path of the scale subresource is not in the schema or has the wrong type, so scaling does not work."
            "point the replicas at integers, and the selector at a string";
        NoServedVersion "no-served-version" [Warning, Error IN_OWN_CRD]
            "No version is served, so the kind cannot be used."
            "set `served` on one version";
        NameConflict "name-conflict" [Warning, Error "in `import`, and in a CRD made from Rust unless it is allowed"]
            "Two CRDs of a group share a kind, plural or short name. The second is never established, or replaces the \
             first."
            "rename or remove one";
    }

    CrdAdvice "Advice on CRDs" in CrdChecks {
        TooBigForApply "too-big-for-apply" [Warning]
            "The CRD is over the 256 KiB that client-side `kubectl apply` allows."
            "shorten descriptions with `max-description-length` under `[crds]`, or use `kubectl apply --server-side`";
        UnknownFormat "unknown-format" [Warning]
            "A string has a format that the configured Kubernetes release ignores."
            "correct the format, or use a pattern or a CEL rule";
        BoundRounded "bound-rounded" [Warning]
            "The server rounds a bound or a `multipleOf`: a 64-bit float cannot hold it, or it has a fraction, which \
             is cut off to check whole numbers."
            "use a bound that a float holds exactly, or a CEL rule";
        CelIntOrString "cel-int-or-string" [Warning]
            "A rule uses an int-or-string, such as a quantity, as only a string or only a number, so it fails on \
             objects that hold the other."
            "convert the value, as in `quantity(string(self))`, or test `type(self)` first";
        CelNotModelled "cel-not-modelled" [Warning]
            "A rule uses a part of CEL that crdsmith does not model, so it is neither checked nor run offline."
            "try it with `kubectl apply --dry-run=server`";
        DroppedKeyword "dropped-keyword" [Warning] in Build
            "An unknown keyword is below `items` or `additionalProperties`. A create drops it, and server-side apply \
             refuses the CRD."
            "correct or remove the keyword";
    }

    Manifests "YAML and JSON files" in Command {
        YamlSyntax "yaml-syntax" [Error]
            "kubectl could not read the document."
            "correct it at the line that the message shows";
        Template "template" [Error]
            "The file is a template with `{{`, and not YAML."
            "render it first, as with `helm template`, and pass the result";
        DuplicateKey "duplicate-key" [Warning]
            "A mapping has the same key twice, and kubectl keeps only the last value."
            "remove one of the two";
        NoCrds "no-crds" [Error]
            "A path that should hold CRDs has none."
            "name CRD files, a folder of them, or a Cargo package";
        NearlyACrd "nearly-a-crd" [Error]
            "A document looks like a CRD, but its `apiVersion` or `kind` is missing or misspelt."
            "correct the key or the value, or move the file out of the input";
        SkippedInput "skipped-input" [Note, Warning "for what is unreadable, and for a second CRD of one kind"]
            "A part of the input is left out: kustomize's patches and settings, which crdsmith does not apply, or what \
             `validate` meets in a folder and cannot use."
            "to read the patched CRDs, pass the output of `kustomize build`; mend an unreadable file, or exclude it";
        Openapi "openapi" [Error]
            "An OpenAPI document or a JSON Schema has a reference to nothing, lacks a kind's schema, or contradicts \
             another."
            "save the document again from the server, or correct it as the message says";
        KeywordNotModelled "keyword-not-modelled" [Warning] in Build
            "An OpenAPI document or a JSON Schema has a keyword that a CRD cannot have, such as `if`, so values are not \
             checked against it."
            "say the same with a rule in `x-kubernetes-validations`, or allow the warning";
        NotKept "not-kept" [Warning] in Build
            "A part of a CRD file, such as its finalizers, is not in the CRD that crdsmith writes from it."
            "remove it from the file, or correct it as the message says";
        FileTooLarge "file-too-large" [Error]
            "A file or standard input is over the limit on size."
            "split it into smaller files";
        TooDeep "too-deep" [Error]
            "A document is over the limit on nesting."
            "flatten the document";
        TooManyValues "too-many-values" [Error]
            "A file is over the limit on the number of values."
            "split the file";
        TooManyAliases "too-many-aliases" [Error]
            "The YAML aliases of a file expand to more values than the limit."
            "use fewer aliases inside anchors";
        TooManyFindings "too-many-findings" [Error]
            "One file or CRD has so many findings that the rest of it is not checked."
            "fix those that are shown, and run again";
    }

    CrdsAndObjects "Both CRDs and objects" in Command {
        Undecodable "undecodable" [Error]
            "The server cannot decode a value of a CRD, or of an object's metadata, because it has the wrong type."
            "give it the type that the message expects; quote a string that looks like a number or a boolean";
        UnknownField "unknown-field" [Error]
            "An object has a field that its schema lacks, a CRD or a test suite has an unknown one, or a marker \
             names one that its struct lacks."
            "correct the name, or remove the field";
        UnsupportedValue "unsupported-value" [Error]
            "A value is not among those allowed: by an `enum` in an object, or for a `type`, `scope`, list type or \
             map type in a CRD."
            "use one of the values that the message lists";
        TooBigForEtcd "too-big-for-etcd" [Error]
            "A CRD or an object is over the 1.5 MiB that etcd stores, or the 3 MiB that a request may have."
            "make it smaller; for a CRD, start with `max-description-length` under `[crds]`";
        NotConverted "not-converted" [Error]
            "The stored object is of another version, and only the running conversion webhook can convert it, so \
             there is no verdict."
            "give the stored object in the version of the update, as `kubectl get <plural>.<version>.<group>` prints it";
        TooMuchWork "too-much-work" [Error]
            "Checking one CRD or object is over crdsmith's limit on work, so there is no verdict."
            "simplify the largest lists, rules and patterns, or ask a server with `kubectl apply --dry-run=server`";
    }

    Objects "Objects" in Command {
        UnknownKind "unknown-kind"
            [Error, Warning "if an object is skipped although its group or its kind is close to one of the API"]
            "An object's `apiVersion` and `kind` match no served version, or a Terraform setting names a kind that \
             is not selected."
            "correct the kind, the group or the version";
        WrongType "wrong-type" [Error]
            "A value does not have the type or the format of its schema."
            "correct it; quote a string that looks like a number or a boolean";
        RequiredValue "required-value" [Error]
            "A required field is missing."
            "add the field";
        TooLong "too-long" [Error]
            "A string is longer than its `maxLength`, or annotations are over the server's limit."
            "shorten it";
        TooMany "too-many" [Error]
            "A list or a map has more than its `maxItems` or `maxProperties`."
            "remove some of its entries";
        InvalidValue "invalid-value" [Error]
            "A value breaks another constraint, such as a bound, a pattern, a `oneOf`, or the rules for metadata."
            "change it to meet the constraint that the message quotes";
        DuplicateValue "duplicate-value" [Error]
            "A set has the same value twice, or a map list has two items with the same keys."
            "remove or rename one";
        FailedRule "failed-rule" [Error, Warning "if an update leaves the value unchanged, which the server lets pass"]
            "A CEL rule is false for this object."
            "change the value to meet the rule that the message points to";
        RuleError "rule-error" [Error]
            "A CEL rule cannot be evaluated for this object, as when it reads a field that is absent."
            "set the field, or guard the rule with `has()`";
        RuleTooCostly "rule-too-costly" [Error]
            "Running the CEL rules on this object is over the server's cost limit."
            "make the lists and strings that the rule reads smaller, or simplify the rule";
        RulesNotChecked "rules-not-checked" [Error]
            "The server runs no CEL rule after a `wrong-type`, `required-value`, `unsupported-value`, `too-long` or \
             `too-many` error."
            "fix the other errors, and run again";
        DeprecatedVersion "deprecated-version" [Warning]
            "The object uses a deprecated version of its kind."
            "move it to a newer version";
        DeprecatedField "deprecated-field" [Warning]
            "The object sets a field, or has a value of an enum, that is `#[deprecated]` in Rust."
            "do what the note of the attribute says";
        VerbNotAllowed "verb-not-allowed" [Error]
            "An object is created or updated, but its kind's OpenAPI document has no such operation."
            "remove the object; the server makes those of this kind itself";
        DuplicateListKey "duplicate-list-key" [Warning]
            "A list of a built-in kind has two items with the same keys. A create takes that, but server-side apply \
             does not."
            "remove one of the two";
        NoStatusSubresource "no-status-subresource" [Error]
            "`--subresource status`, or a test case, writes the status of a kind that has no status subresource."
            "write the whole object, or add the subresource to the CRD";
        NoOldObject "no-old-object" [Error, Note "if it lacks only some, which are then checked as new objects"]
            "`--old` does not hold the objects to validate. They are paired by kind, namespace and name."
            "put the stored objects in that file, or leave out `--old`";
        VerdictDiffers "verdict-differs" [Warning]
            "A later release of Kubernetes takes an object that the oldest to support refuses, or the reverse."
            "change the object so that all take it, or ask about one release with `--kubernetes`";
        NothingValidated "nothing-validated" [Error, Warning "if there are documents, but all are of other kinds"]
            "The input has no object of the API's kinds."
            "check the paths, and name the objects' API with `--api`";
    }

    Suites "Test suites" in Command {
        NoSuites "no-suites" [Error]
            "A path given to `test` holds no suite."
            "name files that have a `crdName`, and `tests` with `onCreate` or `onUpdate`";
        InvalidSuite "invalid-suite" [Error]
            "A suite or one of its cases is malformed, or a case's patch does not apply to the CRD."
            "correct it at the line that the message shows";
        UnknownCrd "unknown-crd" [Error]
            "A suite's `crdName` is not a CRD of the API."
            "write it as `<plural>.<group>`, and name the API with `--api`";
        SkippedSuite "skipped-suite" [Warning]
            "No feature set has the gates that a suite asks for, so the suite does not run."
            "add such a set under `[feature-sets]`, or correct the suite's gates";
        FailedCase "failed-case" [Error]
            "The server's answer is not the one that a test case expects."
            "correct the API, or the case's expectation";
        Cluster "cluster" [Error]
            "kubectl cannot be run, or could not do what `test --kubeconfig` needs."
            "check that kubectl is on PATH, and that the kubeconfig may create and delete CRDs";
    }

    Outputs "Outputs" in Command {
        TerraformVerbs "terraform-verbs" [Note] in TerraformOutput
            "A kind of an OpenAPI document lacks `create`, `get`, `patch` or `delete`, so it gets no Terraform resource."
            "nothing needs to be done; `exclude-kinds` leaves the kind out of the docs too";
        StaleFile "stale-file" [Error]
            "A file differs from what `generate` would write."
            "run `crdsmith generate`, and commit the result";
        MissingFile "missing-file" [Error]
            "A file that `generate` would write does not exist."
            "run `crdsmith generate`, and commit the result";
        OrphanedFile "orphaned-file" [Error]
            "A file has crdsmith's header, but nothing generates it."
            "run `crdsmith generate`, which removes it";
        ForeignFile "foreign-file" [Error]
            "A file is in the way, and crdsmith does not overwrite it without being told to."
            "move it, or pass `--force`";
        KeptFile "kept-file" [Warning]
            "Nothing generates a file that has crdsmith's header, but the run did not read all its input, or cannot \
             show that this project wrote the file. It is not removed."
            "delete the file if it is no longer wanted";
        OutdatedFile "outdated-file" [Error]
            "A file that crdsmith writes once and you then own, such as `go.mod`, lacks a line that the generated \
             files need."
            "change that line, or delete the file to have it written again";
        UnsafePath "unsafe-path" [Error]
            "An output would be written outside its folder, or through a symbolic link."
            "use a name without `..` or a root; in place of a link, set that output's `dir`";
        OutputClash "output-clash" [Error]
            "An output would be written over an input or another output, or to a path that differs from another only \
             by case."
            "give one of them another name or folder";
        CrdFileClash "crd-file-clash" [Error]
            "Two CRD files would have the same name."
            "put `{group}` and `{plural}` in `file-name`, or give each destination a `dir` of its own";
        HiddenFields "hidden-fields" [Error] in RustOutput
            "`mirrors` or a conversion needs fields that the generated Rust cannot see."
            "make the type and its fields visible from the module that includes the generated Rust";
        OpaqueType "opaque-type" [Warning] in RustOutput
            "The generated Rust cannot see the fields of a type, so it compares and replaces its values whole."
            "make the type and its fields visible from the module that includes the generated Rust";
        NoRoundTripTest "no-round-trip-test" [Warning] in RustOutput
            "crdsmith cannot make a sample value of a type, so its conversion gets no round-trip test."
            "put `#[crd(example = ..)]` on its required fields that have hand-written schemas";
        TerraformName "terraform-name" [Error] in TerraformOutput
            "A resource or an attribute would have a name that is invalid, reserved or already taken in Terraform."
            "rename it with `#[crd(terraform(name = \"..\"))]`, or under `[[terraform.options]]`";
        TerraformSkipsRequired "terraform-skips-required" [Warning] in TerraformOutput
            "A required field is left out of the provider, so Terraform cannot create a valid object."
            "make it optional or give it a default, unless a webhook fills it in";
    }

    Import "Importing CRDs" in Command {
        OptionalSpec "optional-spec" [Note]
            "A CRD does not require its `spec`, so the imported kind has it as the `Option` at `object.spec.spec`."
            "if all your objects have a spec, pass `--plain-spec`";
        LocalRuntime "local-runtime" [Note]
            "The imported crate takes `crdsmith` from a folder that only this machine has."
            "change that dependency in Cargo.toml, or pass `--runtime` with a git URL";
        NoRuntime "no-runtime" [Warning]
            "The folder from which the imported crate takes `crdsmith` does not hold that crate."
            "change that dependency in Cargo.toml, or pass `--runtime` with a git URL or the right folder";
        NoRustfmt "no-rustfmt" [Warning]
            "rustfmt cannot be run or failed, so the imported crate is not formatted."
            "run `rustup component add rustfmt`, then `cargo fmt`";
    }

    Comparison "Comparing with an old API" in Command {
        Git "git" [Error]
            "git cannot export the commit that `--against` names."
            "fetch the whole commit, or compare with CRD files";
        PartialBaseline "partial-baseline" [Error]
            "A part of the old API cannot be read or may be missing, so a breaking change could go unseen."
            "name folders in place of files, and fetch every commit and submodule of the old side";
        NoBaseline "no-baseline" [Warning]
            "The old side of the comparison has no kind, so nothing can break."
            "if the API has moved, name its old path: `--against REF:old/path`";
        DiffAccept "diff-accept" [Error]
            "An entry of `[[diff.accept]]` has a blank `reason`."
            "say why nobody is hurt, or who has agreed";
        UnusedAcceptance "unused-acceptance" [Note]
            "No change matches an entry of `[[diff.accept]]`."
            "remove it once the change has been released";
    }

    Changes "Breaking changes" in Command {
        KindRemoved "kind-removed" [Error, Note ACCEPTED]
            "A kind is gone, or has moved to another group."
            "deprecate its versions first; deleting a CRD deletes all its objects";
        NameChanged "name-changed" [Error, Note ACCEPTED]
            "The kind or the plural of a CRD has changed."
            "keep the old name; if you need the new one, add it as another kind";
        ScopeChanged "scope-changed" [Error, Note ACCEPTED]
            "A namespaced kind has become cluster-scoped, or the reverse."
            "the server never changes a scope; add a new kind";
        AliasRemoved "alias-removed" [Error, Note ACCEPTED]
            "A short name or a category is gone, or the singular or the list kind has changed."
            "keep it in addition to the new names";
        ConversionRemoved "conversion-removed" [Error, Note ACCEPTED]
            "The conversion webhook is gone while several versions remain."
            "keep the webhook until one version is left";
        VersionRemoved "version-removed" [Error, Note ACCEPTED]
            "A version that was served or stored is gone."
            "deprecate it, migrate the stored objects, and stop serving it before you remove it";
        VersionUnserved "version-unserved" [Error, Note ACCEPTED]
            "A version has stopped being served."
            "deprecate it for a release first";
        StorageVersionChanged "storage-version-changed" [Warning, Note ACCEPTED]
            "Objects are stored in another version, which a rollback must be able to read."
            "serve the new version for a release first, so that a rollback can read it";
        SubresourceRemoved "subresource-removed" [Error, Note ACCEPTED]
            "The `status` or `scale` subresource is gone, or a verb of an OpenAPI document is."
            "keep it in this version";
        SubresourceChanged "subresource-changed" [Error, Note ACCEPTED]
            "An existing `status` has become a subresource, or a path of `scale` has changed."
            "make the change in a new version";
        SelectableFieldRemoved "selectable-field-removed" [Error, Note ACCEPTED]
            "A selectable field is gone, so field selectors that use it fail."
            "keep it in this version";
        FieldRemoved "field-removed" [Error, Note ACCEPTED]
            "A field is gone or renamed, so the server prunes its values."
            "keep the field and document it as deprecated, or drop it in a new version";
        TypeChanged "type-changed" [Error, Warning HARMLESS, Note ACCEPTED]
            "A field has another type, or a free-form value has been given one."
            "add a field of the new type, or change it in a new version";
        RequiredAdded "required-added" [Error, Note ACCEPTED]
            "An existing object has a newly required field with no default."
            "make it optional, or give it a default";
        EnumAdded "enum-added" [Error, Note ACCEPTED]
            "A field is newly limited to a list of values."
            "restrict it in a new version";
        EnumValueRemoved "enum-value-removed" [Error, Note ACCEPTED]
            "An enum has lost a value."
            "keep the value and document it as deprecated";
        EnumValueAdded "enum-value-added" [Warning, Note ACCEPTED]
            "An enum has gained a value, which an old client may fail to decode."
            "a client that knows only the old values may fail on a new one; update those first";
        DefaultChanged "default-changed" [Error, Warning HARMLESS, Note ACCEPTED]
            "An existing field has gained, lost or changed its default."
            "keep the old default in this version";
        BoundTightened "bound-tightened" [Error, Warning HARMLESS, Note ACCEPTED]
            "A minimum, maximum, `multipleOf`, length or count is new or tighter."
            "tighten it in a new version";
        PatternChanged "pattern-changed" [Error, Warning HARMLESS, Note ACCEPTED]
            "A pattern is new or different."
            "a new pattern is safe only if it matches every string that the old one did";
        FormatChanged "format-changed" [Error, Note ACCEPTED]
            "A format is new or narrower."
            "change it in a new version";
        NullableRemoved "nullable-removed" [Error, Note ACCEPTED]
            "A field has stopped being nullable."
            "keep it nullable in this version";
        NullableAdded "nullable-added" [Warning, Note ACCEPTED]
            "A field has become nullable."
            "a client that expects a value may fail on null; update those first";
        ListTypeChanged "list-type-changed" [Error, Note ACCEPTED]
            "A list has changed between atomic, set and map."
            "server-side apply merges by it, and duplicates may be stored; change it in a new version";
        ListKeysChanged "list-keys-changed" [Error, Note ACCEPTED]
            "A map list has other keys."
            "server-side apply tracks owners by them; change them in a new version";
        MapTypeChanged "map-type-changed" [Error, Note ACCEPTED]
            "An object or a map has changed between granular and atomic."
            "server-side apply merges by it; change it in a new version";
        UnknownFieldsDropped "unknown-fields-dropped" [Error, Note ACCEPTED]
            "An object has stopped preserving unknown fields, so the server prunes them."
            "keep `preserve_unknown_fields` in this version";
        RuleAdded "rule-added" [Error, Warning HARMLESS, Note ACCEPTED]
            "A CEL rule, or a `oneOf`, `anyOf`, `allOf` or `not`, is new and does not follow from the old ones."
            "add it in a new version, or exempt the objects that already fail it";
        RuleChanged "rule-changed" [Error, Note ACCEPTED]
            "A CEL rule, or a `oneOf`, `anyOf`, `allOf` or `not`, may refuse what its old form accepted."
            "a new rule is safe only if it accepts every value that the old one did";
        ImmutableAdded "immutable-added" [Error, Note ACCEPTED]
            "An existing field has become immutable."
            "make it immutable in a new version";
        TerraformRenamed "terraform-renamed" [Error, Note ACCEPTED]
            "A Terraform resource or attribute has another name."
            "keep the old name with `terraform(name = \"..\")`, or `provider` in crdsmith.toml";
        TerraformRemoved "terraform-removed" [Error, Note ACCEPTED]
            "A Terraform resource or attribute is newly skipped, or is gone from a built-in kind."
            "remove it in a new major version of the provider";
        TerraformRetyped "terraform-retyped" [Error, Note ACCEPTED]
            "A Terraform attribute has another type, as with `terraform(json)`."
            "change it in a new major version of the provider";
        TerraformReplacement "terraform-replacement" [Error, Note ACCEPTED]
            "An edit that Terraform applied in place would replace the object."
            "an edit that was applied in place would now destroy the object; say so in the release notes";
    }
}

#[cfg(test)]
mod tests {
    use heck::ToKebabCase;

    use super::*;

    #[test]
    fn a_code_is_its_name_in_camel_case() {
        for code in Code::ALL {
            assert_eq!(format!("{code:?}").to_kebab_case(), code.name());
        }
    }

    #[test]
    fn the_breakages_of_the_server_checks_are_one_area() {
        // `later-release` is the generator's name for any finding of a later release.
        let in_area = Code::ALL.iter().filter(|code| code.area() == Area::BrokenCrds && **code != Code::LaterRelease);
        let mut names: Vec<_> = in_area.map(|code| code.name()).collect();
        names.sort_unstable();
        assert_eq!(names, crdsmith_schemas::check::BREAKAGES);
    }
}
