//! Functions of IP addresses and networks.

use std::net::{IpAddr, Ipv4Addr};

use super::{FunctionTable, Run};
use crate::cel::call_cost::CallCost;
use crate::cel::value::{Cidr, EvalResult, Value, parse_ip};
use crate::release::Server;
use crate::release::changes::{INNER_NETWORKS, NETWORKS};

pub(super) fn declare(table: &mut FunctionTable) {
    table.since = NETWORKS;
    table.function("ip(string) -> IP", CallCost::Scan, |args| parse_ip(args[0].text()?).map(Value::Ip));
    table.function("isIP(string) -> bool", CallCost::Scan, |args| Ok(parse_ip(args[0].text()?).is_ok().into()));
    table.function("ip.isCanonical(string) -> bool", CallCost::ScanTwice, |args| {
        Ok((parse_ip(args[0].text()?)?.to_string() == args[0].text()?).into())
    });
    table.function("string(IP) -> string", CallCost::Unit, |args| Ok(Value::string(args[0].ip()?.to_string())));
    table.method("IP.family() -> int", CallCost::Unit, |args| {
        Ok(Value::Int(if args[0].ip()?.is_ipv4() { 4 } else { 6 }))
    });
    table.method("IP.isUnspecified() -> bool", CallCost::Unit, |args| test(args, IpAddr::is_unspecified));
    table.method("IP.isLoopback() -> bool", CallCost::Unit, |args| test(args, IpAddr::is_loopback));
    table.method("IP.isLinkLocalMulticast() -> bool", CallCost::Unit, |args| test(args, is_link_local_multicast));
    table.method("IP.isLinkLocalUnicast() -> bool", CallCost::Unit, |args| test(args, is_link_local_unicast));
    table.method("IP.isGlobalUnicast() -> bool", CallCost::Unit, |args| test(args, is_global_unicast));

    table.function("cidr(string) -> CIDR", CallCost::Scan, |args| Cidr::parse(args[0].text()?).map(Value::Cidr));
    table.function("isCIDR(string) -> bool", CallCost::Scan, |args| Ok(Cidr::parse(args[0].text()?).is_ok().into()));
    table.function("string(CIDR) -> string", CallCost::Unit, |args| {
        args[0].cidr().map(|cidr| Value::string(format!("{}/{}", cidr.address, cidr.prefix_length)))
    });
    table.method("CIDR.ip() -> IP", CallCost::Unit, |args| Ok(Value::Ip(args[0].cidr()?.address)));
    table.method("CIDR.prefixLength() -> int", CallCost::Unit, |args| {
        Ok(Value::Int(args[0].cidr()?.prefix_length.into()))
    });
    table.method("CIDR.masked() -> CIDR", CallCost::Unit, |args| Ok(Value::Cidr(args[0].cidr()?.masked())));
    for ty in ["string", "IP"] {
        table.method(&format!("CIDR.containsIP({ty}) -> bool"), CallCost::Contain { network: false }, |args| {
            let address = args[1].ip().copied().or_else(|_| parse_ip(args[1].text()?))?;
            Ok(args[0].cidr()?.contains(address).into())
        });
    }
    for ty in ["string", "CIDR"] {
        let signature = format!("CIDR.containsCIDR({ty}) -> bool");
        table.add(&signature, true, CallCost::Contain { network: true }, Run::ByRelease(contains_cidr));
    }
}

fn contains_cidr<'a>(args: &[Value<'a>], server: &Server) -> EvalResult<'a> {
    let (outer, inner) = (args[0].cidr()?, args[1].cidr().copied().or_else(|_| Cidr::parse(args[1].text()?))?);
    let is_inside = outer.prefix_length <= inner.prefix_length && outer.contains(inner.address);
    Ok((is_inside && (inner.address == outer.masked().address || server.has(INNER_NETWORKS))).into())
}

fn test<'a>(args: &[Value<'a>], holds: fn(&IpAddr) -> bool) -> EvalResult<'a> {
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
