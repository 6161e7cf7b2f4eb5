use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

/// Hands each TCP connection to the next backend, as kube-proxy does. With none, it hangs up.
pub struct Proxy {
    pub address: SocketAddr,
    pub backends: Arc<Mutex<Vec<SocketAddr>>>,
    /// Connections from an earlier generation carry nothing more.
    generation: Arc<AtomicUsize>,
}

impl Proxy {
    pub fn start(listener: TcpListener, backends: Vec<SocketAddr>) -> Self {
        let proxy = Self {
            address: listener.local_addr().unwrap(),
            backends: Arc::new(backends.into()),
            generation: Arc::default(),
        };
        let (backends, generation) = (Arc::downgrade(&proxy.backends), proxy.generation.clone());
        thread::spawn(move || {
            for (turn, client) in listener.incoming().flatten().enumerate() {
                let Some(backends) = backends.upgrade() else { return };
                let backend = backends.lock().unwrap().iter().cycle().nth(turn).copied();
                if let Some(server) = backend.and_then(|backend| TcpStream::connect(backend).ok()) {
                    relay(client.try_clone().unwrap(), server.try_clone().unwrap(), generation.clone());
                    relay(server, client, generation.clone());
                }
            }
        });
        proxy
    }

    /// Open connections go silent without closing, as behind a NAT that has forgotten them.
    pub fn stall_open_connections(&self) {
        self.generation.fetch_add(1, Ordering::Relaxed);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.backends = Arc::default();
        // Wakes the accepting thread, which then ends.
        let _ = TcpStream::connect(self.address);
    }
}

fn relay(mut from: TcpStream, mut to: TcpStream, generation: Arc<AtomicUsize>) {
    let own = generation.load(Ordering::Relaxed);
    thread::spawn(move || {
        let _ = to.set_nodelay(true);
        let mut buffer = [0; 16 << 10];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if generation.load(Ordering::Relaxed) == own && to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Write);
    });
}
