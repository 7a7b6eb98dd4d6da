//! Tests that a value comes back whole from the other version. They run with the tests of the user's crate.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Module;
use super::sample::{Sampler, Wanted};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Carry, Conversion, Field, FieldId, ItemId, Links, Missing, unaccounted, wire_path};

impl Module<'_> {
    pub(super) fn round_trips(&mut self, conversions: &[&Conversion]) -> Option<TokenStream> {
        let of_types = conversions.iter().filter(|conversion| conversion.kinds.is_none());
        let tests: TokenStream = of_types.filter_map(|conversion| self.round_trip(conversion)).collect();
        let runtime = &self.runtime;
        (!tests.is_empty()).then(|| {
            quote! {
                #[cfg(test)]
                mod round_trips {
                    use #runtime::ConvertsFrom;
                    use super::*;
                    #tests
                }
            }
        })
    }

    fn round_trip(&mut self, conversion: &Conversion) -> Option<TokenStream> {
        let Links::Fields(links) = &conversion.links else { return None };
        let (old, new) = (self.name(conversion.old)?, self.name(conversion.new)?);
        // A nested conversion has tests of its own, and may drop fields.
        let carried = links.iter().filter(|link| link.carry == Carry::Same);
        let (old_paths, new_paths): (Vec<_>, Vec<_>) = carried.map(|link| (link.old.clone(), vec![link.new])).unzip();
        let converts = quote!(<#new as ConvertsFrom<#old>>);
        let directions = [
            (&old, &new, conversion.old, quote!(convert_from), old_paths),
            (&new, &old, conversion.new, quote!(convert_back), new_paths),
        ];
        let tests = directions.into_iter().filter_map(|(from, to, id, method, carried)| {
            let (sample, may_be_lost) = self.sample(conversion, id, &carried)?;
            let name = format_ident!("{}", format!("{from}SurvivesAs{to}").to_snake_case());
            Some(quote! {
                #[test]
                fn #name() {
                    let sample: #from = decoded(#sample);
                    #converts::#method(&sample).assert_dropped_only(&[#(#may_be_lost),*]);
                }
            })
        });
        Some(tests.collect())
    }

    /// A value with all that must survive, and the paths of what else it cannot do without.
    fn sample(
        &self,
        conversion: &Conversion,
        id: ItemId,
        carried: &[Vec<FieldId>],
    ) -> Option<(TokenStream, Vec<String>)> {
        let item = &self.declarations[id];
        let mut kept: Vec<_> = carried.iter().map(|chain| self.declarations.fields(chain)).collect();
        if conversion.functions.is_some() {
            // An example is the one value that a hand-written function is known to understand.
            for (field_id, field) in self.declarations.serialized_fields(id) {
                if field.markers.constraints.example.is_some() && conversion.left_to_functions.contains(&field_id) {
                    kept.push(vec![field]);
                }
            }
        }
        let wanted = Wanted::Along(kept.iter().map(Vec::as_slice).collect());
        let Some(sample) = Sampler::new(self.declarations).item(item, &wanted) else {
            let message = format!("no value of `{}` is known, so its conversion gets no round-trip test", item.name);
            let warning = Diagnostic::warning("no-round-trip-test", message).at(conversion.origin);
            self.diagnostics
                .push(warning.help("put `#[crd(example = ..)]` on its required fields that have hand-written schemas"));
            return None;
        };
        let others = unaccounted(self.declarations, item, &[], &kept.iter().collect::<Vec<_>>());
        let is_set = |path: &&Vec<&Field>| path.last().is_some_and(|field| !matches!(field.missing, Missing::Unset));
        let may_be_lost = others.iter().filter(is_set).map(|path| wire_path(path).into()).collect();
        Some((super::crds::string(&format!("{sample:#}")), may_be_lost))
    }
}
