//! IP addresses and networks.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::EvalError;
use crate::go_text::quote;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::cel) struct Cidr {
    pub address: IpAddr,
    pub prefix_length: u32,
}

impl Cidr {
    pub fn parse(text: &str) -> Result<Self, EvalError> {
        let read = || {
            let (address, length) = text.rsplit_once('/')?;
            let (address, prefix_length) = (parse_ip(address).ok()?, length.parse::<u32>().ok()?);
            let bits = if address.is_ipv4() { 32 } else { 128 };
            (prefix_length.to_string() == length && prefix_length <= bits).then_some(Self { address, prefix_length })
        };
        read()
            .ok_or_else(|| format!("network address parse error during conversion from string: {}", quote(text)).into())
    }

    pub fn masked(self) -> Self {
        let address = match self.address {
            IpAddr::V4(address) => (address & Ipv4Addr::from(!u32::MAX.unbounded_shr(self.prefix_length))).into(),
            IpAddr::V6(address) => (address & Ipv6Addr::from(!u128::MAX.unbounded_shr(self.prefix_length))).into(),
        };
        Self { address, ..self }
    }

    pub fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}

pub(in crate::cel) fn parse_ip(text: &str) -> Result<IpAddr, EvalError> {
    match text.parse::<IpAddr>() {
        Ok(address) if address == address.to_canonical() => Ok(address),
        Ok(_) => Err(format!("IPv4-mapped IPv6 address {} is not allowed", quote(text)).into()),
        Err(_) => Err(format!("IP Address {} parse error during conversion from string", quote(text)).into()),
    }
}
