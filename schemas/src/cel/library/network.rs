//! IP addresses and networks.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{NETWORKS, Price, Table};
use crate::cel::eval::{Fault, Outcome, Value};
use crate::go_text::quote;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::cel) struct Cidr {
    address: IpAddr,
    pub prefix_length: u32,
}

pub(super) fn declare(table: &mut Table) {
    table.since = NETWORKS;
    table.function("ip(string) -> IP", Price::Scan, |args| parse_ip(args[0].text()?).map(Value::Ip));
    table.function("isIP(string) -> bool", Price::Scan, |args| Ok(parse_ip(args[0].text()?).is_ok().into()));
    table.function("ip.isCanonical(string) -> bool", Price::ScanTwice, |args| {
        Ok((parse_ip(args[0].text()?)?.to_string() == args[0].text()?).into())
    });
    table.function("string(IP) -> string", Price::Unit, |args| Ok(Value::string(args[0].ip()?.to_string())));
    table.method("IP.family() -> int", Price::Unit, |args| Ok(Value::Int(if args[0].ip()?.is_ipv4() { 4 } else { 6 })));
    table.method("IP.isUnspecified() -> bool", Price::Unit, |args| test(args, IpAddr::is_unspecified));
    table.method("IP.isLoopback() -> bool", Price::Unit, |args| test(args, IpAddr::is_loopback));
    table.method("IP.isLinkLocalMulticast() -> bool", Price::Unit, |args| test(args, is_link_local_multicast));
    table.method("IP.isLinkLocalUnicast() -> bool", Price::Unit, |args| test(args, is_link_local_unicast));
    table.method("IP.isGlobalUnicast() -> bool", Price::Unit, |args| test(args, is_global_unicast));

    table.function("cidr(string) -> CIDR", Price::Scan, |args| Cidr::parse(args[0].text()?).map(Value::Cidr));
    table.function("isCIDR(string) -> bool", Price::Scan, |args| Ok(Cidr::parse(args[0].text()?).is_ok().into()));
    table.function("string(CIDR) -> string", Price::Unit, |args| {
        args[0].cidr().map(|cidr| Value::string(format!("{}/{}", cidr.address, cidr.prefix_length)))
    });
    table.method("CIDR.ip() -> IP", Price::Unit, |args| Ok(Value::Ip(args[0].cidr()?.address)));
    table
        .method("CIDR.prefixLength() -> int", Price::Unit, |args| Ok(Value::Int(args[0].cidr()?.prefix_length.into())));
    table.method("CIDR.masked() -> CIDR", Price::Unit, |args| Ok(Value::Cidr(args[0].cidr()?.masked())));
    for ty in ["string", "IP"] {
        table.method(&format!("CIDR.containsIP({ty}) -> bool"), Price::Contain { network: false }, |args| {
            let address = args[1].ip().copied().or_else(|_| parse_ip(args[1].text()?))?;
            Ok(args[0].cidr()?.contains(address).into())
        });
    }
    for ty in ["string", "CIDR"] {
        table.method(&format!("CIDR.containsCIDR({ty}) -> bool"), Price::Contain { network: true }, |args| {
            let (outer, inner) = (args[0].cidr()?, args[1].cidr().copied().or_else(|_| Cidr::parse(args[1].text()?))?);
            Ok((outer.prefix_length <= inner.prefix_length && outer.contains(inner.address)).into())
        });
    }
}

impl Cidr {
    fn parse(text: &str) -> Result<Self, Fault> {
        let read = || {
            let (address, length) = text.rsplit_once('/')?;
            let (address, prefix_length) = (parse_ip(address).ok()?, length.parse::<u32>().ok()?);
            let bits = if address.is_ipv4() { 32 } else { 128 };
            (prefix_length.to_string() == length && prefix_length <= bits).then_some(Self { address, prefix_length })
        };
        read()
            .ok_or_else(|| format!("network address parse error during conversion from string: {}", quote(text)).into())
    }

    fn masked(self) -> Self {
        let address = match self.address {
            IpAddr::V4(address) => (address & Ipv4Addr::from(!u32::MAX.unbounded_shr(self.prefix_length))).into(),
            IpAddr::V6(address) => (address & Ipv6Addr::from(!u128::MAX.unbounded_shr(self.prefix_length))).into(),
        };
        Self { address, ..self }
    }

    fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}

fn parse_ip(text: &str) -> Result<IpAddr, Fault> {
    match text.parse::<IpAddr>() {
        Ok(address) if address == address.to_canonical() => Ok(address),
        Ok(_) => Err(format!("IPv4-mapped IPv6 address {} is not allowed", quote(text)).into()),
        Err(_) => Err(format!("IP Address {} parse error during conversion from string", quote(text)).into()),
    }
}

fn test<'a>(args: &[Value<'a>], holds: fn(&IpAddr) -> bool) -> Outcome<'a> {
    Ok(holds(args[0].ip()?).into())
}

fn is_link_local_multicast(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => matches!(address.octets(), [224, 0, 0, _]),
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

fn is_link_local_unicast(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

/// Private addresses count too.
fn is_global_unicast(address: &IpAddr) -> bool {
    let special = [IpAddr::is_unspecified, IpAddr::is_loopback, IpAddr::is_multicast, is_link_local_unicast];
    *address != Ipv4Addr::BROADCAST && !special.iter().any(|holds| holds(address))
}
