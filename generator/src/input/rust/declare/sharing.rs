//! Refuses shared mutable state, which has no deep copy.

use std::collections::HashSet;

use crdsmith_schemas::Origin;

use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::limits::MAX_GENERIC_USES;
use crate::input::rust::types::{Ty, Types};
use crate::model::declared::Pointer;

/// Fails if a clone of the type would share state that can change.
pub fn check(ty: &Ty, origin: Origin, types: &Types<'_>) -> Result<(), Diagnostic> {
    let (mut pending, mut seen) = (vec![(ty.clone(), false)], HashSet::new());
    while let Some((ty, is_shared)) = pending.pop().filter(|_| seen.len() < MAX_GENERIC_USES) {
        let ty = if let Ty::Named(_, _, implied) = ty { (*implied.0).clone() } else { ty };
        if let Some((_, name)) = ty.library_name().filter(|(_, name)| is_shared && has_interior_mutability(name)) {
            let message = format!("a shared `{name}` is mutable state, which a deep copy would still share");
            let help = "hold the value itself, or keep the state outside the API type";
            return Err(Diagnostic::of(Code::SharedMutableState, message).at(origin).help(help));
        }
        let is_shared = is_shared || matches!(ty, Ty::Pointer(Pointer::Shared, _));
        let mut inside: Vec<Ty> = ty.parts().into_iter().cloned().collect();
        if let Ty::Adt(def, _) = &ty
            && is_shared
            && types.program.package(def.module).is_member
            && seen.insert(ty.clone())
            && let Ok((adt, scope)) = types.definition(&ty)
        {
            inside.extend(
                adt.variants.iter().flat_map(|variant| &variant.fields).map(|field| types.resolve(&field.ty, &scope)),
            );
        }
        pending.extend(inside.into_iter().map(|part| (part, is_shared)));
    }
    Ok(())
}

fn has_interior_mutability(name: &str) -> bool {
    matches!(name, "Mutex" | "RwLock" | "RefCell" | "Cell" | "UnsafeCell") || name.starts_with("Atomic")
}
