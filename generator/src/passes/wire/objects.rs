//! Stores the objects that are being built, with what the conversion knows of their Rust side and [`Api`] cannot hold.

use std::collections::HashMap;
use std::ops::Index;

use crdsmith_schemas::{Origin, Schema};

use super::report::WarningId;
use super::size::{self, SizeBudget};
use crate::diagnostics::{Diagnostic, Failed};
use crate::model::declared::{FieldId, Item, ItemId};
use crate::model::{Api, FieldPath, Kind, Measurer, Object, ObjectId, Property, Size, Type, Union};
use crate::passes::lift;

#[derive(Default)]
pub(super) struct Objects {
    api: Api,
    /// One for each property, in order. An object from a hand-written schema has no entry.
    sources: HashMap<ObjectId, Vec<PropertySource>>,
    decodings: HashMap<ObjectId, Decoding>,
    measurer: Measurer,
    budget: SizeBudget,
    /// How many of the objects the budget has been charged for.
    charged: usize,
}

/// Says where a property comes from. It goes with the property into every copy and every object that flattens it.
#[derive(Clone, Default)]
pub(super) struct PropertySource {
    /// `None` for a tag, a variant, a map's key or a hand-written property.
    pub field: Option<FieldId>,
    /// The warnings that are shown at this property's path.
    pub warnings: Vec<WarningId>,
}

/// A property of an object that is being put together.
#[derive(Clone)]
pub(super) struct Member {
    pub property: Property,
    pub source: PropertySource,
}

impl From<Property> for Member {
    fn from(property: Property) -> Self {
        Self { property, source: PropertySource::default() }
    }
}

/// Says how serde decodes an object.
#[derive(Clone, Default)]
pub(super) struct Decoding {
    /// serde refuses keys that it does not know.
    pub is_closed: bool,
    /// The object stands for a map whose keys are a unit enum.
    pub is_keyed_map: bool,
    /// The object stands for this enum, with only the variants at these indexes.
    pub variants: Option<(ItemId, Vec<usize>)>,
}

impl Index<ObjectId> for Objects {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.api[id]
    }
}

impl Objects {
    pub fn api(&self) -> &Api {
        &self.api
    }

    pub fn into_api(self) -> Api {
        self.api
    }

    pub fn add_kind(&mut self, kind: Kind) {
        self.api.kinds.push(kind);
    }

    /// Records an object that was asked for by name.
    pub fn add_extra_root(&mut self, id: ObjectId) {
        self.api.chosen.push(id);
    }

    /// Adds `object`, with `members` as its properties.
    pub fn add(&mut self, object: Object, members: Vec<Member>, decoding: Decoding) -> ObjectId {
        let (properties, sources) = members.into_iter().map(|member| (member.property, member.source)).unzip();
        let id = self.api.add(Object { properties, ..object });
        self.sources.insert(id, sources);
        self.decodings.insert(id, decoding);
        id
    }

    /// Adds the objects of a hand-written schema, the outermost under `name`, and returns its type.
    pub fn add_schema(&mut self, schema: &Schema, name: &str) -> Type {
        /// schemars writes an optional enum as `nullable` beside `enum`, where the server would not let null pass.
        fn keep_nulls(ty: &mut Type) {
            ty.constraints.keeps_null = ty.optional;
            if let Some(element) = ty.element_mut() {
                keep_nulls(element);
            }
        }
        let mut ty = lift::add_schema(&mut self.api, schema, name);
        keep_nulls(&mut ty);
        for id in self.api.reachable(ty.object()) {
            for property in &mut self.api[id].properties {
                keep_nulls(&mut property.ty);
            }
        }
        ty
    }

    pub fn properties(&self, id: ObjectId) -> impl Iterator<Item = (&Property, &PropertySource)> + Clone {
        static UNKNOWN: PropertySource = PropertySource { field: None, warnings: Vec::new() };
        let sources = self.sources.get(&id).into_iter().flatten().chain(std::iter::repeat(&UNKNOWN));
        self.api[id].properties.iter().zip(sources)
    }

    /// Returns copies of an object's properties.
    pub fn members(&self, id: ObjectId) -> Vec<Member> {
        let member = |(property, source): (&Property, &PropertySource)| Member {
            property: property.clone(),
            source: source.clone(),
        };
        self.properties(id).map(member).collect()
    }

    pub fn decoding(&self, id: ObjectId) -> &Decoding {
        static PLAIN: Decoding = Decoding { is_closed: false, is_keyed_map: false, variants: None };
        self.decodings.get(&id).unwrap_or(&PLAIN)
    }

    /// Records that a new object stands for an enum with only these variants.
    pub fn set_variants(&mut self, id: ObjectId, item: ItemId, allowed: Vec<usize>) {
        self.decodings.entry(id).or_default().variants = Some((item, allowed));
    }

    /// Gives access to the properties of an object that no other type uses yet.
    pub fn properties_mut(&mut self, id: ObjectId) -> &mut [Property] {
        &mut self.api[id].properties
    }

    /// Adds unions to an object that no other type uses yet.
    pub fn add_unions(&mut self, id: ObjectId, unions: Vec<Union>) {
        self.api[id].unions.extend(unions);
    }

    /// Replaces the properties of an object that no other type uses yet.
    pub fn set_members(&mut self, id: ObjectId, members: Vec<Member>) {
        let (properties, sources) = members.into_iter().map(|member| (member.property, member.source)).unzip();
        self.api[id].properties = properties;
        self.sources.insert(id, sources);
    }

    /// Copies an object so that it can be edited. The copy has no [`Decoding`], since an edit can make that untrue.
    pub fn copy(&mut self, id: ObjectId, qualifiers: &[String]) -> ObjectId {
        let copy = self.api.copy(id, qualifiers);
        self.copy_sources(id, copy);
        copy
    }

    /// Copies an object that goes on standing for the same Rust type.
    pub fn copy_with_decoding(&mut self, id: ObjectId, qualifier: &str) -> ObjectId {
        let copy = self.copy(id, &[qualifier.to_owned()]);
        self.decodings.insert(copy, self.decoding(id).clone());
        copy
    }

    /// Gives `ty` its own copies of the objects on `path`, as [`Api::narrow`] does. Returns the innermost of them, and
    /// the index of the property there.
    pub fn narrow(
        &mut self,
        ty: &mut Type,
        path: &FieldPath,
        qualifier: &str,
        origin: Origin,
    ) -> Result<(ObjectId, usize), Diagnostic> {
        let narrowed = self.api.copy_along(ty, path, qualifier).map_err(|error| error.at(origin))?;
        for (original, copy) in narrowed.copies {
            self.copy_sources(original, copy);
        }
        Ok((narrowed.object, narrowed.index))
    }

    fn copy_sources(&mut self, original: ObjectId, copy: ObjectId) {
        if let Some(sources) = self.sources.get(&original).cloned() {
            self.sources.insert(copy, sources);
        }
    }

    /// Charges the budget for something that is about to be copied, and for the objects added since the last call.
    pub fn spend(&mut self, size: Size) -> Result<(), Failed> {
        self.budget.check()?;
        let added = &self.api.objects()[self.charged..];
        self.charged += added.len();
        self.budget.spend(size + added.iter().map(Size::of_object).sum())
    }

    pub fn budget(&mut self) -> &mut SizeBudget {
        &mut self.budget
    }

    /// Starts a new budget, which does not count the objects that exist.
    pub fn renew_budget(&mut self) {
        (self.budget, self.charged) = (SizeBudget::default(), self.api.objects().len());
    }

    pub fn check_size(&mut self, item: &Item, ty: &Type) -> Result<(), Diagnostic> {
        let (size, depth) = self.measurer.measure(&self.api, ty);
        size::check_item(item, size, depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Scalar, Shape};

    fn object_with(objects: &mut Objects, name: &str, shape: Shape, warning: WarningId) -> Shape {
        let property = Property::new(name, Type::new(shape, Origin::default()));
        let member = Member { property, source: PropertySource { field: None, warnings: vec![warning] } };
        Shape::Object(objects.add(Object::default(), vec![member], Decoding::default()))
    }

    #[test]
    fn every_copy_on_a_path_keeps_the_sources_of_its_properties() {
        let mut objects = Objects::default();
        let inner = object_with(&mut objects, "b", Shape::Scalar(Scalar::String), 1);
        let original = Type::new(object_with(&mut objects, "a", inner, 2), Origin::default());
        let mut ty = original.clone();
        let (innermost, _) = objects.narrow(&mut ty, &FieldPath::parse("a.b"), "Use", Origin::default()).unwrap();

        assert_ne!(ty.object(), original.object());
        let warnings = |id| objects.members(id).remove(0).source.warnings;
        assert_eq!((warnings(ty.object().unwrap()), warnings(innermost)), (vec![2], vec![1]));
    }
}
