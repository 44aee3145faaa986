//! A small LSP client for the built binary. The benchmarks use it too.

use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// Only reached when something hangs.
const PATIENCE: Duration = Duration::from_secs(60);

/// LSP's number for the lowest severity.
const HINT: u64 = 4;

/// A running server, which is killed when this is dropped.
pub(crate) struct Client {
    process: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    /// What arrived while something else was awaited.
    unread: VecDeque<Value>,
    next_id: u64,
    /// The latest diagnostics, by URI.
    pub(crate) published: HashMap<String, Value>,
    /// What the server said that it can do.
    pub(crate) capabilities: Value,
    /// Whether the server's own requests get an answer.
    pub(crate) answers: bool,
}

impl Client {
    /// Starts a server and initializes it.
    pub(crate) fn start(
        command: Command,
        root: Option<&Path>,
        capabilities: Value,
        options: Value,
    ) -> Self {
        let params = json!({
            "rootUri": root.map(uri),
            "capabilities": capabilities,
            "initializationOptions": options,
        });
        Self::start_with(command, params)
    }

    /// The same, with any parameters for `initialize`.
    pub(crate) fn start_with(mut command: Command, params: Value) -> Self {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let input = process.stdin.take();
        let messages = read_in_background(process.stdout.take().unwrap());
        let mut client = Self {
            process,
            input,
            messages,
            unread: VecDeque::new(),
            next_id: 0,
            published: HashMap::new(),
            capabilities: Value::Null,
            answers: true,
        };

        client.capabilities = client.request("initialize", params)["capabilities"].take();
        client.notify("initialized", json!({}));

        client
    }

    /// The id of the server's process.
    pub(crate) fn id(&self) -> u32 {
        self.process.id()
    }

    /// Sends one frame, whose body need not be JSON.
    pub(crate) fn send_raw(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let input = self.input.as_mut().unwrap();
        input.write_all(frame.as_bytes()).unwrap();
    }

    /// Sends a notification.
    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        self.send_raw(&message.to_string());
    }

    /// Sends a request without waiting, and gives its id.
    pub(crate) fn send(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        let id = self.next_id;

        let message = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.send_raw(&message.to_string());

        id
    }

    /// The whole response, with its `result` or `error`.
    pub(crate) fn response(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into();
        self.take(|message| message.get("method").is_none() && message["id"] == id)
    }

    /// The result of a request, which must succeed.
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params.clone());
        let mut response = self.response(id);

        assert!(
            response.get("error").is_none(),
            "{method} {params}: {response}"
        );
        response["result"].take()
    }

    /// Waits for a request or notification from the server, and gives its parameters.
    pub(crate) fn wait_for(&mut self, method: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut message =
            self.take(|message| message["method"] == method && is_wanted(&message["params"]));
        message["params"].take()
    }

    /// Waits for a request from the server, and answers it. `answers` must be off.
    pub(crate) fn answer(&mut self, method: &str, result: impl Fn(&Value) -> Value) {
        let request = self.take(|message| message["method"] == method);
        let result = result(&request["params"]);

        let response = json!({ "jsonrpc": "2.0", "id": request["id"], "result": result });
        self.send_raw(&response.to_string());
    }

    /// Drops what has arrived and was not awaited.
    pub(crate) fn forget_unread(&mut self) {
        self.unread.clear();
    }

    /// Waits until a file's latest diagnostics, hints aside, have these codes.
    pub(crate) fn expect_codes(&mut self, uri: &str, codes: &[&str]) -> Value {
        loop {
            if let Some(diagnostics) = self.published.get(uri)
                && codes_without_hints(diagnostics) == codes
            {
                return diagnostics.clone();
            }

            let message = self.receive();
            self.unread.push_back(message);
        }
    }

    /// Opens a document, as version 1.
    pub(crate) fn open(&mut self, path: &Path, text: &str) {
        let document = json!({
            "uri": uri(path),
            "languageId": "terraform",
            "version": 1,
            "text": text,
        });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// A null range replaces the whole text.
    pub(crate) fn change(&mut self, path: &Path, version: i32, range: Value, text: &str) {
        let params = json!({
            "textDocument": { "uri": uri(path), "version": version },
            "contentChanges": [{ "range": range, "text": text }],
        });
        self.notify("textDocument/didChange", params);
    }

    /// Closes the server's standard input.
    pub(crate) fn end_input(&mut self) {
        self.input = None;
    }

    /// Waits for the server to end.
    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        loop {
            match self.messages.recv_timeout(PATIENCE) {
                Ok(_) => {}
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the server did not end"),
            }
        }

        self.process.wait().unwrap().code()
    }

    /// The first wanted message, whether it has arrived already or is yet to come.
    fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(place) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(place).unwrap();
        }

        loop {
            let message = self.receive();
            if is_wanted(&message) {
                return message;
            }
            self.unread.push_back(message);
        }
    }

    /// The next message. Diagnostics are recorded and requests answered on the way.
    fn receive(&mut self) -> Value {
        let message = match self.messages.recv_timeout(PATIENCE) {
            Ok(message) => message,
            Err(error) => panic!("{error}; the latest diagnostics: {:?}", self.published),
        };

        let is_request = message.get("method").is_some() && message.get("id").is_some();
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            let uri = params["uri"].as_str().unwrap().to_owned();
            self.published.insert(uri, params["diagnostics"].clone());
        } else if is_request && self.answers {
            let answer = json!({ "jsonrpc": "2.0", "id": message["id"], "result": null });
            self.send_raw(&answer.to_string());
        }

        message
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The `file:` URI of an absolute path.
pub(crate) fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

/// The LSP position of a byte offset, in UTF-16.
pub(crate) fn position_of(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    let last_line = before.rsplit('\n').next().unwrap();

    json!({
        "line": before.matches('\n').count(),
        "character": last_line.encode_utf16().count(),
    })
}

fn codes_without_hints(diagnostics: &Value) -> Vec<&str> {
    let diagnostics = diagnostics.as_array().unwrap();
    diagnostics
        .iter()
        .filter(|diagnostic| diagnostic["severity"] != HINT)
        .map(|diagnostic| diagnostic["code"].as_str().unwrap())
        .collect()
}

fn read_in_background(output: ChildStdout) -> Receiver<Value> {
    let (sender, messages) = channel();

    std::thread::spawn(move || {
        let mut output = BufReader::new(output);
        while let Some(message) = read_message(&mut output) {
            if sender.send(message).is_err() {
                break;
            }
        }
    });

    messages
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
