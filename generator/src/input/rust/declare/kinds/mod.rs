//! Declares a kind: everything in its CRD except the schema.

mod columns;
mod markers;
mod resource;

pub use markers::KindMarkers;

use super::attributes::Docs;
use super::crates::KindCrates;
use super::queue::ItemQueue;
use super::reporter::Reporter;
use super::values::Values;
use crate::input::rust::kube::KubeOptions;
use crate::input::rust::names::Def;
use crate::input::rust::types::{Scope, Ty, Types};
use crate::model::declared::Kind;

/// Declares the kind of a root struct, and queues that struct.
pub fn declare(
    root: &Def,
    types: &Types<'_>,
    crates: &KindCrates<'_>,
    reporter: &Reporter<'_>,
    queue: &mut ItemQueue,
) -> Option<Kind> {
    let (files, origin) = (&types.program.files, types.program.origin(root));
    reporter.start_at(origin);
    let options = reporter.ok(files.parsed(KubeOptions::parse(&root.raw.attrs)))?;
    reporter.enter_kind(options.text("kind"));
    let mut resource = resource::read(&options, origin, files, reporter)?;

    let values = Values { types, scope: &Scope::of(root.module) };
    resource.docs = Docs::read(&reporter.ok(types.adt(root))?.attrs, values, reporter).text;
    let id = queue.id_of(&Ty::Adt(root.clone(), Default::default()), &reporter.site());
    let mut kind = Kind { resource, root: id, declared_in: crates.id_of(root.module)?, metadata: None };
    KindMarkers::parse(root, files, reporter).apply(&mut kind, values, reporter);
    Some(kind)
}
