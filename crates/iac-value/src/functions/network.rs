use super::count;
use crate::{Fault, Outcome, Value, require};
use ipnet::IpNet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("cidrhost", [prefix, host]) => {
            let (network, host) = (parse(prefix)?, host.to_integer()?);
            let last = last_offset(network, network.prefix_len());
            let offset = if host < 0 {
                last.checked_sub(u128::from(host.unsigned_abs()) - 1)
            } else {
                Some(host as u128)
            };
            Value::string(
                address(
                    network,
                    offset
                        .filter(|&offset| offset <= last)
                        .ok_or(Fault::Invalid)?,
                )
                .to_string(),
            )
        }
        ("cidrnetmask", [prefix]) => match parse(prefix)? {
            IpNet::V4(network) => Value::string(network.netmask().to_string()),
            IpNet::V6(_) => return Err(Fault::Invalid),
        },
        ("cidrsubnet", [prefix, bits, number]) => {
            let network = parse(prefix)?;
            let number = u128::try_from(number.to_integer()?).map_err(|_| Fault::Unknown)?;
            let length = extended(network, bits)?;
            let offset = number.checked_mul(last_offset(network, length).saturating_add(1));
            subnet(network, offset.ok_or(Fault::Invalid)?, length)?
        }
        ("cidrsubnets", [prefix, sizes @ ..]) => {
            let network = parse(prefix)?;
            let mut free = 0u128;
            let subnets = sizes.iter().map(|bits| {
                require((1..=32).contains(&count(bits)?))?;
                let length = extended(network, bits)?;
                let size = last_offset(network, length) + 1;
                let offset = free.checked_next_multiple_of(size).ok_or(Fault::Invalid)?;
                free = offset.saturating_add(size);
                subnet(network, offset, length)
            });
            Value::list(subnets.collect::<Outcome<Vec<_>>>()?)
        }
        _ => return Ok(None),
    }))
}

fn parse(prefix: &Value) -> Outcome<IpNet> {
    let text = prefix.to_text()?;
    // Terraform also takes octets with leading zeros.
    let has_padding = text
        .split(['.', '/'])
        .any(|part| part.len() > 1 && part.starts_with('0'));
    text.parse::<IpNet>()
        .map(|network| network.trunc())
        .map_err(|_| {
            if has_padding {
                Fault::Unknown
            } else {
                Fault::Invalid
            }
        })
}

fn extended(network: IpNet, bits: &Value) -> Outcome<u8> {
    let length = usize::from(network.prefix_len()) + count(bits)?;
    require(length <= network.max_prefix_len().into()).map(|()| length as u8)
}

/// One less than the number of addresses under a prefix of this length.
fn last_offset(network: IpNet, length: u8) -> u128 {
    u128::MAX
        .checked_shr(128 - u32::from(network.max_prefix_len() - length))
        .unwrap_or(0)
}

fn address(network: IpNet, offset: u128) -> IpAddr {
    match network.addr() {
        IpAddr::V4(base) => Ipv4Addr::from_bits(base.to_bits() + offset as u32).into(),
        IpAddr::V6(base) => Ipv6Addr::from_bits(base.to_bits() + offset).into(),
    }
}

fn subnet(network: IpNet, offset: u128, length: u8) -> Outcome {
    require(offset <= last_offset(network, network.prefix_len()))?;
    Ok(Value::string(format!(
        "{}/{length}",
        address(network, offset)
    )))
}
