//! A small LSP client for the built binary. The benchmarks use it too.

use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Only reached when something hangs.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Client {
    process: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    unread: VecDeque<Value>,
    next_id: u64,
    /// The latest diagnostics, by URI.
    pub(crate) published: HashMap<String, Value>,
    pub(crate) capabilities: Value,
    /// Whether the server's own requests get an answer.
    pub(crate) answers: bool,
}

pub(crate) fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

/// In UTF-16.
pub(crate) fn position_of(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() })
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<String> = output
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = headers
        .iter()
        .find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?;
    let mut body = Vec::new();
    output.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Client {
    pub(crate) fn start(
        mut command: Command,
        root: Option<&Path>,
        capabilities: Value,
        options: Value,
    ) -> Self {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        let (input, unread, published) = (process.stdin.take(), VecDeque::new(), HashMap::new());
        let mut client = Self {
            process,
            input,
            messages,
            unread,
            next_id: 0,
            published,
            capabilities: Value::Null,
            answers: true,
        };
        let params = json!({ "rootUri": root.map(uri), "capabilities": capabilities, "initializationOptions": options });
        client.capabilities = client.request("initialize", params)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub(crate) fn id(&self) -> u32 {
        self.process.id()
    }

    pub(crate) fn send_raw(&mut self, body: &str) {
        self.input
            .as_mut()
            .unwrap()
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send_raw(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub(crate) fn send(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        self.send_raw(
            &json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params })
                .to_string(),
        );
        self.next_id
    }

    /// The whole response, with its `result` or `error`.
    pub(crate) fn response(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into();
        self.take(|message| message.get("method").is_none() && message["id"] == id)
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params.clone());
        let mut response = self.response(id);
        assert!(
            response.get("error").is_none(),
            "{method} {params}: {response}"
        );
        response["result"].take()
    }

    pub(crate) fn wait_for(&mut self, method: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.take(|message| message["method"] == method && is_wanted(&message["params"]))["params"]
            .take()
    }

    /// Waits until a file's latest diagnostics, hints aside, have these codes.
    pub(crate) fn expect_codes(&mut self, uri: &str, codes: &[&str]) -> Value {
        let has_them = |all: &Value| {
            all.as_array()
                .unwrap()
                .iter()
                .filter(|each| each["severity"] != 4)
                .map(|each| each["code"].as_str().unwrap())
                .eq(codes.iter().copied())
        };
        while !self.published.get(uri).is_some_and(has_them) {
            let message = self.receive();
            self.unread.push_back(message);
        }
        self.published[uri].clone()
    }

    fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(place) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(place).unwrap();
        }
        loop {
            match self.receive() {
                message if is_wanted(&message) => return message,
                message => self.unread.push_back(message),
            }
        }
    }

    fn receive(&mut self) -> Value {
        let message = self
            .messages
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|error| {
                panic!("{error}; the latest diagnostics: {:?}", self.published)
            });
        if message["method"] == "textDocument/publishDiagnostics" {
            self.published.insert(
                message["params"]["uri"].as_str().unwrap().to_owned(),
                message["params"]["diagnostics"].clone(),
            );
        } else if self.answers && message.get("method").is_some() && message.get("id").is_some() {
            self.send_raw(
                &json!({ "jsonrpc": "2.0", "id": message["id"], "result": null }).to_string(),
            );
        }
        message
    }

    pub(crate) fn open(&mut self, path: &Path, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri(path), "languageId": "terraform", "version": 1, "text": text } }),
        );
    }

    /// A null range replaces the whole text.
    pub(crate) fn change(&mut self, path: &Path, version: i32, range: Value, text: &str) {
        self.notify("textDocument/didChange", json!({ "textDocument": { "uri": uri(path), "version": version }, "contentChanges": [{ "range": range, "text": text }] }));
    }

    pub(crate) fn end_input(&mut self) {
        self.input = None;
    }

    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        while self
            .messages
            .recv_timeout(PATIENCE)
            .map_err(|error| assert_eq!(error, std::sync::mpsc::RecvTimeoutError::Disconnected))
            .is_ok()
        {}
        self.process.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
