//! What keeps a provider that plans away from its cloud.

use anyhow::{Result, ensure};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A service on the loopback that refuses every request, and counts them.
pub(crate) struct Mock {
    address: SocketAddr,
    requests: Arc<AtomicUsize>,
}

/// Fails unless this process has a network of its own, with no way out.
pub(crate) fn require_only_loopback() -> Result<()> {
    let mut ip = std::process::Command::new("ip");
    let links = crate::process::output(ip.args(["-brief", "link", "show", "up"]))?;

    let is_isolated = links.lines().all(|line| line.starts_with("lo "));
    ensure!(
        is_isolated,
        "this needs a network that has only a loopback: run it in `unshare --net`"
    );
    Ok(())
}

impl Mock {
    pub(crate) fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let mock = Self {
            address: listener.local_addr()?,
            requests: Arc::default(),
        };

        let requests = mock.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                requests.fetch_add(1, Ordering::SeqCst);
                let _ = stream.read(&mut [0; 1 << 16]);
                let _ = stream.write_all(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n");
            }
        });
        Ok(mock)
    }

    #[cfg_attr(not(unix), expect(dead_code, reason = "only `providers` asks"))]
    pub(crate) fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Points every endpoint of aws at it, and turns the lookup of metadata off.
    pub(crate) fn environment(&self) -> Vec<(&'static str, String)> {
        vec![
            ("AWS_ENDPOINT_URL", self.url()),
            ("AWS_EC2_METADATA_DISABLED", "true".into()),
        ]
    }
}
