//! The paths and signatures of 0.1.0's public items that have moved or changed since. Nothing in the crate uses them.

/// The modules that the crate's root no longer has.
pub mod root {
    pub mod cargo {
        pub use crate::input::cargo::{Flags, Package, PackageId, Query, Target, Workspace, workspace_root};
    }

    pub mod controller_gen {
        pub use crate::passes::controller_gen::{apply, constraints_of, default_of, integer_or_string};
    }

    pub mod conventions {
        use std::collections::BTreeSet;

        use crate::model::declared::Declarations;
        pub use crate::passes::conventions::{Convention, condition_limits, note, with_trimmed_metadata};

        pub fn apply(written: &Declarations) -> (Declarations, BTreeSet<Convention>) {
            let applied = crate::passes::conventions::apply(written);
            (applied.declarations, applied.in_crds)
        }
    }

    pub mod declared {
        pub use crate::model::declared::{
            Body, ConvertsFrom, Crate, CrateId, Declarations, Described, Description, Field, FieldSource, Fields, Item,
            ItemId, Kind, Markers, Mirror, Missing, Name, OneOf, Pointer, Sequence, Shape, Spelling, Style, Tagging,
            Type, Variant, VariantFilter, Wire,
        };
    }

    pub mod diff {
        use crdsmith_schemas::Crd;

        use crate::commands::diff;
        pub use crate::commands::diff::{Baseline, Change, ChangeLocation as Place, Verdict, judge, markdown};
        use crate::config::Config;
        use crate::diagnostics::{Diagnostics, Failed, Sources};
        use crate::input::cargo::Flags;
        use crate::input::project::Project;
        use crate::model::Api;
        pub use crate::model::change_rule::{Rule, Severity, Victim};

        /// One side of a comparison, with each CRD as a cluster gets it.
        #[derive(Default)]
        pub struct Snapshot {
            pub api: Api,
            pub crds: Vec<Crd>,
            pub feature_sets: Vec<(String, Vec<Crd>)>,
            pub provider: Option<String>,
            pub names_provider: bool,
            pub is_loose: bool,
        }

        impl Snapshot {
            pub fn of(project: &Project, sources: &Sources, diagnostics: &Diagnostics) -> Result<Self, Failed> {
                diff::Snapshot::of(project, sources, diagnostics).map(Self::from_current)
            }

            pub fn select(&mut self, config: &Config) {
                let mut current = self.to_current();
                current.select(config);
                *self = Self::from_current(current);
            }

            fn from_current(current: diff::Snapshot) -> Self {
                let all = current.all_crds();
                let mut sets = Vec::from_iter(
                    all.sets().map(|(set, _)| (set.to_owned(), all.installed(set).into_iter().cloned().collect())),
                );
                let diff::Snapshot { api, provider, names_provider, is_loose, .. } = current;
                Self { api, crds: sets.remove(0).1, feature_sets: sets, provider, names_provider, is_loose }
            }

            fn to_current(&self) -> diff::Snapshot {
                diff::Snapshot {
                    api: self.api.clone(),
                    crds: self.crds.clone(),
                    feature_sets: self.feature_sets.clone(),
                    provider: self.provider.clone(),
                    names_provider: self.names_provider,
                    is_loose: self.is_loose,
                    ..diff::Snapshot::default()
                }
            }
        }

        impl Baseline {
            #[doc(hidden)]
            pub fn read(
                &mut self,
                new: &Project,
                flags: &Flags,
                sources: &Sources,
                diagnostics: &Diagnostics,
            ) -> Result<Snapshot, Failed> {
                self.read_old(new, flags, sources, diagnostics).map(Snapshot::from_current)
            }
        }

        pub fn compare(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
            diff::compare(&old.to_current(), &new.to_current())
        }
    }

    pub mod files {
        pub use crate::model::{File, Folder, HEADER, Owner, is_generated};
        pub use crate::output::{Change, OwnedDir as Territory, Plan, Present};
    }

    pub mod idioms {
        pub use crate::passes::idioms::recognise;
    }

    pub mod import {
        pub use crate::commands::import::{Files, OptionalSpec, Package, crate_files, format};
    }

    pub mod lift {
        use crdsmith_schemas::Crd;

        use crate::diagnostics::Diagnostics;
        use crate::model::Api;
        pub use crate::passes::lift::{add_kinds as add_crds_as_written, add_schema};
        use crate::passes::{idioms, lift};

        pub fn add_crds(api: &mut Api, crds: &[Crd], diagnostics: &Diagnostics) {
            let first = api.kinds.len();
            lift::add_kinds(api, crds, diagnostics);
            idioms::recognise(api, first);
        }
    }

    pub mod lower {
        use std::collections::BTreeSet;

        use crdsmith_schemas::{Crd, Release};

        pub use crate::config::checks::check_gates;
        use crate::diagnostics::Diagnostics;
        use crate::model::Api;
        use crate::passes::{lower, version_losses};

        pub fn crds(api: &Api, gates: &BTreeSet<String>, release: Release, diagnostics: &Diagnostics) -> Vec<Crd> {
            let crds = lower::to_crds(&api.with_gates(gates), release, diagnostics);
            diagnostics.extend(crds.iter().flat_map(version_losses::warnings));
            crds
        }
    }

    pub mod manifests {
        use std::path::PathBuf;

        use crdsmith_schemas::manifest::Node;
        use crdsmith_schemas::{Crd, Release};

        pub use crate::commands::validate::{Request, Tally};
        use crate::diagnostics::{Diagnostics, Failed, Sources};
        pub use crate::input::manifests::{
            EXTENSIONS, Objects, crds_in, decode_crds, files, objects_in, read_all, read_crd_objects, read_crds,
        };

        impl Objects {
            #[doc(hidden)]
            pub fn read(paths: &[PathBuf], crds: &[Crd], sources: &Sources, diagnostics: &Diagnostics) -> Self {
                Self::find(paths, &Vec::from_iter(crds), sources, diagnostics)
            }
        }

        pub fn validate(
            objects: &[Node],
            crds: &[Crd],
            release: Release,
            request: &Request,
            diagnostics: &Diagnostics,
        ) -> Result<Tally, Failed> {
            crate::commands::validate::judge(
                objects,
                &Vec::from_iter(crds),
                &Default::default(),
                release.into(),
                request,
                diagnostics,
            )
        }

        pub fn require_installable<'a>(
            crds: impl Iterator<Item = &'a Crd>,
            release: Release,
            diagnostics: &Diagnostics,
        ) -> Result<(), Failed> {
            crate::passes::server_checks::require_installable(&Vec::from_iter(crds), release, diagnostics)
        }
    }

    pub mod project {
        use crdsmith_schemas::Crd;

        use crate::config::Output;
        use crate::diagnostics::{Diagnostics, Failed, Sources};
        pub use crate::input::project::{Project, project_around};
        use crate::model::declared::Declarations;
        use crate::model::{self, Api};
        pub use crate::output::Outputs;
        use crate::pipeline;

        /// The parts of [`model::Build`] that the rest is resolved from.
        #[derive(Debug, Default)]
        pub struct Build {
            pub name: String,
            pub declarations: Declarations,
            pub api: Api,
            pub crds: Vec<Crd>,
            pub feature_sets: Vec<(String, Vec<Crd>)>,
        }

        impl Build {
            fn from_current(model::Build { name, declarations, api, crds, feature_sets, .. }: model::Build) -> Self {
                Self { name, declarations, api, crds, feature_sets }
            }
        }

        impl Project {
            /// Runs every pass but the server's checks. A project with no kind is an error.
            pub fn build(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Build, Failed> {
                pipeline::build(self, &[], sources, diagnostics).map(Build::from_current)
            }

            pub fn build_or_empty(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Build, Failed> {
                pipeline::build_or_empty(self, &[], sources, diagnostics).map(Build::from_current)
            }

            /// Returns the CRDs that objects are validated against.
            pub fn crds(&self, sources: &Sources, diagnostics: &Diagnostics) -> Result<Vec<Crd>, Failed> {
                let build = pipeline::build_or_load(self, sources, diagnostics)?;
                Ok(build.all_crds().installed(build.all_crds().main_set()).into_iter().cloned().collect())
            }

            pub fn check_as_server(&self, build: &Build, diagnostics: &Diagnostics) {
                pipeline::check_as_server(
                    self,
                    &self.with_current_destinations(build, diagnostics),
                    &self.outputs_to_write(&[]),
                    diagnostics,
                );
            }

            /// Makes the outputs in `only`, or if that is empty, those that `crdsmith.toml` asks for.
            pub fn outputs(
                &self,
                build: &Build,
                only: &[Output],
                diagnostics: &Diagnostics,
            ) -> Result<Outputs, Failed> {
                let (mut build, wanted) =
                    (self.with_current_destinations(build, diagnostics), self.outputs_to_write(only));
                if wanted.contains(&Output::Rust) {
                    build = crate::compat::emit_rust::resolved(build, diagnostics);
                }
                pipeline::emit(self, &build, &wanted, diagnostics)
            }

            /// A program may have changed the CRDs or the settings since the build, or have made the build itself.
            fn with_current_destinations(&self, build: &Build, diagnostics: &Diagnostics) -> model::Build {
                let Build { name, declarations, api, crds, feature_sets } = build;
                let (config, out) = (&self.config, &self.out);
                let mut build = crate::emit::Input { name, config, out, api, declarations, crds, feature_sets }.build();
                build.relations = crate::passes::relations::resolve(declarations, &Diagnostics::default());
                build.destinations = crate::passes::destinations::resolve(&build, config, out, diagnostics);
                build
            }
        }
    }

    pub mod read {
        pub use crate::input::rust::{Request, read};
    }

    /// The relations with references in place of ids.
    pub mod relations {
        use crdsmith_schemas::Origin;

        use crate::diagnostics::Diagnostics;
        use crate::model::declared::{self, Declarations, Field, Item, ItemId, Kind, Variant};
        pub use crate::model::declared::{Carry, Fill, unaccounted};
        use crate::passes::relations;

        pub struct Mirroring<'a> {
            pub mirror: ItemId,
            pub source: ItemId,
            pub fields: Vec<MirroredField<'a>>,
            pub origin: Origin,
        }

        pub struct MirroredField<'a> {
            pub source: &'a Field,
            pub wrapped: bool,
        }

        pub struct Conversion<'a> {
            pub old: ItemId,
            pub new: ItemId,
            pub links: Links<'a>,
            pub functions: Option<[&'a str; 2]>,
            left_to_functions: Vec<&'a Field>,
            pub kinds: Option<[&'a Kind; 2]>,
            pub origin: Origin,
        }

        impl Conversion<'_> {
            pub fn hands_over(&self, old: &Item, field: &Field) -> bool {
                old.struct_fields().iter().any(|own| std::ptr::eq(own, field))
                    && self.left_to_functions.iter().any(|left| std::ptr::eq(*left, field))
            }
        }

        pub enum Links<'a> {
            Fields(Vec<Link<'a>>),
            Variants(Vec<VariantLink<'a>>),
        }

        pub struct Link<'a> {
            pub new: &'a Field,
            pub old: Vec<&'a Field>,
            pub carry: Carry,
        }

        impl Link<'_> {
            pub fn old_is_optional(&self) -> bool {
                self.old.iter().any(|field| field.ty.optional().is_some())
            }
        }

        pub struct VariantLink<'a> {
            pub old: &'a Variant,
            pub new: &'a Variant,
            pub carries: Vec<Carry>,
        }

        pub fn check(declarations: &Declarations, diagnostics: &Diagnostics) {
            relations::resolve(declarations, diagnostics);
        }

        pub fn mirrors<'a>(declarations: &'a Declarations, diagnostics: &Diagnostics) -> Vec<Mirroring<'a>> {
            let field =
                |declared::MirroredField { source, wrapped }| MirroredField { source: &declarations[source], wrapped };
            let borrowed = |declared::Mirroring { mirror, source, fields, origin }| Mirroring {
                mirror,
                source,
                fields: fields.into_iter().map(field).collect(),
                origin,
            };
            relations::resolve_mirrors(declarations, diagnostics).into_iter().map(borrowed).collect()
        }

        pub fn conversions<'a>(declarations: &'a Declarations, diagnostics: &Diagnostics) -> Vec<Conversion<'a>> {
            let borrowed = |conversion: declared::Conversion| {
                let declared::Conversion { old, new, links, functions, left_to_functions, kinds, origin } = conversion;
                let field = |link: declared::FieldLink| Link {
                    new: &declarations[link.new],
                    old: declarations.fields(&link.old),
                    carry: link.carry,
                };
                let variant = |link: declared::VariantLink| VariantLink {
                    old: &declarations[old].variants()[link.old],
                    new: &declarations[new].variants()[link.new],
                    carries: link.carries,
                };
                let marker = declarations[new].converts_from.iter().find(|marker| marker.source == old);
                let paths = functions.and(marker).and_then(|marker| marker.with.as_ref().zip(marker.back.as_ref()));
                Conversion {
                    old,
                    new,
                    links: match links {
                        declared::Links::Fields(links) => Links::Fields(links.into_iter().map(field).collect()),
                        declared::Links::Variants(links) => Links::Variants(links.into_iter().map(variant).collect()),
                    },
                    functions: paths.map(|(with, back)| [with.text.as_str(), back.text.as_str()]),
                    left_to_functions: declarations.fields(&left_to_functions),
                    kinds: kinds.map(|indexes| indexes.map(|index| &declarations.kinds[index])),
                    origin,
                }
            };
            relations::resolve_conversions(declarations, diagnostics).into_iter().map(borrowed).collect()
        }
    }

    pub mod sources {
        pub use crate::diagnostics::{MAX_FILE_BYTES, Source, Sources};
    }

    pub mod suites {
        pub use crate::commands::test::{Answer, Cluster, Installer, Offline, Server, run_case as run};
        pub use crate::input::suites::{Expected, Located, Suite, TestCase as Case, read};
    }

    pub mod wire {
        use crate::diagnostics::Diagnostics;
        use crate::model::Api;
        use crate::model::declared::Declarations;
        use crate::passes::{controller_gen, idioms, wire};

        pub fn to_api(declarations: &Declarations, diagnostics: &Diagnostics) -> Api {
            let mut api = wire::convert(declarations, diagnostics).into_api();
            controller_gen::apply(&mut api);
            idioms::recognise(&mut api, 0);
            api
        }
    }
}

// Each of the rest is re-exported by the module that it is named after.

pub mod config {
    pub fn names_kind(name: &str, group: &str, kind: &str) -> bool {
        crate::model::KindSelector::parse(name).matches(group, kind)
    }
}

pub mod config_crds {
    pub fn includes(kinds: &[String], group: &str, kind: &str) -> bool {
        crate::model::KindSelector::list_includes(kinds, group, kind)
    }
}

pub mod diagnostics {
    use crdsmith_schemas::Origin;

    pub use crate::config::Allowance;
    use crate::diagnostics::{Diagnostic, Diagnostics, Level};

    #[doc(hidden)]
    impl Diagnostic {
        pub fn new(level: Level, name: &'static str, message: impl Into<String>) -> Self {
            Self::with_name(level, name, message.into())
        }

        pub fn error(name: &'static str, message: impl Into<String>) -> Self {
            Self::new(Level::Error, name, message)
        }

        pub fn warning(name: &'static str, message: impl Into<String>) -> Self {
            Self::new(Level::Warning, name, message)
        }

        pub fn note(name: &'static str, message: impl Into<String>) -> Self {
            Self::new(Level::Note, name, message)
        }
    }

    #[doc(hidden)]
    impl Allowance {
        pub fn covers(&self, diagnostic: &Diagnostic) -> bool {
            self.to_filter(Origin::default()).matches(diagnostic)
        }
    }

    #[doc(hidden)]
    impl Diagnostics {
        pub fn allow(&self, allowances: &[Allowance]) {
            for allowance in allowances {
                self.add_filter(allowance.to_filter(Origin::default()));
            }
        }
    }
}

pub mod emit {
    use std::path::{Path, PathBuf};

    use crdsmith_schemas::Crd;

    use crate::config::{Config, Output};
    use crate::diagnostics::Diagnostics;
    use crate::emit::Context;
    use crate::emit::example::Examples;
    use crate::model::declared::Declarations;
    use crate::model::{AllCrds, Api, Build, Folder};

    pub struct Input<'a> {
        pub name: &'a str,
        pub config: &'a Config,
        pub out: &'a Path,
        pub api: &'a Api,
        pub declarations: &'a Declarations,
        pub crds: &'a [Crd],
        pub feature_sets: &'a [(String, Vec<Crd>)],
    }

    impl Input<'_> {
        pub fn dir_of(&self, output: Output) -> PathBuf {
            self.config.dir_of(output, self.out)
        }

        pub(super) fn emit(
            &self,
            emitter: fn(&Context<'_>, &Diagnostics) -> Vec<Folder>,
            diagnostics: &Diagnostics,
        ) -> Vec<Folder> {
            emitter(&Context { build: &self.build(), config: self.config, out: self.out }, diagnostics)
        }

        pub(in crate::compat) fn build(&self) -> Build {
            Build {
                name: self.name.to_owned(),
                declarations: self.declarations.clone(),
                api: self.api.clone(),
                crds: self.crds.to_vec(),
                feature_sets: self.feature_sets.to_vec(),
                ..Build::default()
            }
        }
    }

    #[doc(hidden)]
    impl<'a> Examples<'a> {
        pub fn new(input: &'a Input<'a>) -> Self {
            let crds = AllCrds { default_set: input.crds, other_sets: input.feature_sets, destinations: &[] };
            Self::for_api(input.api, crds, input.config)
        }
    }

    pub mod markdown {
        pub use crate::emit::text::markdown::{
            BREAK, blocks, cell, code, fenced, line, paragraph, summary, text, web_address,
        };
    }
}

pub mod emit_crd {
    use crdsmith_schemas::Crd;

    use crate::config::Config;
    use crate::diagnostics::Diagnostics;
    use crate::emit::{Context, Input};
    use crate::model::Folder;
    use crate::passes::{descriptions, destinations, edits};

    pub fn emit(input: &Input<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
        let mut build = input.build();
        build.destinations = destinations::resolve(&build, input.config, input.out, diagnostics);
        crate::emit::crd::files(&Context { build: &build, config: input.config, out: input.out }, diagnostics)
    }

    pub fn finish(crds: &mut [Crd], config: &Config, diagnostics: &Diagnostics) {
        descriptions::trim(crds, &config.crds);
        edits::apply(crds, config, diagnostics);
    }
}

pub mod emit_docs {
    use crate::diagnostics::Diagnostics;
    use crate::emit::Input;
    use crate::model::Folder;

    pub fn emit(input: &Input<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
        input.emit(crate::emit::docs::files, diagnostics)
    }
}

pub mod emit_rust {
    use crate::diagnostics::Diagnostics;
    use crate::emit::{self, Context, Input};
    use crate::model::{Build, Folder};
    use crate::passes::{relations, wire};

    pub fn emit(input: &Input<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
        let build = resolved(input.build(), diagnostics);
        emit::rust::files(&Context { build: &build, config: input.config, out: input.out }, diagnostics)
    }

    /// Resolves what the Rust emitter needs from `build.declarations`, which a caller may have built or changed.
    pub(in crate::compat) fn resolved(mut build: Build, diagnostics: &Diagnostics) -> Build {
        let (mut converted, changed) = Default::default();
        build.relations = relations::resolve(&build.declarations, diagnostics);
        build.topologies = wire::resolve_topologies(&build.declarations, &mut converted, &changed, diagnostics);
        build
    }
}

pub mod emit_terraform {
    use crate::config::Config;
    use crate::diagnostics::Diagnostics;
    use crate::emit::Input;
    pub use crate::model::terraform_names::{
        attribute_name, attribute_type, forces_replacement, has_resource, resource_name,
    };
    use crate::model::{Api, Folder};

    pub fn emit(input: &Input<'_>, diagnostics: &Diagnostics) -> Vec<Folder> {
        input.emit(crate::emit::terraform::files, diagnostics)
    }

    pub fn apply_options(api: &mut Api, config: &Config, diagnostics: &Diagnostics) {
        crate::config::checks::check_terraform_options(config, api, diagnostics);
        crate::passes::terraform_options::apply(api, config, diagnostics);
    }

    pub fn provider_name(project: &str, config: &Config) -> String {
        config.terraform.provider_name(project)
    }
}

pub mod model {
    use crdsmith_schemas::{Origin, Schema};

    pub use crate::model::UnionKind as Demand;
    use crate::model::{Case, Constraints};
    pub use crdsmith_schemas::RESOURCE_FIELDS as ENVELOPE;

    pub fn is_blank(node: &Schema) -> bool {
        node.is_empty()
    }

    #[doc(hidden)]
    impl Case {
        pub fn demands_nothing(&self) -> bool {
            self.is_unconstrained()
        }
    }

    #[doc(hidden)]
    impl Constraints {
        pub fn origin_of(&self, keyword: &str, fallback: Origin) -> Origin {
            self.origins.get(keyword).copied().unwrap_or_default().or(fallback)
        }
    }
}
