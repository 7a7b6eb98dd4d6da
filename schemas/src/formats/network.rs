//! The formats of network addresses and host names.

use std::net::Ipv6Addr;

use super::{is_hex, is_like};

/// Accepts any address with a dot in it, even `::1.2.3.4`.
pub fn is_ipv4(text: &str) -> bool {
    text.contains('.') && address_bits(text).is_some()
}

pub fn is_cidr(text: &str) -> bool {
    let Some((address, prefix)) = text.split_once('/') else { return false };
    address_bits(address).zip(decimal(prefix)).is_some_and(|(bits, prefix)| prefix <= bits)
}

/// Returns the width of an IP address, in which numbers may have leading zeros.
fn address_bits(text: &str) -> Option<u32> {
    let is_dotted = |text: &str| {
        text.split('.').count() == 4 && text.split('.').all(|part| decimal(part).is_some_and(|part| part < 256))
    };
    if is_dotted(text) {
        return Some(32);
    }
    // Rust refuses leading zeros. Only the form matters here, so a group that has them is swapped for one without.
    let canonical = |group| match group {
        _ if is_dotted(group) => "0.0.0.0",
        _ if group.len() > 4 && is_hex(group) && group.trim_start_matches('0').len() <= 4 => "0",
        _ => group,
    };
    text.split(':').map(canonical).collect::<Vec<_>>().join(":").parse::<Ipv6Addr>().ok().map(|_| 128)
}

fn decimal(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Accepts an address of six, eight or twenty bytes.
pub fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| group.len() == width && is_hex(group))
            && [12, 16, 40].contains(&(text.split(separator).count() * width))
    })
}

/// A name without dots may have a dash only as its second character; a name with dots ends in two or more letters.
pub fn is_hostname(text: &str) -> bool {
    let is_label = |label| is_like!(label, r"^[0-9\p{S}\p{L}]([-0-9\p{S}\p{L}]*[0-9\p{S}\p{L}])?$");
    let is_well_formed = match text.rsplit_once('.') {
        None => is_like!(text, r"^[0-9\p{S}\p{L}]-?[0-9\p{S}\p{L}]*$"),
        Some((labels, top)) => labels.split('.').all(is_label) && is_like!(top, r"^\p{L}{2,}$"),
    };
    is_well_formed && text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)
}
