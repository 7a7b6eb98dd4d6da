//! Lists the functions of pointers, durations, addresses, and the library types that are written as text.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use super::numbers::integer;
use super::{Call, or_panic};
use crate::input::rust::eval::error::Evaluated;
use crate::input::rust::eval::value::Value;

functions! { |call|
    "Box Rc Arc Cell" {
        "new" "fn(T) -> Self" => call.value(0);
    }
    "Box Rc Arc Cow" {
        "as_ref" "fn(&Self) -> &T" => call.value(0);
    }
    "pointer" {
        "deref" "fn(&Self) -> &T" => call.value(0);
    }
    "Box" {
        "as_mut" "fn(&mut Self) -> &mut T" => call.value(0);
        "into_string" "fn(Self) -> String" => call.value(0);
    }
    "Cow" {
        "Borrowed" "fn(&T) -> Self" => call.value(0);
        "Owned" "fn(O) -> Self where Owned<T, O>" => call.value(0);
        "into_owned" "fn(Self) -> O where Owned<T, O>" => call.value(0);
    }
    "Lazy" {
        "new" "fn(fn() -> T) -> Self" => call.pure(0, [])?;
        "force" "fn(&Lazy<T>) -> &T" => call.value(0);
    }
    "ordered_float" {
        "OrderedFloat" "fn(U) -> OrderedFloat<U>" => call.value(0);
    }
    "Duration" {
        "ZERO" "Self" => Value::Duration(Duration::ZERO);
        "MAX" "Self" => Value::Duration(Duration::MAX);
        "new" "fn(u64, u32) -> Self" => {
            let (seconds, rest) = (Duration::from_secs(whole(call, 0)?), Duration::from_nanos(whole(call, 1)?));
            Value::Duration(or_panic(seconds.checked_add(rest))?)
        };
        "from_nanos from_micros from_millis from_secs from_mins from_hours" "fn(u64) -> Self" =>
            Value::Duration(or_panic(duration(call.name, whole(call, 0)?))?);
        "from_secs_f64" "fn(f64) -> Self" =>
            Value::Duration(or_panic(Duration::try_from_secs_f64(call[0].float()?).ok())?);
        "from_secs_f32" "fn(f32) -> Self" =>
            Value::Duration(or_panic(Duration::try_from_secs_f64(call[0].float()?).ok())?);
        "as_secs" "fn(&Self) -> u64" => integer(call.result, call[0].duration()?.as_secs().into())?;
        "as_millis" "fn(&Self) -> u128" => integer(call.result, call[0].duration()?.as_millis().cast_signed())?;
        "as_micros" "fn(&Self) -> u128" => integer(call.result, call[0].duration()?.as_micros().cast_signed())?;
        "as_nanos" "fn(&Self) -> u128" => integer(call.result, call[0].duration()?.as_nanos().cast_signed())?;
        "subsec_millis" "fn(&Self) -> u32" => integer(call.result, call[0].duration()?.subsec_millis().into())?;
        "subsec_nanos" "fn(&Self) -> u32" => integer(call.result, call[0].duration()?.subsec_nanos().into())?;
        "as_secs_f64" "fn(&Self) -> f64" => Value::F64(call[0].duration()?.as_secs_f64());
        "as_secs_f32" "fn(&Self) -> f32" => Value::F32(call[0].duration()?.as_secs_f32());
        "is_zero" "fn(&Self) -> bool" => call[0].duration()?.is_zero();
        "saturating_sub" "fn(Self, Self) -> Self" =>
            Value::Duration(call[0].duration()?.saturating_sub(call[1].duration()?));
        "checked_sub" "fn(Self, Self) -> Option<Self>" =>
            call[0].duration()?.checked_sub(call[1].duration()?).map(Value::Duration);
    }
    "IpAddr" {
        "V4" "fn(Ipv4Addr) -> Self" => call.value(0);
        "V6" "fn(Ipv6Addr) -> Self" => call.value(0);
    }
    "Ipv4Addr" {
        "LOCALHOST" "Self" => Value::Ip(Ipv4Addr::LOCALHOST.into());
        "UNSPECIFIED" "Self" => Value::Ip(Ipv4Addr::UNSPECIFIED.into());
        "new" "fn(u8, u8, u8, u8) -> Self" => call.parse(&dotted(call)?, call.owner)?.child(0)?;
    }
    "Ipv6Addr" {
        "LOCALHOST" "Self" => Value::Ip(Ipv6Addr::LOCALHOST.into());
        "UNSPECIFIED" "Self" => Value::Ip(Ipv6Addr::UNSPECIFIED.into());
    }
    "SocketAddr" {
        "new" "fn(IpAddr, u16) -> Self" => match &call[0] {
            Value::Ip(address) => Value::Printed(SocketAddr::new(*address, whole(call, 1)? as u16).to_string().into()),
            other => return Err(other.is_not("an address")),
        };
    }
    "semver::Version" {
        "new" "fn(u64, u64, u64) -> Self" => Value::Printed(dotted(call)?.into());
    }
    "url::Url semver::Version semver::VersionReq" {
        "parse" "fn(&str) -> Result<Self, Error>" => call.parse(call[0].text()?, call.owner)?;
    }
    "uuid::Uuid" {
        "parse_str try_parse" "fn(&str) -> Result<Self, Error>" => call.parse(call[0].text()?, call.owner)?;
        "nil" "fn() -> Self" => call.default_of(call.owner)?;
    }
    "regex::Regex" {
        "new" "fn(&str) -> Result<Self, Error>" => call.parse(call[0].text()?, call.owner)?;
    }
    "regex::Regex url::Url" {
        "as_str" "fn(&Self) -> &str" => call.display(&call[0], call.owner)?;
    }
    "chrono::DateTime jiff::Timestamp" {
        "UNIX_EPOCH" "Self" => call.default_of(call.owner)?;
    }
}

fn whole(call: &Call<'_>, index: usize) -> Evaluated<u64> {
    Ok(call[index].integer()?.value as u64)
}

/// Joins the arguments, which are integers, with dots.
fn dotted(call: &Call<'_>) -> Evaluated<String> {
    let parts = call.arguments.iter().map(|part| Ok(part.integer()?.value.to_string()));
    Ok(parts.collect::<Evaluated<Vec<_>>>()?.join("."))
}

fn duration(constructor: &str, count: u64) -> Option<Duration> {
    Some(match constructor {
        "from_nanos" => Duration::from_nanos(count),
        "from_micros" => Duration::from_micros(count),
        "from_millis" => Duration::from_millis(count),
        "from_secs" => Duration::from_secs(count),
        "from_mins" => Duration::from_secs(count.checked_mul(60)?),
        _ => Duration::from_secs(count.checked_mul(3600)?),
    })
}
