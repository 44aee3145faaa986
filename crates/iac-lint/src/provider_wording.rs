//! A provider's rules in words, for findings and for the editor.

use crate::describe::listed;
use iac_schema::{Bounds, Rules, TextFormat, ValueRule};

const MAX_VALUES_SHOWN: usize = 24;

/// A sentence for each rule of a field.
pub fn describe_rules(rules: &Rules, is_collection: bool) -> Vec<String> {
    let mut sentences = Vec::new();

    let demands: Vec<String> = rules.values.iter().map(|rule| demand(rule, None)).collect();
    if !demands.is_empty() {
        let subject = if is_collection { "Each element" } else { "It" };
        sentences.push(format!("{subject} must {}.", demands.join(", and ")));
    }
    if let Some(bounds) = rules.count {
        sentences.push(format!(
            "Their number must be {}.",
            within(above_zero(bounds))
        ));
    }
    if !rules.excludes.is_empty() {
        sentences.push(format!(
            "It cannot be set with {}.",
            listed(&rules.excludes, "or")
        ));
    }
    if !rules.needs.is_empty() {
        sentences.push(format!("It needs {}.", listed(&rules.needs, "and")));
    }
    sentences
}

/// What follows "must". It says less of a value that is not given.
pub(crate) fn demand(rule: &ValueRule, value: Option<&str>) -> String {
    match rule {
        ValueRule::OneOf { values, .. } if values.len() > MAX_VALUES_SHOWN => {
            format!(
                "be one of the {} values that the provider lists",
                values.len()
            )
        }
        ValueRule::OneOf { values, .. } => format!("be {}", listed(values, "or")),
        ValueRule::Range(bounds) => format!("be {}", within(*bounds)),
        ValueRule::Length(Bounds(Some(1.0), None)) => "not be empty".to_owned(),
        ValueRule::Length(bounds) => format!("be {} characters long", within(above_zero(*bounds))),
        ValueRule::Pattern(pattern) => format!("match `{pattern}`"),
        ValueRule::Forbids { inside, .. } => {
            match value.and_then(|value| rule.forbidden_character(value)) {
                Some((_, character)) if inside.contains(character) => {
                    format!("not contain `{character}`")
                }
                Some((0, character)) => format!("not start with `{character}`"),
                Some((_, character)) => format!("not end with `{character}`"),
                None => "keep to the characters that the provider allows".to_owned(),
            }
        }
        ValueRule::Format(format) => of_format(*format).to_owned(),
        ValueRule::PrefixLength(bounds) => format!("have a prefix length {}", within(*bounds)),
    }
}

fn of_format(format: TextFormat) -> &'static str {
    match format {
        TextFormat::NotEmpty => "not be empty",
        TextFormat::WholeNumber => "be a whole number",
        TextFormat::Arn => "be an ARN",
        TextFormat::ResourceId => "be the full ID of a resource",
        TextFormat::Json => "be valid JSON",
        TextFormat::Base64 => "be encoded in Base64",
        TextFormat::Uuid => "be a UUID",
        TextFormat::Url => "be a URL with a scheme",
        TextFormat::Timestamp => "be a time such as `2030-01-31T12:00:00Z`",
        TextFormat::IpAddress => "be an IP address",
        TextFormat::Cidr => "be a CIDR block",
        TextFormat::NoHostBits => "be the first address of its network",
        TextFormat::Ipv4 => "be of IPv4",
        TextFormat::Ipv6 => "be of IPv6",
    }
}

/// Such as "at most 5" or "from 1 to 5".
pub(crate) fn within(Bounds(least, most): Bounds) -> String {
    match (least, most) {
        (Some(least), Some(most)) if least == most => format!("exactly {least}"),
        (Some(least), Some(most)) => format!("from {least} to {most}"),
        (_, Some(most)) => format!("at most {most}"),
        (least, None) => format!("at least {}", least.unwrap_or(0.0)),
    }
}

/// For a length or a count, a lower bound of zero says nothing.
pub(crate) fn above_zero(Bounds(least, most): Bounds) -> Bounds {
    Bounds(least.filter(|&least| least > 0.0), most)
}
