use proc_macro2::Span;
use syn::Ident;

/// A name in a marker, written as an identifier or a string.
#[derive(Clone, Debug)]
pub struct Word {
    /// The name, without `r#` or quotes.
    pub text: String,
    /// Whether the name is a string literal, which rustc does not resolve.
    pub quoted: bool,
    pub span: Span,
}

impl Word {
    /// Returns the name as an identifier, unless it is quoted.
    pub fn ident(&self) -> Option<Ident> {
        if self.quoted {
            return None;
        }
        let parse = |text: &str| syn::parse_str::<Ident>(text).ok();
        let mut ident = parse(&self.text).or_else(|| parse(&format!("r#{}", self.text)))?;
        ident.set_span(self.span);
        Some(ident)
    }
}
