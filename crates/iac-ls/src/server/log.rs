//! The log, which goes to the editor as `window/logMessage`.
//!
//! Users attach it to reports, so it names files, methods, counts and times, and never holds text or
//! a value from a configuration.

use serde::Deserialize;
use std::fmt::{Debug, Write};
use std::sync::atomic::{AtomicU8, Ordering};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tower_lsp::Client;
use tower_lsp::lsp_types::MessageType;
use tracing::field::Field;
use tracing::{Event, Subscriber};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::prelude::*;

static LEVEL: AtomicU8 = AtomicU8::new(LogLevel::Info as u8);

/// How much is logged. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

struct ToEditor(UnboundedSender<(MessageType, String)>);

/// Sends the log to `client` from now on. Must be called on the runtime that serves it.
pub(super) fn start(client: Client) {
    let (sender, mut lines) = unbounded_channel();
    tokio::spawn(async move {
        while let Some((kind, line)) = lines.recv().await {
            client.log_message(kind, line).await;
        }
    });

    // The libraries' events quote whole messages.
    let ours = filter_fn(|metadata| metadata.target().starts_with("iac_"));
    let layer = ToEditor(sender).with_filter(ours);
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer));

    // So may the message of a panic.
    std::panic::set_hook(Box::new(|panic| match panic.location() {
        Some(place) => tracing::error!("A bug in iac-ls was hit at {place}"),
        None => tracing::error!("A bug in iac-ls was hit"),
    }));
}

/// Has the log keep to this level.
pub(super) fn set_level(level: LogLevel) {
    LEVEL.store(level as u8, Ordering::Relaxed);
}

impl<S: Subscriber> Layer<S> for ToEditor {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let (level, kind) = match *event.metadata().level() {
            tracing::Level::ERROR => (LogLevel::Error, MessageType::ERROR),
            tracing::Level::WARN => (LogLevel::Warn, MessageType::WARNING),
            tracing::Level::INFO => (LogLevel::Info, MessageType::INFO),
            _ => (LogLevel::Debug, MessageType::LOG),
        };
        if level as u8 > LEVEL.load(Ordering::Relaxed) {
            return;
        }

        let mut line = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| {
            write!(line, "{value:?}").expect("a string takes any text");
        });

        // Nobody receives once the server is ending.
        let _ = self
            .0
            .send((kind, iac_syntax::printable(&line).into_owned()));
    }
}
