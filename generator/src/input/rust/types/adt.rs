//! Reads a struct or an enum as serde does.

use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenTree};
use quote::ToTokens;
use serde_derive_internals::{Ctxt, Derive, ast, attr};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Attribute, DeriveInput, ExprPath, Token};

use super::core::CoreFacts;
use super::{Scope, Ty, Types, parameter_names, serde_keys};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::rust::kube;
use crate::input::rust::names::Def;
use crate::input::rust::syntax::{self, ItemKind, last_name, named};
use crate::model::declared::{Style, Tagging};

/// The derives that generate a schema from the fields.
pub const SCHEMA_DERIVES: [&str; 4] = ["Api", "JsonSchema", "KubeSchema", "CELSchema"];

pub struct Adt {
    pub attrs: Vec<Attribute>,
    pub generics: syn::Generics,
    /// The last segments of the derived traits.
    pub derives: Vec<String>,
    /// How an enum is tagged; `None` for a struct.
    pub tagging: Option<Tagging>,
    /// The variants of an enum. A struct has exactly one.
    pub variants: Vec<SerdeVariant>,
    pub default: SerdeDefault,
    /// The type of `from` or `try_from`.
    pub deserialized_from: Option<syn::Type>,
    /// The type of `into`.
    pub serialized_into: Option<syn::Type>,
    pub is_transparent: bool,
    pub denies_unknown_fields: bool,
    /// See [`crate::model::declared::Item::constants`].
    pub constants: Vec<(String, String)>,
    pub core_name: Option<String>,
}

pub struct SerdeVariant {
    pub ident: Ident,
    pub attrs: Vec<Attribute>,
    pub names: WireNames,
    pub style: Style,
    pub fields: Vec<SerdeField>,
    pub discriminant: Option<syn::Expr>,
    pub is_skipped: bool,
    pub is_other: bool,
    pub is_untagged: bool,
}

pub struct SerdeField {
    pub member: syn::Member,
    pub attrs: Vec<Attribute>,
    pub visibility: Vec<TokenTree>,
    pub ty: syn::Type,
    pub names: WireNames,
    pub default: SerdeDefault,
    pub is_flattened: bool,
    /// serde never deserializes the field, so the schema leaves it out.
    pub is_skipped: bool,
    pub skips_serializing: bool,
    pub skip_if: Option<ExprPath>,
    pub serialize_with: Option<ExprPath>,
    pub has_deserialize_with: bool,
}

#[derive(Default)]
pub struct WireNames {
    /// The serialized name if serde also accepts it as input, and otherwise the deserialized name.
    pub wire: String,
    pub serialized: String,
}

/// The `#[serde(default)]` attribute of a field or a struct.
pub enum SerdeDefault {
    None,
    Default,
    Function(ExprPath),
}

impl Types<'_> {
    pub fn adt(&self, def: &Def) -> Result<Rc<Adt>, Diagnostic> {
        let mut adts = self.adts.borrow_mut();
        let read = || self.read_adt(def).map(Rc::new).map_err(|error| self.program.files.syntax_error(&error));
        adts.entry(def.clone()).or_insert_with(read).clone()
    }

    /// Returns the definition of a [`Ty::Adt`], and the scope in which its fields are resolved.
    pub fn definition(&self, ty: &Ty) -> Result<(Rc<Adt>, Scope), Diagnostic> {
        let Ty::Adt(def, arguments) = ty else {
            return Err(Diagnostic::of(Code::UnreadableType, "expected a struct or an enum"));
        };
        let adt = self.adt(def)?;
        let generics = parameter_names(&adt.generics).zip(arguments.iter().cloned());
        let scope = Scope::of(def.module).with(generics.chain([("Self".to_owned(), ty.clone())]));
        Ok((adt, scope))
    }

    fn read_adt(&self, def: &Def) -> syn::Result<Adt> {
        let mut input: DeriveInput = syntax::parse(def.raw.tokens())?;
        self.program.krate(def.module).cfg.stripper().visit_derive_input_mut(&mut input);
        if def.raw.kind == ItemKind::Root {
            input = kube::root_struct(&input)?;
        }
        let core = self.add_core_attributes(def, &mut input);
        serde_keys::gather(&mut input)?;
        let errors = Ctxt::new();
        let container =
            ast::Container::from_ast(&errors, &input, Derive::Deserialize, &Ident::new("private", Span::call_site()));
        errors.check()?;
        let container = container.ok_or_else(|| syn::Error::new(input.ident.span(), "serde cannot read this type"))?;
        Ok(Adt::new(&container, self.derives(def, &input.attrs), core))
    }

    fn derives(&self, def: &Def, attrs: &[Attribute]) -> Vec<String> {
        let lists = named(attrs, "derive")
            .filter_map(|attr| attr.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated).ok());
        let name = |path: syn::Path| match path.get_ident() {
            Some(_) => self.program.imported_name(def.module, last_name(&path)),
            None => last_name(&path),
        };
        lists.flatten().map(name).collect()
    }
}

impl Adt {
    fn new(container: &ast::Container<'_>, derives: Vec<String>, core: Option<CoreFacts>) -> Self {
        let attrs = &container.attrs;
        let (core_name, mut constants) = core.map_or((None, Vec::new()), |core| (Some(core.name), core.constants));
        let (tagging, variants) = match &container.data {
            ast::Data::Enum(variants) => {
                (Some(tagging(attrs.tag())), variants.iter().map(SerdeVariant::of_enum).collect())
            }
            ast::Data::Struct(style, fields) => {
                if let attr::TagType::Internal { tag } = attrs.tag() {
                    constants.push((tag.clone(), attrs.name().serialize_name().value.clone()));
                }
                (None, vec![SerdeVariant::of_struct(container, *style, fields)])
            }
        };
        Self {
            attrs: container.original.attrs.clone(),
            generics: container.generics.clone(),
            derives,
            tagging,
            variants,
            default: SerdeDefault::new(attrs.default()),
            deserialized_from: attrs.type_from().or(attrs.type_try_from()).cloned(),
            serialized_into: attrs.type_into().cloned(),
            is_transparent: attrs.transparent(),
            denies_unknown_fields: attrs.deny_unknown_fields(),
            constants,
            core_name,
        }
    }

    pub fn derives_any(&self, traits: &[&str]) -> bool {
        self.derives.iter().any(|derived| traits.contains(&derived.as_str()))
    }

    pub fn variant_index(&self, name: &str) -> Option<usize> {
        self.tagging.as_ref()?;
        self.variants.iter().position(|variant| syntax::name_of(&variant.ident) == name)
    }
}

fn tagging(tag: &attr::TagType) -> Tagging {
    match tag {
        attr::TagType::External => Tagging::External,
        attr::TagType::Internal { tag } => Tagging::Internal { tag: tag.clone() },
        attr::TagType::Adjacent { tag, content } => Tagging::Adjacent { tag: tag.clone(), content: content.clone() },
        attr::TagType::None => Tagging::Untagged,
    }
}

impl SerdeVariant {
    fn plain(ident: &Ident, style: ast::Style, fields: &[ast::Field<'_>]) -> Self {
        Self {
            ident: ident.clone(),
            attrs: Vec::new(),
            names: WireNames::default(),
            style: match style {
                ast::Style::Struct => Style::Named,
                ast::Style::Tuple => Style::Tuple,
                ast::Style::Newtype => Style::Newtype,
                ast::Style::Unit => Style::Unit,
            },
            fields: fields.iter().map(SerdeField::new).collect(),
            discriminant: None,
            is_skipped: false,
            is_other: false,
            is_untagged: false,
        }
    }

    fn of_struct(container: &ast::Container<'_>, style: ast::Style, fields: &[ast::Field<'_>]) -> Self {
        let mut variant = Self::plain(&container.ident, style, fields);
        if container.attrs.transparent() {
            variant.style = Style::Newtype;
            for (field, read) in variant.fields.iter_mut().zip(fields) {
                field.is_skipped = !read.attrs.transparent();
            }
        }
        variant
    }

    fn of_enum(variant: &ast::Variant<'_>) -> Self {
        Self {
            attrs: variant.original.attrs.clone(),
            names: WireNames::new(variant.attrs.name(), variant.attrs.aliases()),
            discriminant: variant.original.discriminant.as_ref().map(|(_, expr)| expr.clone()),
            is_skipped: variant.attrs.skip_deserializing(),
            is_other: variant.attrs.other(),
            is_untagged: variant.attrs.untagged(),
            ..Self::plain(&variant.ident, variant.style, &variant.fields)
        }
    }

    pub fn field_index(&self, member: &syn::Member) -> Option<usize> {
        self.fields.iter().position(|field| match (&field.member, member) {
            (syn::Member::Named(own), syn::Member::Named(other)) => syntax::name_of(own) == syntax::name_of(other),
            (own, other) => own == other,
        })
    }
}

impl SerdeField {
    fn new(field: &ast::Field<'_>) -> Self {
        let attrs = &field.attrs;
        Self {
            member: field.member.clone(),
            attrs: field.original.attrs.clone(),
            visibility: field.original.vis.to_token_stream().into_iter().collect(),
            ty: field.ty.clone(),
            names: WireNames::new(attrs.name(), attrs.aliases()),
            default: SerdeDefault::new(attrs.default()),
            is_flattened: attrs.flatten(),
            is_skipped: attrs.skip_deserializing(),
            skips_serializing: attrs.skip_serializing(),
            skip_if: attrs.skip_serializing_if().cloned(),
            serialize_with: attrs.serialize_with().cloned(),
            has_deserialize_with: attrs.deserialize_with().is_some() || serde_keys::read_as(field.original).is_some(),
        }
    }

    /// Returns the span of the field's name, or of its type if it has no name.
    pub fn span(&self) -> Span {
        match &self.member {
            syn::Member::Named(ident) => ident.span(),
            syn::Member::Unnamed(_) => syn::spanned::Spanned::span(&self.ty),
        }
    }
}

impl WireNames {
    fn new(
        names: &serde_derive_internals::name::MultiName,
        aliases: &std::collections::BTreeSet<serde_derive_internals::name::Name>,
    ) -> Self {
        let written = names.serialize_name();
        let wire = if aliases.contains(written) { written } else { names.deserialize_name() };
        Self { wire: wire.value.clone(), serialized: written.value.clone() }
    }
}

impl SerdeDefault {
    fn new(default: &attr::Default) -> Self {
        match default {
            attr::Default::None => Self::None,
            attr::Default::Default => Self::Default,
            attr::Default::Path(function) => Self::Function(function.clone()),
        }
    }
}
