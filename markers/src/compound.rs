//! The parsers of markers that are more than one value.

use proc_macro2::Span;
use syn::{Expr, ExprLit, Lit, LitStr, Path, UnOp};

use crate::argument::{Argument, Form, Options};
use crate::error::{Error, Result};
use crate::field_path::FieldPath;
use crate::marker::{ConvertsFrom, ExternalDocs, Keyword, Meaning, Mirrors, Rule, Service, Takes, Terraform, Webhook};
use crate::word::Word;

/// A literal of the wrong type is refused here, because rustc would blame the code that the derive writes.
pub(crate) fn keyword(marker: &Argument, keyword: Keyword) -> Result<Meaning> {
    let expr = marker.expr()?;
    let (negative, operand) = if let Expr::Unary(unary) = &expr
        && matches!(unary.op, UnOp::Neg(_))
    {
        (true, &*unary.expr)
    } else {
        (false, &expr)
    };
    if let Expr::Lit(ExprLit { lit, .. }) = operand {
        let (fits, wanted) = match keyword.takes() {
            Takes::Number => (matches!(lit, Lit::Int(_) | Lit::Float(_)), "a number"),
            Takes::Count => (matches!(lit, Lit::Int(_)) && !negative, "a non-negative integer"),
            Takes::Text => (matches!(lit, Lit::Str(_)) && !negative, "a string"),
        };
        if !fits {
            return Err(Error::new(lit.span(), format!("`{}` takes {wanted}", marker.name)));
        }
    }
    Ok(Meaning::Keyword(keyword, Box::new(expr)))
}

pub(crate) fn values(marker: &Argument) -> Result<Meaning> {
    marker.list()?.iter().map(|value| value.parse("a value")).collect::<Result<_>>().map(Meaning::Values)
}

pub(crate) fn field_path(path: LitStr) -> Result<LitStr> {
    check_field_path(&path.value(), path.span())?;
    Ok(path)
}

/// A wire name can hold any character, so the rest of a path can only be checked against the type.
fn check_field_path(text: &str, span: Span) -> Result<()> {
    if FieldPath::parse(text).has_field() { Ok(()) } else { Err(Error::new(span, "this path names no field")) }
}

pub(crate) fn immutable(marker: &Argument) -> Result<Meaning> {
    let once_set = match marker.form {
        Form::Bare => false,
        Form::Value(_) => return Err(marker.error("takes no value")),
        Form::List(_) => Options::parse(marker.list()?, &["once_set"])?.flag("once_set")?,
    };
    Ok(Meaning::Immutable { once_set })
}

pub(crate) fn rule(marker: &Argument) -> Result<Meaning> {
    let (first, rest) = marker.split_first()?;
    let rule = first.parse("the rule, as a string")?;
    if matches!(rule, Expr::Assign(_)) {
        return Err(Error::new(first.span, "the rule comes first, with no name"));
    }
    let known = ["message", "message_expression", "reason", "field_path", "optional_old_self", "gate"];
    let options = Options::parse(rest, &known)?;
    Ok(Meaning::Rule(Box::new(Rule {
        rule,
        message: options.get("message", Argument::expr)?,
        message_expression: options.get("message_expression", Argument::expr)?,
        reason: options.get("reason", Argument::expr)?,
        field_path: options.get("field_path", Argument::expr)?,
        optional_old_self: options.flag("optional_old_self")?,
        gate: options.get("gate", Argument::string)?,
    })))
}

pub(crate) fn external_docs(marker: &Argument) -> Result<Meaning> {
    let docs = if let Form::Value(_) = marker.form {
        ExternalDocs { url: Some(marker.expr()?), description: None }
    } else {
        let options = Options::parse(marker.list()?, &["url", "description"])?;
        ExternalDocs {
            url: options.get("url", Argument::expr)?,
            description: options.get("description", Argument::expr)?,
        }
    };
    Ok(Meaning::ExternalDocs(Box::new(docs)))
}

pub(crate) fn mirrors(marker: &Argument) -> Result<Meaning> {
    let (source, rest) = marker.split_first()?;
    let source = source.parse("a type")?;
    let except = Options::parse(rest, &["except"])?.get("except", Argument::words)?.unwrap_or_default();
    Ok(Meaning::Mirrors(Box::new(Mirrors { source, except })))
}

pub(crate) fn converts_from(marker: &Argument) -> Result<Meaning> {
    let (source, rest) = marker.split_first()?;
    let source = source.parse("a type")?;
    let options = Options::parse(rest, &["dropped", "with", "back"])?;
    let function = |option: &Argument| option.value()?.parse::<Path>("the path of a function, without quotes");
    let dropped = options.get("dropped", Argument::words)?.unwrap_or_default();
    for path in &dropped {
        check_field_path(&path.text, path.span)?;
    }
    Ok(Meaning::ConvertsFrom(Box::new(ConvertsFrom {
        source,
        dropped,
        with: options.get("with", function)?,
        back: options.get("back", function)?,
    })))
}

pub(crate) fn terraform(marker: &Argument) -> Result<Meaning> {
    let options = Options::parse(marker.list()?, &["name", "sensitive", "computed", "json", "skip"])?;
    Ok(Meaning::Terraform(Terraform {
        name: options.get("name", Argument::string)?,
        sensitive: options.flag("sensitive")?,
        computed: options.flag("computed")?,
        json: options.flag("json")?,
        skip: options.flag("skip")?,
    }))
}

pub(crate) fn conversion_webhook(marker: &Argument) -> Result<Meaning> {
    let options = Options::parse(marker.list()?, &["service", "url", "ca_bundle", "review_versions"])?;
    let default_versions = || vec![Word { text: "v1".into(), quoted: true, span: marker.span }];
    let webhook = Webhook {
        service: options.get("service", service)?,
        url: options.get("url", Argument::expr)?,
        ca_bundle: options.get("ca_bundle", Argument::expr)?,
        review_versions: options.get("review_versions", Argument::words)?.unwrap_or_else(default_versions),
    };
    if webhook.service.is_some() == webhook.url.is_some() {
        return Err(marker.error("needs exactly one of `service` and `url`"));
    }
    Ok(Meaning::ConversionWebhook(Box::new(webhook)))
}

fn service(option: &Argument) -> Result<Service> {
    let options = Options::parse(option.list()?, &["namespace", "name", "path", "port"])?;
    let required = |name| options.get(name, Argument::expr)?.ok_or_else(|| option.error(&format!("needs a `{name}`")));
    Ok(Service {
        namespace: required("namespace")?,
        name: required("name")?,
        path: options.get("path", Argument::expr)?,
        port: options.get("port", Argument::expr)?,
    })
}
