//! Lists how two versions of a kind differ on the wire, by following their conversion.

use std::collections::HashMap;

use crdsmith_schemas::Origin;

use super::carry::is_required;
use super::encoding::encode_alike;
use crate::model::FieldPath;
use crate::model::declared::{
    Carry, Change, Conversion, ConversionsByTypes, Declarations, Difference, Field, FieldId, FieldLink, Item, ItemId,
    Links, Style, Type, Variant, VariantLink, unaccounted,
};

/// A path in the old version, and that of the same value in the new.
type Paths = [FieldPath; 2];

pub(super) fn find(
    declarations: &Declarations,
    conversions: &ConversionsByTypes<'_>,
    root: &Conversion,
) -> Vec<Difference> {
    let mut finder = Finder { declarations, conversions, found: Vec::new(), visited: HashMap::new() };
    finder.compare_types([root.old, root.new], &Paths::default());
    finder.found
}

struct Finder<'a> {
    declarations: &'a Declarations,
    conversions: &'a ConversionsByTypes<'a>,
    found: Vec<Difference>,
    /// For each pair of types, the new path at which their differences are listed, if they have any.
    visited: HashMap<[ItemId; 2], Option<FieldPath>>,
}

impl Finder<'_> {
    fn compare_types(&mut self, types: [ItemId; 2], paths: &Paths) {
        let Some(&conversion) = self.conversions.get(&types) else { return };
        if let Some(first) = self.visited.get(&types).cloned() {
            if let Some(first) = first {
                self.add_to_both(paths, Change::AsAt(first), conversion.origin);
            }
            return;
        }
        self.visited.insert(types, None);
        let before = self.found.len();
        match &conversion.links {
            Links::Fields(links) => self.compare_structs(conversion, links, paths),
            Links::Variants(links) => self.compare_enums(conversion, links, paths),
        }
        let is_listed = self.found[before..].iter().any(|found| found.change == Change::Computed);
        if conversion.functions.is_some() && !is_listed {
            self.add_to_both(paths, Change::Computed, conversion.origin);
        }
        if self.found.len() > before {
            self.visited.insert(types, Some(paths[1].clone()));
        }
    }

    fn compare_structs(&mut self, conversion: &Conversion, links: &[FieldLink], paths: &Paths) {
        let declarations = self.declarations;
        for link in links {
            self.compare_fields([&link.old, &[link.new]], &link.carry, paths);
        }
        let linked: Vec<_> = links.iter().map(|link| declarations.fields(&link.old)).collect();
        let left_to_functions = declarations.fields(&conversion.left_to_functions);
        for chain in unaccounted(declarations, &declarations[conversion.old], &[], &Vec::from_iter(&linked)) {
            let field = chain[chain.len() - 1];
            let is_left = left_to_functions.iter().any(|left| std::ptr::eq(*left, field));
            let change = if is_left && conversion.functions.is_some() {
                Change::Computed
            } else {
                Change::Dropped { was_required: chain.len() == 1 && is_required(field) }
            };
            let old = chain
                .iter()
                .filter_map(|field| field.wire_name())
                .fold(paths[0].clone(), |path, name| path.field(name));
            self.found.push(Difference { old: Some(old), new: None, change, origin: field.origin });
        }
        let is_linked = |id: &FieldId| links.iter().any(|link| link.new == *id);
        for (id, field) in declarations.serialized_fields(conversion.new).filter(|(id, _)| !is_linked(id)) {
            let change = if conversion.functions.is_some() { Change::Computed } else { Change::Added };
            self.found.push(Difference {
                old: None,
                new: Some(self.below(&paths[1], &[id])),
                change,
                origin: field.origin,
            });
        }
    }

    fn compare_enums(&mut self, conversion: &Conversion, links: &[VariantLink], paths: &Paths) {
        let [old, new] = [conversion.old, conversion.new].map(|id| &self.declarations[id]);
        if old.tagging() != new.tagging() {
            self.add_to_both(paths, Change::Reencoded, new.origin);
        }
        for link in links {
            let (was, is) = (&old.variants()[link.old], &new.variants()[link.new]);
            if was.wire != is.wire {
                self.add_to_both(paths, Change::Variant([was.wire.clone(), is.wire.clone()]), is.origin);
            } else if !was.is_written_like(is) {
                self.add_to_both(paths, Change::Reencoded, is.origin);
            }
            let content = |item: &Item, variant: &Variant, path: &FieldPath| {
                let property = item.tagging().and_then(|tagging| variant.payload_property(tagging));
                property.map_or_else(|| path.clone(), |name| path.field(name))
            };
            let contents = [content(old, was, &paths[0]), content(new, is, &paths[1])];
            for ([old, new], carry) in link.fields(self.declarations, conversion) {
                self.compare_fields([&[old], &[new]], carry, &contents);
            }
        }
        for (side, item) in [old, new].into_iter().enumerate() {
            let is_linked = |index| links.iter().any(|link| [link.old, link.new][side] == index);
            let unlinked = item.variants().iter().enumerate().filter(|(index, _)| !is_linked(*index));
            for (_, variant) in unlinked.filter(|(_, variant)| variant.wire.is_some()) {
                let names = [0, 1].map(|position| variant.wire.clone().filter(|_| position == side));
                self.add_to_both(paths, Change::Variant(names), variant.origin);
            }
        }
    }

    fn compare_fields(&mut self, chains: [&[FieldId]; 2], carry: &Carry, parents: &Paths) {
        let [old, new]: [&Field; 2] = chains.map(|chain| &self.declarations[chain[chain.len() - 1]]);
        let paths = [0, 1].map(|side| self.below(&parents[side], chains[side]));
        if self.below(&FieldPath::default(), chains[0]) != self.below(&FieldPath::default(), chains[1]) {
            self.add_to_both(&paths, Change::Moved, new.origin);
        }
        if !encode_alike(&old.ty, &new.ty) {
            self.add_to_both(&paths, Change::Reencoded, new.origin);
        }
        self.compare_values([&old.ty, &new.ty], carry, &paths);
    }

    fn compare_values(&mut self, types: [&Type; 2], carry: &Carry, paths: &Paths) {
        let mut compare_elements = |types: [Option<&Type>; 2], carry| {
            if let [Some(old), Some(new)] = types {
                self.compare_values([old, new], carry, &paths.each_ref().map(FieldPath::elements));
            }
        };
        match carry {
            Carry::Same => {}
            Carry::Items(carry) => compare_elements(types.map(Type::element), carry),
            Carry::Entries { key, value } => {
                compare_elements(types.map(Type::key), key);
                compare_elements(types.map(Type::element), value);
            }
            Carry::Optional(carry) | Carry::Pointed(carry) => self.compare_values(types, carry, paths),
            Carry::Converted => {
                for pair in carry.converted_items(types) {
                    self.compare_types(pair, paths);
                }
            }
        }
    }

    /// Returns the wire path of the field at the end of `chain`.
    fn below(&self, parent: &FieldPath, chain: &[FieldId]) -> FieldPath {
        let has_name = |id: &&FieldId| self.declarations[id.item].body_at(id.variant).style != Style::Newtype;
        let names = chain.iter().filter(has_name).filter_map(|id| self.declarations[*id].wire_name());
        names.fold(parent.clone(), |path, name| path.field(name))
    }

    fn add_to_both(&mut self, paths: &Paths, change: Change, origin: Origin) {
        let [old, new] = paths.clone().map(Some);
        self.found.push(Difference { old, new, change, origin });
    }
}
