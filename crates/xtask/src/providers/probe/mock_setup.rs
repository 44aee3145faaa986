//! The configuration of a provider that plans against a mock.

use crate::mock_cloud::Mock;
use crate::providers::plugin::{Config, Setting, Setup};
use anyhow::{Context, Result};
use iac_schema::{DraftBlock, DraftType};

/// For aws, points every endpoint at the mock and turns its checks off. The other providers
/// that are planned have no service.
pub(super) fn setup(mock: &Mock, schema: &DraftBlock) -> Result<Setup> {
    let provider = schema.fields["provider"]
        .block()
        .context("no provider block")?;
    let mut config = Config::default();
    let mut environment = Vec::new();

    if let Some(endpoints) = provider
        .fields
        .get("endpoints")
        .and_then(|field| field.block())
    {
        let url = mock.url();
        for service in endpoints.fields.keys() {
            config.set(
                &["endpoints".into(), service.clone()],
                Setting::Text(url.clone()),
            );
        }

        for (name, field) in &provider.fields {
            let text = match name.as_str() {
                "region" => "us-east-1",
                "access_key" | "secret_key" => "testing",
                "max_retries" => "1",
                _ if !name.starts_with("skip_") => continue,
                _ if field.ty == DraftType::String => "true",
                _ => "1",
            };
            config.0.insert(name.clone(), Setting::Text(text.into()));
        }

        environment = mock.environment();
    }

    Ok(Setup {
        config: config.to_value(provider),
        environment,
    })
}
