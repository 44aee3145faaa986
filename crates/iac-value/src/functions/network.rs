//! The `cidr` functions.

use super::{count, string_list};
use crate::value::Value;
use crate::value::outcome::{Outcome, Stop, require};
use ipnet::IpNet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const NO_ROOM: &str = "the prefix has no room for this";

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("cidrhost", [prefix, number]) => Value::string(host(parse(prefix)?, position(number)?)?),
        ("cidrnetmask", [prefix]) => match parse(prefix)? {
            IpNet::V4(network) => Value::string(network.netmask().to_string()),
            IpNet::V6(_) => return Err(Stop::bad_argument("only IPv4 has netmasks")),
        },
        ("cidrsubnet", [prefix, bits, number]) => {
            let network = parse(prefix)?;
            let number = u128::try_from(position(number)?).map_err(|_| Stop::not_computed(name))?;
            let length = extended(network, bits)?;
            let offset = number.checked_mul(last_offset(network, length).saturating_add(1));
            Value::string(subnet(network, offset.ok_or_else(no_room)?, length)?)
        }
        ("cidrcontains", [outer, inner]) => Value::Bool(contains(parse(outer)?, inner)?),
        ("cidrsubnets", [prefix, sizes @ ..]) => string_list(subnets(parse(prefix)?, sizes)?),
        _ => return Ok(None),
    }))
}

fn parse(prefix: &Value) -> Outcome<IpNet> {
    match without_padding(&prefix.to_text()?).parse::<IpNet>() {
        // Terraform prints an IPv4 address within IPv6 as plain IPv4.
        Ok(IpNet::V6(network)) if network.addr().to_ipv4_mapped().is_some() => {
            Err(Stop::not_computed("cidr"))
        }
        Ok(network) => Ok(network.trunc()),

        Err(_) => Err(Stop::bad_argument("the text is not an address prefix")),
    }
}

/// The number of a host or a subnet, which in IPv6 can be larger than we count.
fn position(number: &Value) -> Outcome<i64> {
    i64::try_from(number.to_number()?.to_big_integer()?).map_err(|_| Stop::not_computed("cidr"))
}

/// Terraform also takes decimal parts with leading zeros.
fn without_padding(text: &str) -> String {
    let mut plain = String::new();
    for mut part in text.split_inclusive(['.', '/']) {
        while !part.contains(':')
            && part.starts_with('0')
            && part[1..].starts_with(|next: char| next.is_ascii_digit())
        {
            part = &part[1..];
        }
        plain += part;
    }
    plain
}

/// Whether an address, or all of a prefix, is in `outer`.
fn contains(outer: IpNet, inner: &Value) -> Outcome<bool> {
    let inner = match inner.to_text()?.parse::<IpAddr>() {
        Ok(address) => IpNet::from(address.to_canonical()),
        Err(_) => parse(inner)?,
    };
    require(
        outer.max_prefix_len() == inner.max_prefix_len(),
        "one address is IPv4 and the other IPv6",
    )?;
    Ok(outer.contains(&inner))
}

/// A negative number counts back from the end.
fn host(network: IpNet, number: i64) -> Outcome<String> {
    let last = last_offset(network, network.prefix_len());
    let distance = u128::from(number.unsigned_abs());
    let offset = if number < 0 {
        last.checked_sub(distance - 1).ok_or_else(no_room)?
    } else {
        distance
    };

    require(offset <= last, NO_ROOM)?;
    Ok(address(network, offset).to_string())
}

fn subnets(network: IpNet, sizes: &[Value]) -> Outcome<Vec<String>> {
    let mut subnets = Vec::new();
    let mut free = 0u128;

    // Terraform starts from the subnet before the first, and there is none before address zero.
    require(
        sizes.is_empty() || !network.addr().is_unspecified(),
        "it cannot divide a prefix that starts at zero",
    )?;
    for bits in sizes {
        require(
            (1..=32).contains(&count(bits)?),
            "a subnet must add from 1 to 32 bits",
        )?;
        let length = extended(network, bits)?;
        let size = last_offset(network, length) + 1;
        let offset = free.checked_next_multiple_of(size).ok_or_else(no_room)?;

        subnets.push(subnet(network, offset, length)?);
        free = offset.saturating_add(size);
    }
    Ok(subnets)
}

fn subnet(network: IpNet, offset: u128, length: u8) -> Outcome<String> {
    require(
        offset <= last_offset(network, network.prefix_len()),
        NO_ROOM,
    )?;
    Ok(format!("{}/{length}", address(network, offset)))
}

/// The length of the prefix with `bits` more.
fn extended(network: IpNet, bits: &Value) -> Outcome<u8> {
    let bits = usize::try_from(bits.to_integer()?).map_err(|_| Stop::not_computed("cidr"))?;
    let length = usize::from(network.prefix_len()) + bits;
    require(length <= network.max_prefix_len().into(), NO_ROOM)?;
    Ok(length as u8)
}

/// One less than the number of addresses under a prefix of this length.
fn last_offset(network: IpNet, length: u8) -> u128 {
    let host_bits = u32::from(network.max_prefix_len() - length);
    u128::MAX.checked_shr(128 - host_bits).unwrap_or(0)
}

fn address(network: IpNet, offset: u128) -> IpAddr {
    match network.addr() {
        IpAddr::V4(base) => Ipv4Addr::from_bits(base.to_bits() + offset as u32).into(),
        IpAddr::V6(base) => Ipv6Addr::from_bits(base.to_bits() + offset).into(),
    }
}

fn no_room() -> Stop {
    Stop::bad_argument(NO_ROOM)
}
